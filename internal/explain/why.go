package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"podplace.dev/podplace/internal/engine"
	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/placement"
	"podplace.dev/podplace/internal/target"
)

// why gives the reason for a step's outcome.
func why(s engine.Step) string {
	switch s.Outcome {
	case engine.NotTargeted:
		return whyNotTargeted(s.Targets)
	case engine.Excluded:
		if matching := target.Matching(s.Exclude); len(matching) > 0 {
			return "the rule excludes " + describeTarget(matching[0])
		}
		return "the rule targets the pod, but it is skipped"
	}
	var reasons []string
	for _, line := range diff(s.Before, s.After) {
		if verb, changed := map[byte]string{'+': "adds ", '-': "removes "}[line.sign]; changed {
			reasons = append(reasons, verb+line.text)
		}
	}
	if s.Outcome == engine.Changed && reasons == nil {
		reasons = []string{"reorders the tolerations, as the first match decides how long a pod stays"}
	}
	if s.Refused {
		reasons = append(reasons, "an error forbids the change")
	}
	for _, f := range s.Unwritten {
		reasons = append(reasons, fmt.Sprintf("the change to %s cannot be written for these pods", f))
	}
	if s.NotRelaxed {
		reasons = append(reasons, "a per-node pod keeps its requirements")
	}
	for _, t := range s.PresetExclude {
		reasons = append(reasons, "part of the preset excludes "+describeTarget(t))
	}
	return cmp.Or(strings.Join(reasons, "; "), "the placement is already as the rule asks")
}

func describeTarget(t target.Target) string {
	conditions := make([]string, len(t))
	for i, c := range t {
		conditions[i] = c.String()
	}
	return strings.Join(conditions, ", ")
}

// whyNotTargeted names each field that failed, what the pod has there, and the values that would have matched.
func whyNotTargeted(targets []target.Comparison) string {
	type failure struct{ field, looksAt, saw string }
	var failures []failure
	wanted := map[failure][]string{}
	for _, t := range targets {
		// A target that fails as another does, and in more ways, adds nothing.
		if slices.ContainsFunc(targets, func(other target.Comparison) bool { return isCloser(other, t) }) {
			continue
		}
		for _, miss := range t.Misses {
			f := failure{miss.Condition.Field, miss.LooksAt, cmp.Or(strings.Join(finding.Unique(miss.Saw), ", "), "(none)")}
			failures, wanted[f] = append(failures, f), append(wanted[f], miss.Condition.Value)
		}
	}
	var reasons []string
	for _, f := range finding.Unique(failures) {
		values := strings.Join(finding.Unique(wanted[f]), " or ")
		if f.looksAt == "" {
			reasons = append(reasons, fmt.Sprintf("%s %s does not match %s", f.field, f.saw, values))
		} else {
			reasons = append(reasons, fmt.Sprintf("%s %s does not match %s: %s", f.field, values, f.looksAt, f.saw))
		}
	}
	return strings.Join(reasons, "; ")
}

// isCloser reports whether a's misses are some, but not all, of b's.
func isCloser(a, b target.Comparison) bool {
	return len(a.Misses) < len(b.Misses) &&
		!slices.ContainsFunc(a.Misses, func(miss target.Miss) bool { return !misses(b, miss.Condition) })
}

func misses(c target.Comparison, condition target.Condition) bool {
	return slices.ContainsFunc(c.Misses, func(miss target.Miss) bool {
		return miss.Condition.Field == condition.Field && miss.Condition.Value == condition.Value
	})
}

// A line is one entry of a placement, with a sign as in a diff.
type line struct {
	sign byte
	text string
}

// diff returns the entries of before, and then those that only after has.
func diff(before, after placement.Placement) []line {
	var lines []line
	added := after.Describe()
	for _, entry := range before.Describe() {
		if i := slices.Index(added, entry); i >= 0 {
			lines, added = append(lines, line{' ', entry}), slices.Delete(added, i, i+1)
		} else {
			lines = append(lines, line{'-', entry})
		}
	}
	for _, entry := range added {
		lines = append(lines, line{'+', entry})
	}
	return lines
}
