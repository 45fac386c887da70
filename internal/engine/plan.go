package engine

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/placement"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/internal/workload"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// Plan is what the rules make of one resource.
type Plan struct {
	Resource *workload.Resource
	Pods     []PodPlan
	// Edits have paths from the top of the resource. They belong to no one pod, as components may share a field.
	Edits    []tree.Edit
	Findings finding.List
	// Unreadable is the error if the text that holds the pods cannot be read.
	// It is among the Findings only if a rule needed them.
	Unreadable *finding.Finding
	// Steps are for a resource that may have pods which podplace cannot see, under Options.Steps.
	Steps []Step
}

// PodPlan is what the rules make of one pod.
type PodPlan struct {
	// Pod holds the placement before the rules, and After is that once the edits are made.
	Pod   *workload.Pod
	After placement.Placement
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
	if r.Entry == nil {
		return e.planUnknown(r, options)
	}
	var plan Plan
	edits, problem := r.EditBody(func(body *yaml.Node) []tree.Edit {
		plan = e.planBody(r, body, options)
		return plan.Edits
	})
	plan.Resource, plan.Edits = r, edits
	if problem != nil && !r.Local {
		plan.Unreadable = new(r.Locate(problem.Path).Finding(finding.InvalidInput, "%s", problem.Message))
		if e.mayApplyTo(r) {
			plan.Findings = append(plan.Findings, *plan.Unreadable)
		}
	}
	if len(edits) > 0 {
		plan.Findings = append(plan.Findings, warnIfOwned(r)...)
	}
	plan.Findings = finding.Unique(plan.Findings)
	return plan
}

// mayApplyTo reports whether a rule could apply to a resource whose pods cannot be read.
func (e *Engine) mayApplyTo(r *workload.Resource) bool {
	return !r.Skipped && slices.ContainsFunc(r.Entry.Components, func(c v1alpha1.Component) bool {
		s := r.Subject()
		s.Components, s.PerNode, s.Placement = []string{c.Name}, c.PerNode, placement.FromValues(c.Always)
		return e.appliesTo(s)
	})
}
