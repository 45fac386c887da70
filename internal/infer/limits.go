package infer

import "podplace.dev/podplace/transformer/v1alpha1"

// The limits of a schema, which docs/limits.md states. Deriving components takes more than linear time in both.
const (
	maxFields = 1000
	maxDepth  = 32
)

// isTooLarge reports whether s has too many placement fields, or one that lies too deep.
func (s *Schema) isTooLarge() bool {
	fields := 0
	for r := range s.routes() {
		if r.last().shape != notAField {
			fields++
		}
		if s.cutShort || fields > maxFields || len(r)-1 > maxDepth {
			return true
		}
	}
	return false
}

// TooLarge returns the components of a kind past a limit. It is named, but nothing is written.
func TooLarge() []v1alpha1.Component {
	const remedy = "Its schema is too large for inference. Describe the kind in spec.kinds."
	return []v1alpha1.Component{{Name: "main", Opaque: true, Remedy: remedy}}
}
