package fit

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

func (c cluster) judge(p *Pod) Row {
	row := Row{Pod: p, Verdict: Fits, Before: make([]bool, len(c.groups)), After: make([]bool, len(c.groups))}
	if p.Unknown != "" {
		row.Verdict, row.Reasons = Unknown, []Reason{{Text: p.Unknown}}
		return row
	}
	before, after := c.matcher(p, p.Before), c.matcher(p, p.After)
	// lost are the groups that the pod runs on now, and that only the new taints close to it.
	var lost []*Group
	for i, g := range c.groups {
		node := c.candidate(p, g)
		if node == nil {
			continue
		}
		row.Before[i], row.After[i] = before.fits(node, g.taints), after.fits(node, g.taintsAfter)
		if row.Before[i] && g.getsTaints && !row.After[i] && after.fits(node, g.taints) {
			lost = append(lost, g)
		}
		if row.Before[i] && g.getsTaints {
			row.Reasons = addReason(row.Reasons, g, after.eviction(c.question.Taints))
		}
	}
	closed := c.groups
	switch {
	case p.Traits.PerNode && len(lost) > 0:
		row.Verdict, closed = LosesNodes, lost
	case !slices.Contains(row.After, true):
		row.Verdict = NoNode
	default:
		return row
	}
	row.Reasons, row.Remedy = c.obstacles(row, after, closed), c.remedy(p, closed, row.Verdict == LosesNodes)
	return row
}

// candidate returns the node that stands for g, or nil if the pod is bound to a node of another group.
func (c cluster) candidate(p *Pod, g *Group) *corev1.Node {
	if p.NodeName == "" || len(c.question.Nodes) == 0 {
		return g.Nodes[0]
	}
	if m := c.byName[p.NodeName]; m.Group == g {
		return m.Node
	}
	return nil
}

// obstacles says what keeps a pod off each of the groups.
func (c cluster) obstacles(row Row, m matcher, groups []*Group) []Reason {
	var reasons []Reason
	for _, g := range groups {
		node := c.candidate(row.Pod, g)
		if node == nil {
			continue
		}
		text := m.obstacle(node, g.taintsAfter)
		if eviction := m.eviction(c.question.Taints); row.Before[g.Index] && g.getsTaints && eviction != "" {
			text += "; " + eviction
		}
		reasons = addReason(reasons, g, text)
	}
	if len(reasons) == 0 {
		return []Reason{{Text: fmt.Sprintf("nodeName is %s, and there is no such node", row.Pod.NodeName)}}
	}
	return reasons
}

func addReason(reasons []Reason, g *Group, text string) []Reason {
	if i := slices.IndexFunc(reasons, func(other Reason) bool { return other.Text == text }); i >= 0 {
		reasons[i].Groups = append(reasons[i].Groups, g)
	} else if text != "" {
		reasons = append(reasons, Reason{[]*Group{g}, text})
	}
	return reasons
}
