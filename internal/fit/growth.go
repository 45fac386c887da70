package fit

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"podplace.dev/podplace/internal/pool"
)

// openPools returns those that will make nodes for the pod, and those that may.
// One that is scaled to zero counts for sure only if the pod has nowhere else to go.
func (c *cluster) openPools(open []pool.Match) (sure, possible []*pool.Pool) {
	var idle []*pool.Pool
	hasHome := false
	for i, g := range c.groups {
		p := g.Pool()
		if p != nil && open[i] != pool.No {
			possible = append(possible, p)
		}
		switch {
		case open[i] != pool.Yes:
		case p == nil:
			hasHome = true
		case p.ScaledToZero:
			idle = append(idle, p)
		default:
			sure, hasHome = append(sure, p), true
		}
	}
	if !hasHome {
		return idle, possible
	}
	return sure, possible
}

// addPools adds the nodes that pools could make. Where a pool does not show
// a label's values, each node is a new domain if hopeful is set, and otherwise none is.
func (c *cluster) addPools(t *topology, pools []*pool.Pool, need pool.Need, wanted int, hopeful bool) {
	// No more nodes of one shape are of use than there are replicas.
	added := map[string]int{}
	for _, p := range pools {
		shapes := c.shapes(t, p, need, hopeful)
		for i, shape := range shapes {
			key := fmt.Sprint(shape)
			n := wanted - added[key]
			if p.Size != pool.AnySize {
				n = min(n, (p.Size+len(shapes)-1-i)/len(shapes))
			}
			for range n {
				t.addNode(shape)
			}
			added[key] += n
		}
	}
}

// shapes returns each combination of domains that a pool's node can be in.
func (c *cluster) shapes(t *topology, p *pool.Pool, need pool.Need, hopeful bool) [][]domain {
	shapes := [][]domain{nil}
	for i, l := range t.limits {
		sameKey := slices.IndexFunc(t.limits, func(o limit) bool { return o.key == l.key })
		var choices []domain
		switch values, known := p.Domains(l.key, need); {
		case l.key == "" || l.key == corev1.LabelHostname || !known && hopeful:
			choices = []domain{newDomain}
		case !known:
			choices = []domain{t.anyDomain(i)}
		case len(values) == 0:
			choices = []domain{noDomain}
		default:
			for _, value := range values {
				choices = append(choices, c.domainsOf(l.key).of(value))
			}
		}
		var longer [][]domain
		for _, shape := range shapes {
			if sameKey < i {
				choices = shape[sameKey : sameKey+1]
			}
			for _, d := range choices {
				longer = append(longer, append(slices.Clip(shape), d))
			}
		}
		shapes = longer
	}
	return shapes
}
