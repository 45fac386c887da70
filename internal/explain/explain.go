// Package explain reads plans, and tells what each rule did to each pod and why.
package explain

import (
	"cmp"
	"fmt"
	"slices"

	"podplace.dev/podplace/internal/engine"
	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/placement"
	"podplace.dev/podplace/internal/workload"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// Explanation is the story of a run.
type Explanation struct {
	Pods []Pod
	// Unmatched names the targets, and the flags' values, that matched no pod.
	Unmatched []string
	// UnknownKinds are the custom kinds that podplace knows nothing about, and that show no sign of pods.
	UnknownKinds []string
}

// Pod is the story of one pod.
type Pod struct {
	Location finding.Location
	// Skipped is why the rules leave the pod alone, or "".
	Skipped string
	// Unknown says that podplace cannot see the pod's placement.
	Unknown bool
	// Always is what the pod's operator adds to Before and After.
	Before, After, Always placement.Placement
	// Notes say where the placement comes from, and what is not known about it.
	Notes []string
	Rules []Rule

	// steps are kept to tell which targets matched nothing.
	steps []engine.Step
}

// Rule is what one rule did to a pod.
type Rule struct {
	Name    string         `json:"rule"`
	Outcome engine.Outcome `json:"outcome"`
	Why     string         `json:"why"`

	title string
}

// An Item is what is kept of a plan: a pod, or else the name of an unknown kind.
type Item struct {
	pod  *Pod
	kind string
}

// Read returns the items of a plan that was made with its Steps.
func Read(e *engine.Engine, plan engine.Plan) ([]Item, finding.List) {
	r := plan.Resource
	switch {
	case r.Unknown.MayHavePods():
		skipped := cmp.Or(r.SkipReason(), "this kind seems to place pods, but podplace does not know it")
		pod := &Pod{Location: r.Locate(nil), Skipped: skipped, Unknown: true, steps: plan.Steps}
		pod.Rules = rules(e, plan.Steps)
		return []Item{{pod: pod}}, nil
	case r.Unknown != nil:
		return []Item{{kind: r.ID.Kind + "." + r.Group}}, nil
	case plan.Unreadable != nil:
		skipped := plan.Unreadable.Field + " cannot be read: " + plan.Unreadable.Message
		return []Item{{pod: &Pod{Location: r.Locate(nil), Skipped: skipped, Unknown: true, Rules: []Rule{}}}}, nil
	}
	items := make([]Item, len(plan.Pods))
	for i, p := range plan.Pods {
		items[i].pod = newPod(e, p)
	}
	return items, nil
}

func newPod(e *engine.Engine, p engine.PodPlan) *Pod {
	pod := &Pod{
		Location: p.Pod.Location(), Skipped: p.Pod.SkipReason(), Notes: notes(p.Pod),
		Before: p.Pod.Placement, After: p.After, Always: p.Pod.Always(),
		Rules: rules(e, p.Steps), steps: p.Steps,
	}
	if pod.Location.Component == "" {
		pod.Location = p.Pod.Resource.Locate(nil)
	}
	return pod
}

func rules(e *engine.Engine, steps []engine.Step) []Rule {
	rules := make([]Rule, len(steps))
	for i, step := range steps {
		rules[i] = Rule{Name: e.Rules[i].Name, Outcome: step.Outcome, Why: why(step), title: e.Rules[i].Title}
	}
	return rules
}

func notes(pod *workload.Pod) []string {
	var notes []string
	for _, f := range placement.Fields {
		switch problem := pod.Fields[f].Problem; {
		case problem != nil:
			notes = append(notes, fmt.Sprintf("%s cannot be read: %s", problem.Path, problem.Message))
		case pod.Declared.Has(f):
		case pod.HasUnknown(f, pod.Placement):
			notes = append(notes, fmt.Sprintf("%s: the pods may get some that this resource does not show", f))
		case pod.Placement.Has(f) && pod.Placement.Same(f, pod.Defaults()):
			notes = append(notes, fmt.Sprintf("%s: the operator's default", f))
		case pod.Placement.Has(f):
			notes = append(notes, fmt.Sprintf("%s: inherited from %s", f, pod.Instance.Inherited[f]))
		}
	}
	if pod.Instance.Component.Opaque {
		notes = append(notes, "the operator places these pods by more than this resource shows")
	}
	return finding.Unique(notes)
}

// New puts the items of a run together. fromFlags says that the rules'
// targets are all the combinations of some flags' values.
func New(items []Item, rules []v1alpha1.Rule, fromFlags bool) Explanation {
	x := Explanation{Unmatched: []string{}, UnknownKinds: []string{}}
	for _, item := range items {
		if item.pod != nil {
			x.Pods = append(x.Pods, *item.pod)
		} else {
			x.UnknownKinds = append(x.UnknownKinds, item.kind)
		}
	}
	slices.Sort(x.UnknownKinds)
	x.UnknownKinds = slices.Compact(x.UnknownKinds)
	for i, rule := range engine.New(rules).Rules {
		x.Unmatched = append(x.Unmatched, unmatched(rule, i, x.Pods, fromFlags)...)
	}
	x.Unmatched = finding.Unique(x.Unmatched)
	return x
}
