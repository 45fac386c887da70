package pool

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podplace.dev/podplace/internal/placement"
)

// Match says whether nodes suit a pod. Of two conditions, min gives both and max either.
type Match uint8

// The matches.
const (
	No Match = iota
	Maybe
	Yes
)

// Need is what a pod asks of a node's labels.
type Need struct {
	// terms are alternatives. Each has its labels in the order of their keys.
	terms   [][]label
	perNode bool
}

type label struct {
	key    string
	values values
}

// NewNeed returns the need of a pod with a selector and required terms, whose node must also have the given keys.
func NewNeed(selector map[string]string, required []placement.Term, keys []string, perNode bool) Need {
	need := Need{perNode: perNode}
	if len(required) == 0 {
		need.terms = [][]label{join(selector, placement.Term{}, keys)}
	}
	for _, term := range required {
		if len(term.MatchExpressions)+len(term.MatchFields) > 0 {
			need.terms = append(need.terms, join(selector, term, keys))
		}
	}
	return need
}

func join(selector map[string]string, term placement.Term, keys []string) []label {
	wanted := labelSet{}
	for key, value := range selector {
		wanted.narrow(key, oneOf(value))
	}
	for _, r := range term.MatchExpressions {
		wanted.narrow(r.Key, valuesOf(r))
	}
	// A new node's name is as unknown as its hostname.
	for _, r := range term.MatchFields {
		wanted.narrow(corev1.LabelHostname, valuesOf(r))
	}
	for _, key := range keys {
		wanted.narrow(key, present)
	}
	var labels []label
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		labels = append(labels, label{key, wanted[key]})
	}
	return labels
}

// Result is a Match and, unless that is Yes, the label that decided it.
type Result struct {
	Match Match
	Key   string
	// MinValues is set if the pod leaves the label fewer values than these.
	MinValues int
}

// Match says whether the pool's nodes will have the labels that a pod needs.
func (p *Pool) Match(need Need) Result {
	var best Result
	for i, term := range need.terms {
		if r := p.matchTerm(term, need.perNode); i == 0 || r.Match > best.Match {
			best = r
		}
	}
	return best
}

func (p *Pool) matchTerm(term []label, perNode bool) Result {
	worst := Result{Match: Yes}
	for _, l := range term {
		r := Result{Match: p.matchLabel(l, perNode), Key: l.key}
		if least := p.minValues[l.key]; least > 0 && r.Match == Yes && p.picksLabels && !perNode {
			if left := p.labels[l.key].and(l.values); left.listed && len(left.only) < least {
				r.Match, r.MinValues = No, least
			}
		}
		if r.Match < worst.Match {
			worst = r
		}
	}
	return worst
}

func (p *Pool) matchLabel(l label, perNode bool) Match {
	has, setByPool := p.valuesOf(l.key)
	switch {
	case has.and(l.values).isEmpty() || l.key == corev1.LabelHostname && l.values.listed:
		return No
	case l.key == corev1.LabelHostname:
		// Karpenter makes no node for a pod that names any, but may make one for other pods.
		if p.picksLabels && !perNode && !present.within(l.values) {
			return Maybe
		}
		return Yes
	case has.within(l.values), setByPool && p.picksLabels:
		return Yes
	case !setByPool && l.values.absent && !slices.Contains(cloudKeys, l.key) && p.nodeLabels[l.key] == nil:
		// Nothing suggests that its nodes get a label which the pod only avoids.
		return Yes
	}
	return Maybe
}

// cloudKeys are the labels that a node gets from its machine.
var cloudKeys = []string{
	corev1.LabelOSStable, corev1.LabelArchStable, corev1.LabelInstanceTypeStable,
	corev1.LabelTopologyZone, corev1.LabelTopologyRegion,
}

// valuesOf returns what a label may be on the pool's nodes. setByPool says that the pool decides it.
func (p *Pool) valuesOf(key string) (v values, setByPool bool) {
	v, defined := p.labels[key]
	domain, _, _ := strings.Cut(key, "/")
	switch {
	case defined:
		return v, true
	case key == corev1.LabelHostname:
		return present, true
	case p.kind.deniesUndefinedLabels && (domain == p.provider || slices.Contains(providerDomains, domain)):
		return anything, false
	case p.kind.deniesUndefinedLabels, isOfOthers(key), p.nodeLabels != nil && p.nodeLabels[key] == nil:
		return missing, true
	case p.nodeLabels != nil:
		// Any but the machine's own labels may have been set on one node by hand.
		v = oneOf(p.nodeLabels[key]...)
		v.absent = !slices.Contains(cloudKeys, key)
		return v, false
	}
	return anything, false
}

// isOfOthers reports whether a label marks the control plane, or the nodes of a kind of pool.
func isOfOthers(key string) bool {
	return placement.IsControlPlaneKey(key) ||
		slices.ContainsFunc(kinds, func(k *kind) bool { return k.nameLabel == key })
}

// Domains returns the values of a topology label over which the pool can spread a pod. known is false if it does
// not show them. With known, no values mean that its nodes lack the label.
func (p *Pool) Domains(key string, need Need) (domains []string, known bool) {
	key = placement.StableKey(key)
	has, _ := p.valuesOf(key)
	isFixed := has.listed && (len(has.only) == 0 || len(has.only) == 1 && !has.absent)
	if !p.picksLabels && !isFixed {
		return nil, false
	}
	for _, term := range need.terms {
		left := has
		if i := slices.IndexFunc(term, func(l label) bool { return l.key == key }); i >= 0 {
			left = has.and(term[i].values)
		}
		switch {
		case p.matchTerm(term, need.perNode).Match == No:
		case !left.listed:
			return nil, false
		default:
			domains = append(domains, left.only...)
		}
	}
	return oneOf(domains...).only, true
}
