package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/fit"
	"podplace.dev/podplace/internal/fit/report"
	"podplace.dev/podplace/internal/results"
	"podplace.dev/podplace/internal/shorthand"
	"podplace.dev/podplace/internal/source"
	"podplace.dev/podplace/internal/terminal"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// questionFlags say what fit judges the pods against.
type questionFlags struct {
	nodesFile string
	taints    []string
	// on is nil if the flag was not given.
	on *string
}

func (p *program) fitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit [PATH...]",
		Short: "Show which nodes each pod can run on",
		Long: `Fit shows which nodes each pod can run on, after the rules if any are given. It
counts selectors, required affinity, nodeName, taints and cordons as the
scheduler does; not resources, volumes, pod affinity or spread.
It exits with 1 if a pod is stranded, and 2 on an error.`,
		Example: `  kubectl get nodes -o yaml > nodes.yaml
  podplace fit --nodes nodes.yaml manifests/
  podplace fit --nodes nodes.yaml --preset hypershift -o markdown manifests/
  podplace fit --nodes nodes.yaml --taint amd-dcm=up:NoExecute --on gpu=true dump.json`,
	}
	var question questionFlags
	flags := cmd.Flags()
	flags.StringVar(&question.nodesFile, "nodes", "",
		"read the nodes from `FILE`, as kubectl get nodes -o yaml prints them")
	flags.StringArrayVar(&question.taints, "taint", nil, "ask what `TAINT` would do: key:Effect or key=value:Effect")
	flags.Func("on", "taint only the nodes that match `SELECTOR`", func(selector string) error {
		question.on = &selector
		return nil
	})
	format := addOutputFlag(cmd, []string{"table", "json", "markdown"})
	rules := addRuleFlags(cmd)
	cmd.RunE = p.withResults(rules, func(paths []string) error {
		answer, err := p.judge(rules, question, paths)
		if err != nil {
			return err
		}
		if err := p.annotate(rules, results.Stranded(answer)); err != nil {
			return err
		}
		return p.printAnswer(answer, *format)
	})
	return cmd
}

func (p *program) judge(flags *ruleFlags, asked questionFlags, paths []string) (fit.Answer, error) {
	if asked.nodesFile == source.Stdin && readsStdin(paths) {
		return fit.Answer{}, errors.New("standard input cannot hold both the nodes and the manifests; name a file for one")
	}
	spec, err := flags.spec(p.reader())
	if err != nil {
		return fit.Answer{}, err
	}
	question, err := asked.question(p.reader(), spec)
	if err != nil {
		return fit.Answer{}, err
	}
	// Here a pod that fits no node is an answer, and not an error.
	spec.Nodes = nil
	job, err := newJob(p.reader(), flags, spec, paths)
	if err != nil {
		return fit.Answer{}, err
	}
	job.AsBuilt = true
	pods, result := collect(p, job, fit.Pods)
	if err := p.report(flags, result); err != nil {
		return fit.Answer{}, err
	}
	// A renderer that failed must not read as "everything fits".
	if len(pods) == 0 && !slices.ContainsFunc(job.Input.Files, result.HasResources) {
		return fit.Answer{}, finding.List{finding.New(finding.InvalidInput, noResources)}
	}
	question.RulesInSpec = flags.rulesInSpec
	return fit.Judge(pods, question), nil
}

func (p *program) printAnswer(answer fit.Answer, format string) (err error) {
	switch format {
	case "json":
		err = report.JSON(p.stdout, answer)
	case "markdown":
		err = report.Markdown(p.stdout, answer)
	default:
		err = report.Table(p.stdout, answer, terminal.Width(p.stdout))
	}
	if err == nil && answer.Failed() {
		return exitCode(exitFound)
	}
	return err
}

func (f questionFlags) question(reader source.Reader, spec v1alpha1.Spec) (fit.Question, error) {
	q := fit.Question{Nodes: fit.FromConfig(spec.Nodes), Rules: len(spec.Rules) > 0}
	for _, list := range f.taints {
		for text := range strings.SplitSeq(list, ",") {
			taint, err := shorthand.ParseTaint(text)
			if err != nil {
				return q, badFlags("--taint: " + err.Error())
			}
			q.Taints = append(q.Taints, taint)
		}
	}
	if f.nodesFile != "" {
		file, err := reader.Stream(f.nodesFile, finding.InvalidInput)
		if err != nil {
			return q, err
		}
		if q.Nodes, err = fit.ReadNodes(file); err != nil {
			return q, err
		}
	}
	switch {
	case len(q.Nodes)+len(q.Taints) == 0:
		return q, badFlags("there is nothing to judge the pods against; " +
			"pass --nodes FILE, --taint TAINT, or a config with spec.nodes")
	case f.on == nil:
		return q, nil
	case len(q.Nodes) == 0 || len(q.Taints) == 0:
		return q, badFlags("--on picks the nodes to taint, so it needs --taint and --nodes")
	}
	var err error
	if q.On, err = labels.Parse(*f.on); err != nil {
		return q, badFlags("--on: " + err.Error() + "; write a selector such as gpu=true")
	}
	if !slices.ContainsFunc(q.Nodes, func(n corev1.Node) bool { return q.On.Matches(labels.Set(n.Labels)) }) {
		return q, badFlags(fmt.Sprintf("--on: no node has labels that match %q; "+
			"check the selector against the nodes", *f.on))
	}
	return q, nil
}
