package placement

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Implied is a label that a pod's node must have, for a reason outside the pod's placement.
type Implied struct {
	Key, Value string
	// From names the reason, such as "Namespace shop".
	From string
}

// Conflict says why no node can meet p, which is Satisfiable, and also have the implied labels. It is
// empty if one can. Unlike Contradiction, it knows a label's two spellings to be alike.
func (p Placement) Conflict(implied []Implied) string {
	if len(implied) == 0 && !p.mentions(func(key string) bool { return StableKey(key) != key }) {
		return ""
	}
	return p.conflict(implied, func(string) bool { return true })
}

// conflict looks only at the stable keys that count.
func (p Placement) conflict(implied []Implied, counts func(key string) bool) (reason string) {
	for _, own := range p.alternatives() {
		all := slices.Clone(own)
		for _, label := range implied {
			all = append(all, equals(label.Key, label.Value))
		}
		for i := range all {
			all[i].Key = StableKey(all[i].Key)
		}
		key, found := conjunction(without(all, func(r Requirement) bool { return !counts(r.Key) })).contradiction()
		if !found {
			return ""
		}
		reason = p.describeConflict(own, implied, key)
	}
	return reason
}

// describeConflict names what one of p's alternatives, and the implied labels, ask of a stable key.
func (p Placement) describeConflict(own conjunction, implied []Implied, key string) string {
	var sides []string
	for i, r := range own {
		switch {
		case StableKey(r.Key) != key:
		case i < len(p.NodeSelector):
			sides = append(sides, "nodeSelector has "+r.Key+"="+r.Values[0])
		default:
			sides = append(sides, "node affinity requires "+formatRequirement(r))
		}
	}
	for _, label := range implied {
		if StableKey(label.Key) == key {
			sides = append(sides, label.From+" gives "+label.Key+"="+label.Value)
		}
	}
	return strings.Join(sides, ", but ")
}

// hasOther reports whether something besides p's own entry for a key gives it another value.
func (p Placement) hasOther(key, value string, t Traits) bool {
	var implied []Implied
	if t.Implied != nil {
		implied = t.Implied()
	}
	stable := StableKey(key)
	isIt := func(k string) bool { return StableKey(k) == stable }
	if !slices.ContainsFunc(implied, func(l Implied) bool { return isIt(l.Key) }) && !p.mentions(isIt) {
		return false
	}
	p.NodeSelector = withLabel(p.NodeSelector, key, value)
	return p.conflict(implied, isIt) != ""
}

// StableKey returns today's spelling of a beta label, and any other key as it is. A node that has both has them alike.
func StableKey(key string) string {
	switch key {
	case "beta.kubernetes.io/os":
		return corev1.LabelOSStable
	case "beta.kubernetes.io/arch":
		return corev1.LabelArchStable
	case corev1.LabelInstanceType:
		return corev1.LabelInstanceTypeStable
	case corev1.LabelFailureDomainBetaZone:
		return corev1.LabelTopologyZone
	case corev1.LabelFailureDomainBetaRegion:
		return corev1.LabelTopologyRegion
	}
	return key
}
