package fit

import (
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// A cluster is the nodes of a question, in groups.
type cluster struct {
	question Question
	groups   []*Group
	byName   map[string]Member
}

// A Group is nodes that no pod in the input can tell apart, unless by nodeName.
type Group struct {
	// Index is the group's place in Answer.Groups.
	Index int
	Nodes []*corev1.Node
	// Features is what sets these nodes apart from those of other groups.
	Features []Feature
	// taints are the hard ones, cordon included. taintsAfter adds those of the question, if getsTaints is set.
	taints, taintsAfter []corev1.Taint
	getsTaints          bool
}

// A Member is a node and its group.
type Member struct {
	Node  *corev1.Node
	Group *Group
}

// A Feature is a fact about a node, in full and in as few words as will do.
type Feature struct {
	Long, Short string
	// unnamed is the key of a label whose value no pod names.
	unnamed string
}

func labelFeature(key, value string) Feature {
	return Feature{Long: key + "=" + value, Short: shorten(key, value)}
}

// shorten returns the more telling half of a label or taint.
func shorten(key, value string) string {
	if value == "" || value == "true" {
		return path.Base(key)
	}
	return value
}

func newCluster(pods []Pod, q Question) cluster {
	nodes := q.Nodes
	if len(nodes) == 0 {
		nodes = make([]corev1.Node, 1)
	}
	relevant, known := relevanceOf(pods), map[string]*Group{}
	c := cluster{question: q, byName: make(map[string]Member, len(nodes))}
	for i := range nodes {
		node := &nodes[i]
		g := q.describe(node, relevant)
		key := fmt.Sprintf("%q %v", g.Features, g.taints)
		if known[key] == nil {
			g.Index, known[key], c.groups = len(c.groups), g, append(c.groups, g)
		}
		g = known[key]
		g.Nodes = append(g.Nodes, node)
		c.byName[node.Name] = Member{node, g}
	}
	keepDistinctFeatures(c.groups)
	return c
}

// keepDistinctFeatures drops the features that all groups have.
func keepDistinctFeatures(groups []*Group) {
	groupsWith := map[Feature]int{}
	for _, g := range groups {
		for _, f := range g.Features {
			groupsWith[f]++
		}
	}
	for _, g := range groups {
		g.Features = slices.DeleteFunc(g.Features, func(f Feature) bool { return groupsWith[f] == len(groups) })
		for i, f := range g.Features {
			if value, ok := g.SharedLabel(f.unnamed); ok {
				g.Features[i] = labelFeature(f.unnamed, value)
			}
		}
	}
}

// SharedLabel returns the value of a label that all of g's nodes have alike.
func (g *Group) SharedLabel(key string) (string, bool) {
	value, ok := g.Nodes[0].Labels[key]
	return value, ok && !slices.ContainsFunc(g.Nodes, func(n *corev1.Node) bool {
		other, ok := n.Labels[key]
		return !ok || other != value
	})
}

// describe returns the group of a node, with no nodes in it.
func (q Question) describe(node *corev1.Node, relevant relevance) *Group {
	g := &Group{Features: relevant.features(node)}
	for _, t := range node.Spec.Taints {
		if isHard(t) {
			g.taints = append(g.taints, corev1.Taint{Key: t.Key, Value: t.Value, Effect: t.Effect})
		}
	}
	if node.Spec.Unschedulable {
		g.taints = append(g.taints, cordon)
	}
	slices.SortFunc(g.taints, func(a, b corev1.Taint) int { return strings.Compare(a.ToString(), b.ToString()) })
	g.taints = slices.Compact(g.taints)
	for _, t := range g.taints {
		if t == cordon {
			g.Features = append(g.Features, Feature{Long: "cordoned", Short: "cordoned"})
		} else {
			g.Features = append(g.Features, Feature{Long: "taint " + t.ToString(), Short: shorten(t.Key, t.Value)})
		}
	}
	g.taintsAfter = g.taints
	g.getsTaints = len(q.Taints) > 0 && (q.On == nil || q.On.Matches(labels.Set(node.Labels)))
	if g.getsTaints {
		// A taint replaces one of the same key and effect.
		g.taintsAfter = slices.DeleteFunc(slices.Clone(g.taints), func(old corev1.Taint) bool {
			return old != cordon && slices.ContainsFunc(q.Taints, func(t corev1.Taint) bool { return t.MatchTaint(&old) })
		})
		g.taintsAfter = append(g.taintsAfter, q.Taints...)
		g.Features = append(g.Features, Feature{Long: "gets the new taint", Short: "tainted"})
	}
	return g
}

// Sample names g's first nodes.
func (g *Group) Sample() string {
	switch len(g.Nodes) {
	case 1:
		return g.Nodes[0].Name
	case 2:
		return g.Nodes[0].Name + ", " + g.Nodes[1].Name
	}
	return fmt.Sprintf("%s and %d more", g.Nodes[0].Name, len(g.Nodes)-1)
}
