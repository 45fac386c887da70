//go:build e2e

package cluster_test

import (
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// gpu is also among the taintKeys, so that ExtendedResourceToleration matters.
const gpu corev1.ResourceName = "example.com/gpu"

const zoneKey, rackKey = corev1.LabelTopologyZone, "example.com/rack"

func (g generator) quantity(choices ...string) resource.Quantity {
	return resource.MustParse(pick(g, choices))
}

// sizedNodes returns nodes with sizes at and around what pods request, and with topology labels.
func (g generator) sizedNodes() []corev1.Node {
	nodes := g.nodes()
	for i := range nodes {
		node := &nodes[i]
		node.Labels[corev1.LabelHostname] = node.Name
		for _, key := range []string{zoneKey, rackKey} {
			if !g.oneIn(10) {
				node.Labels[key] = pick(g, []string{"a", "a", "b", "c"})
			}
		}
		node.Status.Allocatable = corev1.ResourceList{
			corev1.ResourcePods:   resource.MustParse("10000"),
			corev1.ResourceCPU:    g.quantity("1", "1999m", "2", "3", "4", "4250m", "12", "16"),
			corev1.ResourceMemory: g.quantity("2G", "2Gi", "3Gi", "4194303Ki", "4Gi", "12Gi", "16Gi"),
		}
		for _, name := range []corev1.ResourceName{gpu, corev1.ResourceEphemeralStorage} {
			if !g.oneIn(4) {
				node.Status.Allocatable[name] = g.quantity("0", "1", "2", "4")
			}
		}
		if g.oneIn(12) {
			node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: corev1.TaintNodeMemoryPressure, Effect: effects[0]})
		}
		// A controller, which does not run here, gives each cordoned node this taint.
		cordon := corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}
		if node.Spec.Unschedulable {
			node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.MatchTaint(&cordon) })
			node.Spec.Taints = append(node.Spec.Taints, cordon)
		}
	}
	return nodes
}

func (g generator) namespace(i int) corev1.Namespace {
	asJSON := func(list []corev1.Toleration) string {
		text, _ := json.Marshal(list)
		return string(text)
	}
	// The plugin adds a toleration of memory pressure in every namespace, but fit knows of it only by an annotation.
	annotations := map[string]string{
		"scheduler.alpha.kubernetes.io/defaultTolerations": asJSON(some(g, 0, 2, g.toleration)),
	}
	if i%3 == 1 {
		annotations["scheduler.alpha.kubernetes.io/node-selector"] = pick(g, labelKeys) + "=" + pick(g, labelValues)
	}
	if i%4 == 2 {
		list := some(g, 2, 8, g.toleration)
		for _, key := range append([]string{corev1.TaintNodeUnreachable, corev1.TaintNodeMemoryPressure}, taintKeys...) {
			if !g.oneIn(6) {
				list = append(list, corev1.Toleration{Key: key, Operator: corev1.TolerationOpExists})
			}
		}
		annotations["scheduler.alpha.kubernetes.io/tolerationsWhitelist"] = asJSON(list)
	}
	return corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("team-", i), Annotations: annotations}}
}

func (g generator) runtimeClass(i int) nodev1.RuntimeClass {
	class := nodev1.RuntimeClass{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("class-", i)}, Handler: "handler"}
	class.Scheduling = &nodev1.Scheduling{Tolerations: some(g, 0, 1, g.toleration)}
	if i%2 == 0 {
		class.Scheduling.NodeSelector = map[string]string{pick(g, labelKeys): pick(g, labelValues)}
	}
	if i%3 != 0 {
		class.Overhead = &nodev1.Overhead{PodFixed: corev1.ResourceList{corev1.ResourceCPU: g.quantity("250m", "1")}}
	}
	return class
}

// demandingSpec returns a pod with requests, which may have one of the classes.
func (g generator) demandingSpec(classes []nodev1.RuntimeClass) corev1.PodSpec {
	spec := g.podSpec()
	spec.Containers, spec.InitContainers = some(g, 1, 2, g.container), some(g, 0, 3, g.container)
	for i := range spec.Containers {
		spec.Containers[i].Name = fmt.Sprint("main-", i)
	}
	for i := range spec.InitContainers {
		if spec.InitContainers[i].Name = fmt.Sprint("init-", i); g.oneIn(2) {
			spec.InitContainers[i].RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		}
	}
	if g.oneIn(8) {
		// These are at least what the containers have together.
		own := corev1.ResourceList{corev1.ResourceCPU: g.quantity("12", "13"), corev1.ResourceMemory: g.quantity("12Gi")}
		spec.Resources = pick(g, []*corev1.ResourceRequirements{{Requests: own}, {Limits: own}})
	}
	if g.oneIn(3) {
		spec.RuntimeClassName = new(pick(g, classes).Name)
	}
	if g.oneIn(30) {
		spec.Overhead = corev1.ResourceList{corev1.ResourceCPU: g.quantity("250m", "1")}
	}
	if g.oneIn(8) {
		spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{g.constraint(zoneKey, "none")}
	}
	return spec
}

func (g generator) container() corev1.Container {
	r := corev1.ResourceRequirements{Requests: corev1.ResourceList{}, Limits: corev1.ResourceList{}}
	for _, choice := range []struct {
		name               corev1.ResourceName
		small, large, most string
	}{
		{corev1.ResourceCPU, "250m", "1", "2"},
		{corev1.ResourceMemory, "1G", "1Gi", "2Gi"},
		{corev1.ResourceEphemeralStorage, "0", "0", "1"},
	} {
		if g.oneIn(4) {
			r.Requests[choice.name] = g.quantity("0", choice.small, choice.large)
		}
		if g.oneIn(5) {
			r.Limits[choice.name] = g.quantity(choice.large, choice.most)
		}
	}
	if g.oneIn(8) {
		r.Limits[gpu] = g.quantity("0", "1", "2")
	}
	return corev1.Container{Image: "example.com/main", Resources: r}
}
