package engine

import (
	"slices"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/placement"
	"podplace.dev/podplace/internal/target"
	"podplace.dev/podplace/internal/workload"
)

// Outcome is what a rule did to a pod.
type Outcome string

// The outcomes. A rule that targets a skipped pod has the outcome Excluded.
const (
	Changed     Outcome = "changed"
	Unchanged   Outcome = "unchanged"
	NotTargeted Outcome = "not-targeted"
	Excluded    Outcome = "excluded"
)

// A Step is one rule's outcome for one pod, and the facts that led to it.
type Step struct {
	Outcome Outcome
	// Targets and Exclude compare each of the rule's with the pod.
	Targets, Exclude []target.Comparison
	// PresetExclude holds the exclusions inside the rule's preset that match the pod.
	PresetExclude []target.Target
	// Before and After are the pod's placement around the rule, without what cannot be written.
	Before, After placement.Placement
	// Unwritten are the fields that the rule would change, but that cannot hold the change.
	Unwritten []placement.Field
	// NotRelaxed says that requirements stayed required because the pod is per-node.
	NotRelaxed bool
	// Refused says that an error forbids the change.
	Refused bool
}

// compare returns a step that says only whether the rule applies.
func (r Rule) compare(s *target.Subject) Step {
	step := Step{Outcome: Unchanged}
	step.Targets, step.Exclude = r.Scope.Compare(s)
	if m := r.Scope.Match(s); !m.Targeted {
		step.Outcome = NotTargeted
	} else if m.Excluded {
		step.Outcome = Excluded
	}
	return step
}

// skippedSteps returns the steps of a pod that no rule may change.
func (e *Engine) skippedSteps(s target.Subject) []Step {
	steps := make([]Step, len(e.Rules))
	for i, r := range e.Rules {
		if steps[i] = r.compare(&s); steps[i].Outcome == Unchanged {
			steps[i].Outcome = Excluded
		}
	}
	return steps
}

// steps retells a decision rule by rule. written is what came of it.
func (e *Engine) steps(pod *workload.Pod, d decision, written placement.Placement) []Step {
	if pod.SkipReason() != "" {
		return e.skippedSteps(pod.Subject(pod.Placement))
	}
	steps := make([]Step, len(e.Rules))
	current, applied := pod.Placement, d.applied
	for i := range e.changes {
		c, subject := &e.changes[i], pod.Subject(current)
		step := &steps[c.rule]
		if step.Outcome == "" {
			*step = e.Rules[c.rule].compare(&subject)
			step.Before = current
		}
		if len(applied) > 0 && applied[0].change == c {
			*step = step.with(pod, applied[0])
			current, applied = applied[0].outcome.Placement, applied[1:]
		} else if step.Outcome == Unchanged {
			_, exclude := c.presetScope.Compare(&subject)
			step.PresetExclude = append(step.PresetExclude, target.Matching(exclude)...)
		}
		step.After = current
	}
	for i := range steps {
		steps[i] = steps[i].asWritten(d, written)
	}
	return steps
}

// with returns the step with what one of its changes could not do.
func (s Step) with(pod *workload.Pod, a application) Step {
	s.NotRelaxed = s.NotRelaxed || a.outcome.NotRelaxed
	for _, f := range placement.Fields {
		if a.outcome.Skipped[f] && !operatorDoesIt(pod, a, f) {
			s.Unwritten = append(s.Unwritten, f)
		}
	}
	return s
}

// asWritten returns the step without the changes that were refused, or that their field could not hold.
func (s Step) asWritten(d decision, written placement.Placement) Step {
	if s.Outcome != Unchanged {
		return s
	}
	if s.Refused = !d.write; s.Refused {
		s.After = s.Before
	}
	for _, f := range placement.Fields {
		if !s.After.Same(f, s.Before) && !written.Same(f, d.after) {
			s.After = s.After.With(f, written)
			s.Unwritten = append(s.Unwritten, f)
		}
	}
	if s.Unwritten = finding.Unique(s.Unwritten); !s.After.Equivalent(s.Before) {
		s.Outcome = Changed
	}
	return s
}

// withLaterChanges returns the steps of a first pass, with what a later pass changed.
func withLaterChanges(first, later []Step) []Step {
	steps := slices.Clone(first)
	for i, step := range later {
		if step.Outcome != Changed {
			continue
		}
		if first[i].Outcome == Changed {
			step.Before = first[i].Before
		}
		steps[i] = step
	}
	return steps
}
