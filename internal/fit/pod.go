package fit

import (
	"fmt"
	"strings"

	"podplace.dev/podplace/internal/engine"
	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/placement"
	"podplace.dev/podplace/internal/tree"
)

// Pod is what is known of one pod, or of an operator's component.
type Pod struct {
	Location finding.Location
	Traits   placement.Traits
	// Before and After are the pod's placement without the rules and with them.
	Before, After placement.Placement
	// Always is what its operator adds, and Defaults what it uses for an absent field.
	Always, Defaults placement.Placement
	NodeName         string
	HostNetwork      bool
	// Pinned are the label keys that the rules ask for, which no remedy may drop.
	Pinned []string
	// Unknown says why the pod cannot be judged, if so.
	Unknown string
}

// Pods returns the pods of a plan that will reach a cluster. As all of their
// placement counts, a field that cannot be read is an error even if no rule needs it.
func Pods(e *engine.Engine, plan engine.Plan) ([]Pod, finding.List) {
	switch r := plan.Resource; {
	case r.Local:
		return nil, nil
	case plan.Unreadable != nil:
		return nil, finding.List{*plan.Unreadable}
	case r.Unknown.MayHavePods():
		return []Pod{{Location: r.Locate(nil), Unknown: "podplace does not know this kind; add it to spec.kinds"}}, nil
	}
	var (
		pods     []Pod
		findings finding.List
	)
	for _, p := range plan.Pods {
		if p.Pod.IsPatch {
			continue
		}
		pods = append(pods, newPod(p, e.Pinned))
		for _, f := range placement.Fields {
			if p.Pod.Fields[f].Problem != nil && !plan.Resource.InTemplate {
				findings = append(findings, p.Pod.Unreadable(f))
			}
		}
	}
	return pods, findings
}

func newPod(plan engine.PodPlan, pinned []string) Pod {
	from := plan.Pod
	p := Pod{
		Location: from.Location(), Traits: from.Traits, Pinned: pinned,
		Before: from.Placement, After: plan.After, Always: from.Always(), Defaults: from.Defaults(),
	}
	if from.Instance.Component.PodSpec != "" {
		p.NodeName = tree.Text(tree.Get(from.Instance.Node, "nodeName"))
		p.HostNetwork = tree.Text(tree.Get(from.Instance.Node, "hostNetwork")) == "true"
	}
	if from.Instance.Component.Opaque {
		p.Unknown = "the operator places these pods by more than this resource shows"
	}
	for _, f := range placement.Fields {
		p.Traits.Fixed[f] = p.Traits.Fixed[f] || from.Resource.Skipped
		if from.Fields[f].Dropped {
			p.Before, p.After = p.Before.With(f, from.Fallback), p.After.With(f, from.Fallback)
		}
		if from.Fields[f].Problem != nil {
			p.Unknown = fmt.Sprintf("its %s comes from a parameter of the Template", f)
		} else if from.HasUnknown(f, plan.After) {
			p.Unknown = fmt.Sprintf("its %s is not in this resource", f)
		}
	}
	if from.Resource.InTemplate && p.hasParameter() {
		p.Unknown = "its placement holds a parameter of the Template"
	}
	return p
}

func (p Pod) hasParameter() bool {
	return strings.Contains(fmt.Sprint(p.After.NodeSelector, p.After.Required, p.After.Tolerations, p.NodeName), "${")
}
