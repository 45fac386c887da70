// Package target says whether a rule's targets pick a pod, and if not, why.
package target

import (
	"fmt"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/placement"
	"podplace.dev/podplace/internal/seq"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/internal/validate"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// Subject is what targets are matched against.
type Subject struct {
	Group, Version, Kind string
	// A pattern may match any of the Names, Namespaces or Components.
	Names, Namespaces, Components []string
	// NamespaceGuessed says that neither the resource nor the config names a namespace.
	NamespaceGuessed   bool
	Metadata           *yaml.Node
	PerNode, NodeBound bool
	Placement          placement.Placement
	// PlacementUnknown says that the labels which the pod requires could not be read.
	PlacementUnknown bool
	// NamespaceUnknown says that the pods may be in any namespace, and PodsUnknown that they may be of any kind.
	NamespaceUnknown, PodsUnknown bool
	// NothingKnown says that the pods may meet any condition.
	NothingKnown bool
}

// cannotTell reports whether the subject does not show what a condition asks about.
func (s *Subject) cannotTell(c Condition) bool {
	return s.NothingKnown || s.PodsUnknown && !c.spec.ofResource ||
		s.PlacementUnknown && c.Field == requiresLabelField || s.NamespaceUnknown && c.Field == namespaceField
}

// A Target is the conditions that a pod must all meet.
type Target []Condition

// A Condition is one field of a target.
type Condition struct {
	Field, Value string

	spec     *field
	pattern  *regexp.Regexp
	selector labels.Selector
}

// Compile returns the target that t describes. What is wrong with it goes to check.
func Compile(check *validate.Checker, at tree.Path, t v1alpha1.Target) Target {
	var target Target
	for i, f := range fields {
		c := Condition{Field: f.name, Value: f.given(t), spec: &fields[i]}
		if c.Value == "" {
			continue
		}
		var err error
		if f.labels == nil {
			c.pattern, err = compilePattern(c.Value)
		} else if c.selector, err = labels.Parse(c.Value); err != nil {
			err = fmt.Errorf("%w; write a selector such as app=web or tier in (a,b)", err)
		}
		if err != nil {
			check.Fail(at.Key(f.name), "%v", err)
		}
		target = append(target, c)
	}
	return target
}

func (c Condition) String() string { return c.Field + " " + c.Value }

func (c Condition) holds(s *Subject) bool {
	if c.selector != nil {
		return c.selector.Matches(stringMap{c.spec.labels(s)})
	}
	return slices.ContainsFunc(c.spec.texts(s), c.pattern.MatchString)
}

// saw returns the subject's values that the condition looks at. A selector looks at the labels that it names.
func (c Condition) saw(s *Subject) []string {
	if c.selector == nil {
		return c.spec.texts(s)
	}
	var pairs []string
	requirements, _ := c.selector.Requirements()
	for _, r := range requirements {
		if value, ok := (stringMap{c.spec.labels(s)}).Lookup(r.Key()); ok {
			pairs = append(pairs, r.Key()+"="+value)
		}
	}
	return seq.Unique(pairs)
}

// stringMap shows a mapping as the labels that a selector reads.
type stringMap struct{ node *yaml.Node }

func (m stringMap) Has(key string) bool   { return tree.Get(m.node, key) != nil }
func (m stringMap) Get(key string) string { return tree.Text(tree.Get(m.node, key)) }

func (m stringMap) Lookup(key string) (string, bool) { return m.Get(key), m.Has(key) }
