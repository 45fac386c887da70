package placement

import (
	"slices"
	"strings"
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

// setIfAbsent sets a label that the pod does not name, unless something else gives it another value.
func (o *Outcome) setIfAbsent(key, value string, t Traits) {
	if o.names(key) {
		return
	}
	var implied []Implied
	if t.Implied != nil {
		implied = t.Implied()
	}
	isIt := func(other string) bool { return StableKey(other) == StableKey(key) }
	if o.mentions(isIt) || slices.ContainsFunc(implied, func(l Implied) bool { return isIt(l.Key) }) {
		with := Placement{NodeSelector: withLabel(o.NodeSelector, key, value), Required: o.Required}
		if reason := with.conflict(implied, isIt); reason != "" {
			o.NotSet = append(o.NotSet, reason)
			return
		}
	}
	o.setLabel(key, value, t)
}
