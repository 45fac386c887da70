package engine

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/internal/workload"
)

// maxPasses bounds the passes over one custom resource.
const maxPasses = 5

// planBody applies the rules to the pods in body. In a custom resource, one edit
// can uncover a default or change what another component inherits, so it goes
// on until a pass changes nothing.
func (e *Engine) planBody(r *workload.Resource, body *yaml.Node, options Options) Plan {
	plan, edited := e.pass(r, body, options)
	last := plan
	for passes := 1; !r.Entry.Builtin && len(last.Edits) > 0 && !plan.Findings.Failed(); passes++ {
		if passes == maxPasses {
			plan.Findings = append(plan.Findings, e.neverSettles(last.Pods))
			break
		}
		last, edited = e.pass(r, edited, options)
		plan = plan.followedBy(last)
	}
	if !r.Entry.Builtin && tree.Equal(edited, body) {
		plan.Edits = nil
	}
	for _, p := range plan.Pods {
		plan.Findings = append(plan.Findings, warnIfShared(p)...)
	}
	return plan
}

// pass applies the rules once to each pod in body. It also returns body as that leaves it.
func (e *Engine) pass(r *workload.Resource, body *yaml.Node, options Options) (Plan, *yaml.Node) {
	pods, draft := r.Pods(body), tree.Draft{Root: body}
	plan := Plan{Pods: make([]PodPlan, len(pods))}
	for i := range pods {
		pod := &pods[i]
		d := e.decide(pod)
		plan.Findings = append(plan.Findings, d.findings...)
		after := d.after
		if d.write {
			w := e.write(pod, d, draft.Root)
			draft.Apply(w.edits...)
			plan.Edits, plan.Findings, after = append(plan.Edits, w.edits...), append(plan.Findings, w.findings...), w.after
		}
		plan.Pods[i] = PodPlan{Pod: pod, After: after, Applied: d.applied.rules()}
		if options.Steps {
			plan.Pods[i].Steps = e.steps(pod, d, after)
		}
	}
	return plan, draft.Root
}

// followedBy returns the plan with the next pass over its result added.
func (p Plan) followedBy(next Plan) Plan {
	type identity struct{ name, root string }
	identify := func(p PodPlan) identity { return identity{p.Pod.Instance.Name, p.Pod.Instance.Root.String()} }
	later := map[identity]PodPlan{}
	for _, pod := range slices.Backward(next.Pods) {
		later[identify(pod)] = pod
	}
	p.Pods = slices.Clone(p.Pods)
	for i, pod := range p.Pods {
		if same, ok := later[identify(pod)]; ok {
			p.Pods[i].After, p.Pods[i].Steps = same.After, withLaterChanges(pod.Steps, same.Steps)
		}
	}
	p.Edits, p.Findings = slices.Concat(p.Edits, next.Edits), slices.Concat(p.Findings, next.Findings)
	return p
}

func (e *Engine) neverSettles(pods []PodPlan) finding.Finding {
	changing := slices.IndexFunc(pods, func(p PodPlan) bool {
		return len(p.Applied) > 0 && !p.After.Equivalent(p.Pod.Placement)
	})
	p := pods[max(changing, 0)]
	return p.Pod.Location().Finding(finding.RulesConflict,
		"%s would change this resource on every run, as its components share a field. Give them the same placement.",
		e.titles(p.Applied))
}

// titles names some of the rules.
func (e *Engine) titles(rules []int) string {
	titles := make([]string, len(rules))
	for i, rule := range rules {
		titles[i] = e.Rules[rule].Title
	}
	return strings.Join(slices.Compact(titles), " and ")
}
