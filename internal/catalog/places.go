package catalog

import (
	"slices"

	"podplace.dev/podplace/internal/placement"
	"podplace.dev/podplace/internal/tree"
)

// PlaceOf reports whether a path from the top of a resource is at or below a field that
// podplace may write, and whether it is above one. The path leads on into embedded text.
func (e *Entry) PlaceOf(path tree.Path) (inside, above bool) {
	for _, p := range e.parts {
		for _, f := range placement.Fields {
			if p.fields[f] == nil {
				continue
			}
			patterns := []tree.Path{p.fields[f]}
			for _, key := range f.Derived() {
				patterns = append(patterns, p.template.Spec.Key(key))
			}
			for _, pattern := range patterns {
				pattern = e.EmbeddedPath.Join(pattern...)
				n := min(len(path), len(pattern))
				if slices.EqualFunc(pattern[:n], path[:n], coversStep) {
					inside, above = inside || n == len(pattern), above || n < len(pattern)
				}
			}
		}
	}
	return inside, above
}

func coversStep(pattern, step tree.Step) bool {
	return pattern == step || pattern.Each && pattern.InList == step.InList
}
