// Package speccheck lets v1alpha1.Spec.Check, which released programs may call, reach
// config.Check. It cannot import that, because the checks import the config's types.
package speccheck

import "podplace.dev/podplace/internal/finding"

// Func takes a v1alpha1.Spec. It is nil in a program that does not import package transformer.
var Func func(spec any) finding.List
