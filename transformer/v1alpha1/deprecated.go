package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/speccheck"
)

// Check returns all that is wrong with the spec. It needs package transformer in the program.
//
// Deprecated: transformer.New makes the same checks.
func (s Spec) Check() finding.List {
	if speccheck.Func == nil {
		return finding.List{finding.New(finding.InvalidConfig, "use transformer.New to check a spec")}
	}
	return speccheck.Func(s)
}

// Change returns some of the rule's changes.
//
// Deprecated: read the rule's own fields.
func (r Rule) Change() (c struct {
	Tolerations  Tolerations
	NodeSelector NodeSelector
	NodeAffinity NodeAffinity
	RenameKeys   map[string]string
	Pinned       []string
},
) {
	c.Tolerations, c.NodeSelector, c.NodeAffinity, c.RenameKeys = r.Tolerations, r.NodeSelector, r.NodeAffinity, r.RenameKeys
	return c
}

// Placement returns the values, which may be nil, with the node affinity taken apart.
//
// Deprecated: read the values' own fields.
func (v *Values) Placement() (p struct {
	Tolerations   []corev1.Toleration
	NodeSelector  map[string]string
	Required      []corev1.NodeSelectorTerm
	Preferred     []corev1.PreferredSchedulingTerm
	EmptyAffinity bool
},
) {
	if v == nil {
		return p
	}
	p.Tolerations, p.NodeSelector = v.Tolerations, v.NodeSelector
	if a := v.NodeAffinity; a != nil {
		if p.Preferred = a.PreferredDuringSchedulingIgnoredDuringExecution; a.RequiredDuringSchedulingIgnoredDuringExecution != nil {
			p.Required = a.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms
		}
	}
	return p
}

// States reports whether the values, which may be nil, give a node selector (0), a node affinity (1) or tolerations (2).
//
// Deprecated: read the values' own fields.
func (v *Values) States(field int) bool {
	return v != nil && []bool{len(v.NodeSelector) > 0, v.NodeAffinity != nil, len(v.Tolerations) > 0}[field]
}
