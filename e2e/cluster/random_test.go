//go:build e2e

package cluster_test

import (
	"fmt"
	"math/rand/v2"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// There are few keys and values, so that pods and nodes often match.
var (
	labelKeys   = []string{"pool", "example.com/cores", "node-role.kubernetes.io/infra"}
	labelValues = []string{"", "a", "2", "10"}
	bounds      = []string{"1", "2", "9", "10", "11"}
	// Kubernetes itself treats the last two specially.
	taintKeys   = []string{"dedicated", "example.com/gpu", corev1.TaintNodeNotReady, corev1.TaintNodeUnschedulable}
	taintValues = []string{"", "a"}
	effects     = []corev1.TaintEffect{
		corev1.TaintEffectNoSchedule, corev1.TaintEffectNoExecute, corev1.TaintEffectPreferNoSchedule,
	}
	operators = []corev1.NodeSelectorOperator{
		corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn, corev1.NodeSelectorOpExists,
		corev1.NodeSelectorOpDoesNotExist, corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt,
	}
)

// A generator makes random nodes and pods that the API server accepts.
type generator struct {
	*rand.Rand
	nodeCount int
}

func pick[T any](g generator, choices []T) T { return choices[g.IntN(len(choices))] }

// some returns a random number of results of next, from minCount to maxCount.
func some[T any](g generator, minCount, maxCount int, next func() T) []T {
	var values []T
	for range minCount + g.IntN(maxCount-minCount+1) {
		values = append(values, next())
	}
	return values
}

func (g generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func nodeName(i int) string { return fmt.Sprintf("node-%02d", i) }

// nodes returns sets of three nodes that differ in one thing at most, to test how fit groups nodes.
func (g generator) nodes() []corev1.Node {
	nodes := make([]corev1.Node, g.nodeCount)
	for i := range nodes {
		if i%3 == 0 {
			nodes[i] = g.node()
		} else {
			nodes[i] = g.variant(nodes[i-i%3])
		}
		nodes[i].Name = nodeName(i)
	}
	return nodes
}

func (g generator) node() corev1.Node {
	node := corev1.Node{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Node"}}
	node.Labels = map[string]string{}
	for _, key := range labelKeys {
		if !g.oneIn(4) {
			node.Labels[key] = pick(g, labelValues)
		}
	}
	node.Spec.Taints, node.Spec.Unschedulable = g.taints(), g.oneIn(6)
	return node
}

func (g generator) variant(original corev1.Node) corev1.Node {
	node := *original.DeepCopy()
	switch g.IntN(6) {
	case 0, 1:
		node.Labels[pick(g, labelKeys)] = pick(g, labelValues)
	case 2:
		delete(node.Labels, pick(g, labelKeys))
	case 3:
		node.Spec.Taints = g.taints()
	case 4:
		node.Spec.Unschedulable = !node.Spec.Unschedulable
	}
	return node
}

func (g generator) taints() []corev1.Taint {
	var taints []corev1.Taint
	for _, key := range taintKeys {
		if g.oneIn(4) {
			taints = append(taints, corev1.Taint{Key: key, Value: pick(g, taintValues), Effect: pick(g, effects)})
		}
	}
	return taints
}

func (g generator) podSpec() corev1.PodSpec {
	spec := corev1.PodSpec{Tolerations: some(g, 0, 6, g.toleration)}
	if g.oneIn(6) {
		spec.NodeSelector = map[string]string{pick(g, labelKeys): pick(g, labelValues)}
	}
	affinity := &corev1.NodeAffinity{}
	if !g.oneIn(4) {
		affinity.RequiredDuringSchedulingIgnoredDuringExecution = &corev1.NodeSelector{
			NodeSelectorTerms: some(g, 1, 3, g.term),
		}
	}
	if g.oneIn(4) {
		affinity.PreferredDuringSchedulingIgnoredDuringExecution = []corev1.PreferredSchedulingTerm{
			{Weight: 100, Preference: g.term()},
		}
	}
	spec.Affinity = &corev1.Affinity{NodeAffinity: affinity}
	return spec
}

func (g generator) toleration() corev1.Toleration {
	t := corev1.Toleration{Key: pick(g, taintKeys), Operator: corev1.TolerationOpExists}
	switch g.IntN(6) {
	case 0:
		t.Key = ""
	case 1:
		t.Operator, t.Value = corev1.TolerationOpEqual, pick(g, taintValues)
	case 2:
		t.Operator, t.Value = "", pick(g, taintValues)
	}
	if g.oneIn(2) {
		t.Effect = pick(g, effects)
	}
	if t.Effect == corev1.TaintEffectNoExecute && g.oneIn(2) {
		t.TolerationSeconds = new(g.Int64N(2))
	}
	return t
}

func (g generator) term() (term corev1.NodeSelectorTerm) {
	if g.oneIn(6) {
		return term
	}
	if g.oneIn(4) {
		term.MatchFields = some(g, 1, 2, g.nameRequirement)
	}
	if term.MatchFields == nil || g.oneIn(2) {
		term.MatchExpressions = some(g, 1, 2, g.requirement)
	}
	return term
}

func (g generator) nameRequirement() corev1.NodeSelectorRequirement {
	return corev1.NodeSelectorRequirement{
		Key: metav1.ObjectNameField, Operator: pick(g, operators[:2]), Values: []string{nodeName(g.IntN(g.nodeCount))},
	}
}

func (g generator) requirement() corev1.NodeSelectorRequirement {
	r := corev1.NodeSelectorRequirement{Key: pick(g, labelKeys), Operator: pick(g, operators)}
	switch r.Operator {
	case corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn:
		r.Values = some(g, 1, 3, func() string { return pick(g, labelValues) })
	case corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt:
		r.Values = []string{pick(g, bounds)}
	}
	return r
}
