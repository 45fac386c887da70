package engine

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/placement"
	"podplace.dev/podplace/internal/seq"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/internal/workload"
)

// Plan is what the rules make of one resource.
type Plan struct {
	Resource *workload.Resource
	Pods     []PodPlan
	// Edits have paths from the top of the resource. They belong to no one pod, as components may share a field.
	Edits    []tree.Edit
	Findings finding.List
	// Unreached has an entry for each of the resource's, and one more if its embedded text cannot be read.
	Unreached []UnreachedPlan
}

// UnreachedPlan is what the rules would do to pods that they cannot reach.
type UnreachedPlan struct {
	Pods workload.Unreached
	// Steps has one entry for each rule, under Options.Steps.
	Steps []Step
}

// PodPlan is what the rules make of one pod.
type PodPlan struct {
	// Pod holds the placement before the rules, and After is that once the edits are made.
	Pod   *workload.Pod
	After placement.Placement
	// Final is the pod as it was last read. Edits can change which of the catalog's components it is.
	Final *workload.Pod
	// Findings are those of the plan's that are about this pod.
	Findings finding.List
	// Invalid warns of the fields that the API server would refuse. They are among the Findings if a rule applied.
	Invalid finding.List
	// Applied holds the index of each rule that applied to the pod.
	Applied []int
	// Steps has one entry for each rule, under Options.Steps.
	Steps []Step
}

// Options adjust a plan.
type Options struct {
	// Steps asks for the detail that says why each rule did what it did.
	Steps bool
}

// Plan applies the rules to a resource. If the findings hold an error, the edits must not be made.
func (e *Engine) Plan(r *workload.Resource, options Options) Plan {
	var plan Plan
	unreached := r.Unreached
	if r.Entry != nil && len(r.Entry.Components) > 0 {
		edits, problem := r.EditBody(func(body *yaml.Node) []tree.Edit {
			plan = e.planBody(r, body, options)
			return plan.Edits
		})
		if plan.Edits = edits; problem != nil && !r.Local {
			unreached = append(slices.Clip(unreached), r.Unreadable(problem))
		}
	}
	if plan.Resource = r; len(plan.Edits) > 0 {
		plan.Findings = append(plan.Findings, warnIfOwned(r)...)
	}
	for _, pods := range unreached {
		u := UnreachedPlan{Pods: pods}
		if options.Steps {
			u.Steps = e.skippedSteps(pods.Subject)
		}
		if plan.Unreached = append(plan.Unreached, u); !r.Skipped && e.appliesTo(pods.Subject) {
			plan.Findings = append(plan.Findings, pods.Finding())
		}
	}
	plan.Findings = seq.Unique(plan.Findings)
	return plan
}
