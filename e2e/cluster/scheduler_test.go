//go:build e2e

package cluster_test

import (
	"crypto/rand"
	"net/http"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// To ask the scheduler about one pod and one node, we give each node an extended
// resource of its own, and create a probe: a copy of the pod that needs that
// resource. The pod's placement reaches the scheduler as it is.

// probeLabel holds the name of the pod that a probe is a copy of.
const probeLabel = "probe-of"

var podType = metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}

// specs holds pods by name.
type specs map[string]corev1.PodSpec

// allowed holds, for each pod's name, the sorted names of the nodes that it can run on.
type allowed map[string][]string

// newPod returns a valid pod with the given spec, and a container in place of the spec's.
func newPod(name string, spec corev1.PodSpec) corev1.Pod {
	spec.Containers = []corev1.Container{{Name: "main", Image: "example.com/main"}}
	return corev1.Pod{TypeMeta: podType, ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec}
}

func resourceOf(node corev1.Node) corev1.ResourceName {
	return corev1.ResourceName("example.com/" + node.Name)
}

// schedule returns which of the cluster's nodes the scheduler binds each pod to.
func (c *cluster) schedule(t *testing.T, pods specs) allowed {
	t.Helper()
	path := c.createProbes(t, pods)
	c.await(t, "the scheduler's answers", func() bool {
		return !slices.ContainsFunc(c.listPods(t, path+unbound), isUntried)
	})
	result := allowed{}
	for name := range pods {
		result[name] = []string{}
	}
	for _, probe := range c.listPods(t, path) {
		if name := probe.Labels[probeLabel]; probe.Spec.NodeName != "" {
			result[name] = append(result[name], probe.Spec.NodeName)
			slices.Sort(result[name])
		}
	}
	return result
}

// unbound narrows a list of pods to those that have no node.
const unbound = "?fieldSelector=spec.nodeName%3D"

func isUntried(pod corev1.Pod) bool {
	return !slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodScheduled && c.Reason == corev1.PodReasonUnschedulable
	})
}

// setNodes replaces the cluster's nodes.
func (c *cluster) setNodes(t *testing.T, nodes []corev1.Node) {
	t.Helper()
	must(t, c.call(t, http.MethodDelete, nodesPath, nil, nil))
	c.nodes = nodes
	plenty := resource.MustParse("10000")
	for _, node := range nodes {
		node.Status.Allocatable = corev1.ResourceList{corev1.ResourcePods: plenty, resourceOf(node): plenty}
		must(t, c.call(t, http.MethodPost, nodesPath, node, nil))
	}
	// A probe would also be unschedulable if the scheduler had not yet seen its node.
	tolerateAll := []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	path := c.createProbes(t, specs{"anywhere": {Tolerations: tolerateAll}})
	c.await(t, "the scheduler to see the nodes", func() bool { return len(c.listPods(t, path+unbound)) == 0 })
}

// createProbes creates a probe for each pod and node in a new namespace, and returns the path that lists them.
func (c *cluster) createProbes(t *testing.T, pods specs) string {
	t.Helper()
	path := collection(podType, strings.ToLower(rand.Text()))
	for name, spec := range pods {
		for _, node := range c.nodes {
			probe := newPod(strings.ToLower(name)+"-on-"+node.Name, spec)
			probe.Labels = map[string]string{probeLabel: name}
			probe.Spec.Containers[0].Resources.Limits = corev1.ResourceList{resourceOf(node): resource.MustParse("1")}
			must(t, c.call(t, http.MethodPost, path, probe, nil))
		}
	}
	return path
}

func (c *cluster) listPods(t *testing.T, path string) []corev1.Pod {
	t.Helper()
	var list corev1.PodList
	must(t, c.call(t, http.MethodGet, path, nil, &list))
	return list.Items
}
