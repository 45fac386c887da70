package results

import (
	"strings"

	"podplace.dev/podplace/internal/engine"
	"podplace.dev/podplace/internal/explain"
	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/fit"
	"podplace.dev/podplace/internal/placement"
	"podplace.dev/podplace/internal/seq"
)

// Changed is a pipeline.Reader. Its values say what the plan's edits do to each pod.
func Changed(_ *engine.Engine, plan engine.Plan) ([]finding.Finding, finding.List) {
	if len(plan.Edits) == 0 {
		return nil, nil
	}
	var changed []finding.Finding
	for _, p := range plan.Pods {
		if !p.After.Equivalent(p.Pod.Placement) {
			changes := strings.Join(explain.Changes(placement.Changes(p.Pod.Placement, p.After)), "; ")
			changed = append(changed, newChange(p.Pod.Location(), changes))
		}
	}
	// An edit may leave the placement as it is, such as one that quotes a value. It fails diff all the same.
	if changed == nil {
		for _, edit := range plan.Edits {
			change := "changes how this field is written"
			if edit.Path[0].Key == "metadata" {
				change = "updates the record of its edits"
			}
			changed = append(changed, newChange(plan.Resource.Locate(edit.Path), change))
		}
	}
	return seq.Unique(changed), nil
}

func newChange(at finding.Location, change string) finding.Finding {
	return newError(at, wouldChange, "podplace rewrite "+change+". Run it with -w to make the edit.")
}

// Stranded says why each row of an answer fails, and what would place it.
func Stranded(answer fit.Answer) finding.List {
	var findings finding.List
	for _, row := range answer.Rows {
		if !answer.Fails(row) {
			continue
		}
		verdict, fix := "the pod fits no node", "Change its placement, or the nodes."
		switch row.Verdict {
		case fit.LosesNodes:
			verdict = "the pod loses nodes that it runs on"
		case fit.TooFewNodes:
			verdict = "there are too few nodes for the pod's replicas"
		case fit.Unknown:
			verdict, fix = "where the pod runs is unknown", "Check it by hand, or take unknown out of --fail-on."
		case fit.Fits:
			verdict = "a taint evicts the pod"
		}
		if answer.Fix(row) != "" {
			fix = "Fix: " + answer.Fix(row)
		}
		reasons := strings.Join(answer.Sentences(row, (*fit.Group).Sample), ". ")
		findings = append(findings, newError(row.Pod.Location, stranded, verdict+" ("+reasons+"). "+fix))
	}
	return findings
}
