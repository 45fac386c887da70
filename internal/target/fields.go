package target

import (
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// A field is one key of a target.
type field struct {
	name string
	// given returns the field's value in a target, or "".
	given func(v1alpha1.Target) string
	// A field has one of these: the texts that its pattern may match, or the labels that its selector reads.
	texts  func(*Subject) []string
	labels func(*Subject) *yaml.Node
	// looksAt leads up to those in a message, unless the field's name says what they are.
	looksAt string
	// ofResource says that the field looks at the resource's name, namespace or labels, and not at what its pods are.
	ofResource bool
	// specific says that a target with this field picks its pods on purpose.
	specific bool
}

// The fields whose matching has a special case.
const (
	namespaceField     = "namespace"
	requiresLabelField = "requiresLabel"
)

// fields is the table of a target's fields.
var fields = []field{{
	name:  "group",
	given: func(t v1alpha1.Target) string { return t.Group },
	texts: func(s *Subject) []string { return []string{s.Group} },
}, {
	name:  "version",
	given: func(t v1alpha1.Target) string { return t.Version },
	texts: func(s *Subject) []string { return []string{s.Version} },
}, {
	name:     "kind",
	given:    func(t v1alpha1.Target) string { return t.Kind },
	texts:    func(s *Subject) []string { return []string{s.Kind} },
	specific: true,
}, {
	name:       "name",
	given:      func(t v1alpha1.Target) string { return t.Name },
	texts:      func(s *Subject) []string { return s.Names },
	ofResource: true,
	specific:   true,
}, {
	name:       namespaceField,
	given:      func(t v1alpha1.Target) string { return t.Namespace },
	texts:      func(s *Subject) []string { return s.Namespaces },
	ofResource: true,
}, {
	name:       "labelSelector",
	given:      func(t v1alpha1.Target) string { return t.LabelSelector },
	labels:     func(s *Subject) *yaml.Node { return tree.Get(s.Metadata, "labels") },
	ofResource: true,
	looksAt:    "its labels have",
}, {
	name:       "annotationSelector",
	given:      func(t v1alpha1.Target) string { return t.AnnotationSelector },
	labels:     func(s *Subject) *yaml.Node { return tree.Get(s.Metadata, "annotations") },
	ofResource: true,
	looksAt:    "its annotations have",
}, {
	name:     "component",
	given:    func(t v1alpha1.Target) string { return t.Component },
	texts:    func(s *Subject) []string { return s.Components },
	specific: true,
}, {
	name:     "perNode",
	given:    func(t v1alpha1.Target) string { return boolText(t.PerNode) },
	texts:    func(s *Subject) []string { return []string{strconv.FormatBool(s.PerNode)} },
	specific: true,
}, {
	name:     "nodeBound",
	given:    func(t v1alpha1.Target) string { return boolText(t.NodeBound) },
	texts:    func(s *Subject) []string { return []string{strconv.FormatBool(s.NodeBound)} },
	specific: true,
}, {
	name:    requiresLabelField,
	given:   func(t v1alpha1.Target) string { return t.RequiresLabel },
	texts:   func(s *Subject) []string { return s.Placement.RequiredKeys() },
	looksAt: "the pod requires",
}}

func boolText(b *bool) string {
	if b == nil {
		return ""
	}
	return strconv.FormatBool(*b)
}
