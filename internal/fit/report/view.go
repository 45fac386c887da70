// Package report prints the answer of package fit: as a table, as JSON or as Markdown.
package report

import (
	"fmt"
	"strings"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/fit"
	"podplace.dev/podplace/internal/source"
)

const notCounted = "Not counted: resources, volumes, pod affinity and spread."

// A notation shows whether a pod can run on a group, before and after.
type notation struct{ yes, no, gained, lost, unknown string }

var words = notation{"yes", "no", "no→yes", "yes→no", "?"}

func (n notation) cell(r fit.Row, i int) string {
	switch {
	case r.Verdict == fit.Unknown:
		return n.unknown
	case r.Before[i] && r.After[i]:
		return n.yes
	case r.After[i]:
		return n.gained
	case r.Before[i]:
		return n.lost
	}
	return n.no
}

// builtBy names the overlay of a stranded pod, as several may build one of the same name.
func builtBy(row fit.Row) []string {
	file := row.Pod.Location.File
	if row.Verdict != fit.Fits && row.Verdict != fit.Unknown && source.IsKustomization(file) {
		return []string{"built by " + file}
	}
	return nil
}

// columns returns the groups that get a column: none, if there are no nodes.
func columns(a fit.Answer) []*fit.Group {
	if len(a.Question.Nodes) == 0 {
		return nil
	}
	return a.Groups
}

// heading says what the report compares, if anything.
func heading(a fit.Answer) string {
	var taints []string
	for _, t := range a.Question.Taints {
		taints = append(taints, t.ToString())
	}
	taint := "the taint " + strings.Join(taints, " and ")
	switch q := a.Question; {
	case len(q.Nodes) == 0:
		return "Pods that do not tolerate " + taint + ", as if every node had it."
	case q.Rules && len(taints) > 0:
		return "Before → after the rules and " + taint + "."
	case q.Rules:
		return "Before → after the rules."
	case len(taints) > 0:
		return "Before → after " + taint + "."
	}
	return ""
}

// summary counts the verdicts.
func summary(a fit.Answer) string {
	if a.Pods == 0 {
		return "The input holds no pods."
	}
	counts := map[fit.Verdict]int{fit.Fits: a.Pods}
	for _, row := range a.Rows {
		counts[fit.Fits]--
		counts[row.Verdict]++
	}
	var parts []string
	for _, v := range []fit.Verdict{fit.NoNode, fit.LosesNodes, fit.Unknown, fit.Fits} {
		if counts[v] > 0 {
			parts = append(parts, fmt.Sprintf("%s: %d", v, counts[v]))
		}
	}
	return finding.Count(a.Pods, "pod") + " (" + strings.Join(parts, ", ") + ")."
}

// rowNotes returns a row's reasons, with the groups under the given names.
func rowNotes(a fit.Answer, row fit.Row, names []string) []string {
	notes := a.Sentences(row, func(g *fit.Group) string { return names[g.Index] })
	if row.Verdict == fit.NoNode && row.Pod.Traits.PerNode {
		notes = append(notes, "a per-node pod may be meant for other nodes, so this is no failure")
	}
	return notes
}
