package results

import (
	"strings"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/fit"
)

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
