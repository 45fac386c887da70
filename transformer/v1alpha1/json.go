package v1alpha1

import (
	"fmt"

	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/shorthand"
)

// UnmarshalJSON also takes taint text in place of a toleration or a pattern.
func (t *Tolerations) UnmarshalJSON(text []byte) error { return unmarshal(text, t) }

// UnmarshalJSON also takes label-selector text in place of requirements or a preference.
func (a *NodeAffinity) UnmarshalJSON(text []byte) error { return unmarshal(text, a) }

// UnmarshalJSON also takes taint text in place of a toleration, and label-selector text in place of requirements.
func (v *Values) UnmarshalJSON(text []byte) error { return unmarshal(text, v) }

// UnmarshalJSON also takes taint text in place of a taint.
func (n *Node) UnmarshalJSON(text []byte) error { return unmarshal(text, n) }

// unmarshal refuses unknown fields, as it cannot tell whether its caller would.
func unmarshal(text []byte, target any) error {
	root, err := manifest.Parse(text)
	if err != nil {
		return err
	}
	format := shorthand.Strict.With(shorthand.TaintText(ParseTolerationPattern))
	// sigs.k8s.io/yaml takes a bare number as text too.
	format.QuotedNumbers = false
	if problems := format.Decode(root, nil, target); len(problems) > 0 {
		return fmt.Errorf("in %T: %s: %s", target, problems[0].Path, problems[0].Message)
	}
	return nil
}
