// Package fit says which nodes each pod can run on, with the scheduler's own
// matching code. It counts the selector, required affinity, nodeName, hard
// taints and cordons; not resources, volumes, pod affinity or spread.
// Package report prints its answer.
package fit

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// Verdict is the answer for one pod.
type Verdict string

// The verdicts.
const (
	Fits       Verdict = "fits"
	NoNode     Verdict = "no-node"
	LosesNodes Verdict = "loses-nodes"
	Unknown    Verdict = "unknown"
)

// Question is what to judge pods against.
type Question struct {
	// Nodes may be empty if there are Taints: then only tolerations count.
	Nodes []corev1.Node
	// Taints are set on the nodes that On picks, or on all if it is nil.
	Taints []corev1.Taint
	On     labels.Selector
	// Rules says that the pods' After comes from rules.
	Rules bool
	// RulesInSpec says that those are a PodPlacement's, to which no flag can add.
	RulesInSpec bool
}

// Answer is the answer to a Question.
type Answer struct {
	Question Question
	Groups   []*Group
	// Nodes are sorted by name.
	Nodes []Member
	// Rows has the stranded pods first. With no Nodes in the question, it leaves out those that nothing happens to.
	Rows []Row
	// Pods counts the pods that were judged.
	Pods int
}

// A Row is the answer for one pod.
type Row struct {
	Pod     *Pod
	Verdict Verdict
	// Before and After say for each group whether the pod can run there. A pod
	// with a nodeName can use only that node of its group.
	Before, After []bool
	Reasons       []Reason
	Remedy        Remedy
}

// A Reason is something that is true of a pod on some groups or, with none, on all.
type Reason struct {
	Groups []*Group
	Text   string
}

// Judge answers the question for each pod.
func Judge(pods []Pod, q Question) Answer {
	c := newCluster(pods, q)
	a := Answer{Question: q, Groups: c.groups, Pods: len(pods)}
	if len(q.Nodes) > 0 {
		a.Nodes = slices.SortedFunc(maps.Values(c.byName), func(a, b Member) int {
			return strings.Compare(a.Node.Name, b.Node.Name)
		})
	}
	for i := range pods {
		if row := c.judge(&pods[i]); len(q.Nodes) > 0 || row.Verdict != Fits || len(row.Reasons) > 0 {
			a.Rows = append(a.Rows, row)
		}
	}
	slices.SortStableFunc(a.Rows, func(a, b Row) int { return a.rank() - b.rank() })
	return a
}

// Failed reports whether a pod is stranded.
func (a Answer) Failed() bool {
	return len(a.Rows) > 0 && a.Rows[0].Stranded()
}

// Stranded reports whether the row is a failure. A per-node pod that fits no node is often meant for later ones.
func (r Row) Stranded() bool {
	return r.Verdict == LosesNodes || r.Verdict == NoNode && !r.Pod.Traits.PerNode
}

// rank puts first the rows that most need reading.
func (r Row) rank() int {
	switch {
	case r.Stranded():
		return 0
	case r.Verdict == NoNode:
		return 1
	case r.Verdict == Unknown:
		return 2
	case len(r.Reasons) > 0:
		return 3
	}
	return 4
}

// Sentences returns a row's reasons, each after the groups that it is true of.
func (a Answer) Sentences(row Row, name func(*Group) string) []string {
	sentences := make([]string, len(row.Reasons))
	for i, why := range row.Reasons {
		var names []string
		for _, g := range why.Groups {
			names = append(names, name(g))
		}
		switch {
		case len(names) == 0 || len(a.Question.Nodes) == 0:
			sentences[i] = why.Text
		case len(names) == len(a.Groups):
			sentences[i] = "all nodes: " + why.Text
		default:
			sentences[i] = strings.Join(names, ", ") + ": " + why.Text
		}
	}
	return sentences
}

// Fix returns a row's remedy in the form that the rules were given in, or "".
func (a Answer) Fix(row Row) string {
	if a.Question.RulesInSpec && row.Remedy.Rules != "" {
		return "add to spec.rules " + row.Remedy.Rules
	}
	return row.Remedy.Flags
}

// Stranded returns the error no-node for each pod that is not per-node and fits none of a config's nodes.
func Stranded(pods []Pod, nodes []v1alpha1.Node) finding.List {
	answer := Judge(pods, Question{Nodes: FromConfig(nodes)})
	var findings finding.List
	for _, row := range answer.Rows {
		if !row.Stranded() {
			break
		}
		remedy := "Change its placement, or add the node to spec.nodes."
		if r := row.Remedy; r.Flags != "" {
			remedy = "To place it, add " + r.Flags + " (in a config's rules: " + r.Rules + ")."
		}
		reasons := strings.Join(answer.Sentences(row, (*Group).Sample), ". ")
		findings = append(findings, row.Pod.Location.Finding(finding.NoNode, "the pod fits no node (%s). %s", reasons, remedy))
	}
	return findings
}
