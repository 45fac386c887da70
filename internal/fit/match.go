package fit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"podplace.dev/podplace/internal/placement"
)

// comparisonTolerations is the feature gate for the operators Lt and Gt, which is off by default.
const comparisonTolerations = false

// cordon is the taint that the scheduler sees on an unschedulable node.
var cordon = corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}

// matcher judges one pod with one placement.
type matcher struct {
	wants    placement.Placement
	required nodeaffinity.RequiredNodeAffinity
	// bound pods skip the scheduler, and the kubelet turns them away only for NoExecute taints.
	bound bool
}

func (c cluster) matcher(p *Pod, own placement.Placement) matcher {
	m := matcher{wants: own.And(p.Always), bound: p.NodeName != "" && !p.Traits.PerNode}
	if len(c.question.Nodes) == 0 {
		m.wants.NodeSelector, m.wants.Required = nil, nil
	}
	if p.Traits.PerNode {
		m.wants.Tolerations = withDaemonTolerations(m.wants.Tolerations, p.HostNetwork)
	} else {
		m.wants.Tolerations = withDefaultTolerations(m.wants.Tolerations)
	}
	affinity := &corev1.Affinity{NodeAffinity: m.wants.Affinity()}
	m.required = nodeaffinity.NewRequiredNodeAffinity(m.wants.NodeSelector, affinity)
	return m
}

// unhealthyNodeTaints are the taints that Kubernetes gives every pod a toleration of.
var unhealthyNodeTaints = []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable}

func exists(key string, effect corev1.TaintEffect) corev1.Toleration {
	return corev1.Toleration{Key: key, Operator: corev1.TolerationOpExists, Effect: effect}
}

// withDefaultTolerations returns own with the tolerations that the API server adds.
func withDefaultTolerations(own []corev1.Toleration) []corev1.Toleration {
	list := slices.Clone(own)
	for _, key := range unhealthyNodeTaints {
		t := exists(key, corev1.TaintEffectNoExecute)
		t.TolerationSeconds = new(int64(300))
		// It leaves a pod that has any toleration of the key, whatever its value.
		if !slices.ContainsFunc(own, func(e corev1.Toleration) bool {
			return (e.Key == key || e.Key == "") && (e.Effect == t.Effect || e.Effect == "")
		}) {
			list = append(list, t)
		}
	}
	return list
}

// withDaemonTolerations returns own with the tolerations that the DaemonSet controller adds.
func withDaemonTolerations(own []corev1.Toleration, hostNetwork bool) []corev1.Toleration {
	list := slices.Clone(own)
	for _, key := range unhealthyNodeTaints {
		t := exists(key, corev1.TaintEffectNoExecute)
		// It overwrites a toleration that differs from its own only in time.
		for i := range list {
			if list[i].MatchToleration(&t) {
				list[i] = t
			}
		}
		list = append(list, t)
	}
	for _, key := range []string{
		corev1.TaintNodeDiskPressure, corev1.TaintNodeMemoryPressure, corev1.TaintNodePIDPressure, corev1.TaintNodeUnschedulable,
	} {
		list = append(list, exists(key, corev1.TaintEffectNoSchedule))
	}
	if hostNetwork {
		list = append(list, exists(corev1.TaintNodeNetworkUnavailable, corev1.TaintEffectNoSchedule))
	}
	return list
}

func isHard(t corev1.Taint) bool {
	return t.Effect == corev1.TaintEffectNoSchedule || t.Effect == corev1.TaintEffectNoExecute
}

func tolerates(tolerations []corev1.Toleration, t corev1.Taint) bool {
	return scheduling.TolerationsTolerateTaint(logr.Discard(), tolerations, &t, comparisonTolerations)
}

func (m matcher) repels(t corev1.Taint) bool {
	return isHard(t) && (!m.bound || t.Effect == corev1.TaintEffectNoExecute) && !tolerates(m.wants.Tolerations, t)
}

func (m matcher) fits(node *corev1.Node, taints []corev1.Taint) bool {
	return matches(m.required, node) && !slices.ContainsFunc(taints, m.repels)
}

// matches takes a term that does not parse as one that does not match, as the scheduler does.
func matches(required nodeaffinity.RequiredNodeAffinity, node *corev1.Node) bool {
	ok, _ := required.Match(node)
	return ok
}

// obstacle says what keeps the pod off a node. Taints matter only where its labels would do.
func (m matcher) obstacle(node *corev1.Node, taints []corev1.Taint) string {
	var missing, repelling []string
	for _, key := range slices.Sorted(maps.Keys(m.wants.NodeSelector)) {
		if value, ok := node.Labels[key]; !ok || value != m.wants.NodeSelector[key] {
			missing = append(missing, key+"="+m.wants.NodeSelector[key])
		}
	}
	for _, t := range taints {
		if t == cordon && m.repels(t) {
			repelling = append(repelling, "the cordon")
		} else if m.repels(t) {
			repelling = append(repelling, t.ToString())
		}
	}
	switch {
	case missing != nil:
		return "needs the label " + strings.Join(missing, " and ")
	case !matches(m.required, node):
		return "requires " + placement.FormatTerms(m.wants.Required)
	}
	return "does not tolerate " + strings.Join(repelling, " or ")
}

// eviction says what new taints do to a running pod, if anything.
func (m matcher) eviction(taints []corev1.Taint) string {
	var soonest *int64
	for _, t := range taints {
		if t.Effect != corev1.TaintEffectNoExecute {
			continue
		}
		// The first toleration that matches sets the time.
		i := slices.IndexFunc(m.wants.Tolerations, func(e corev1.Toleration) bool {
			return tolerates([]corev1.Toleration{e}, t)
		})
		if i < 0 {
			return "evicted"
		}
		seconds := m.wants.Tolerations[i].TolerationSeconds
		if seconds != nil && (soonest == nil || *seconds < *soonest) {
			soonest = seconds
		}
	}
	if soonest == nil {
		return ""
	}
	return fmt.Sprintf("evicted after %d s", max(*soonest, 0))
}
