//go:build e2e

package cluster_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var seed = flag.Uint64("seed", 4, "the seed of the random pods and nodes")

func TestFitAgreesWithTheScheduler(t *testing.T) {
	const podCount, nodeCount = 80, 24
	g := generator{rand.New(rand.NewPCG(*seed, 0)), nodeCount}
	nodes, pods := g.nodes(), specs{}
	for i := range podCount {
		pods[fmt.Sprintf("pod-%02d", i)] = g.podSpec()
	}
	checkVariety(t, nodes, pods)

	c := startCluster(t)
	c.setNodes(t, nodes)
	scheduled := c.schedule(t, pods)

	nodeFile := tempFile(t, "nodes.json", toJSON(t, corev1.NodeList{TypeMeta: listType, Items: nodes}))
	together := fit(t, nodeFile, pods)
	var bound, pending int
	for name, spec := range pods {
		// fit groups the nodes that its input cannot tell apart, so a pod alone gets larger groups.
		alone := fit(t, nodeFile, specs{name: spec})
		for _, node := range nodes {
			on := func(a allowed) bool { return slices.Contains(a[name], node.Name) }
			if on(together) != on(scheduled) || on(alone) != on(scheduled) {
				t.Errorf("%s on %s: the scheduler says %t, fit says %t, and for the pod alone %t\n"+
					"pod: %s\nnode: %s %s", name, node.Name, on(scheduled), on(together), on(alone),
					toJSON(t, spec), toJSON(t, node.Labels), toJSON(t, node.Spec))
			}
			if on(scheduled) {
				bound++
			} else {
				pending++
			}
		}
	}
	t.Logf("seed %d: %d pairs, %d bound and %d Pending", *seed, bound+pending, bound, pending)
	if min(bound, pending) < podCount*nodeCount/5 {
		t.Error("each outcome should be at least a fifth of the pairs")
	}
}

var listType = metav1.TypeMeta{APIVersion: "v1", Kind: "List"}

// fit returns the nodes that podplace fit reports for each pod.
func fit(t *testing.T, nodeFile string, pods specs) allowed {
	t.Helper()
	list := corev1.PodList{TypeMeta: listType}
	for name, spec := range pods {
		list.Items = append(list.Items, newPod(name, spec))
	}
	type report struct {
		Pods []struct {
			Name, Verdict string
			Nodes         []string
		}
	}
	answer := podplace(t, toJSON(t, list), "fit", "--nodes", nodeFile, "-o", "json")
	result, wantCode := allowed{}, 0
	for _, pod := range decode[report](t, answer.output(t, 1)).Pods {
		result[pod.Name] = pod.Nodes
		wantVerdict := "fits"
		if len(pod.Nodes) == 0 {
			wantVerdict, wantCode = "no-node", 1
		}
		if pod.Verdict != wantVerdict {
			t.Errorf("%s has the nodes %v and the verdict %s", pod.Name, pod.Nodes, pod.Verdict)
		}
	}
	if len(result) != len(pods) || answer.code != wantCode {
		t.Fatalf("fit checked %d pods and exited with %d, want %d and %d",
			len(result), answer.code, len(pods), wantCode)
	}
	return result
}

// checkVariety fails if the random cases lack something that the test is meant to cover.
func checkVariety(t *testing.T, nodes []corev1.Node, pods specs) {
	t.Helper()
	has := func(sample any, pattern string) {
		if !regexp.MustCompile(pattern).Match(toJSON(t, sample)) {
			t.Errorf("with seed %d, nothing matches %s", *seed, pattern)
		}
	}
	has(nodes, `"unschedulable":true`)
	for _, effect := range effects {
		has(nodes, `"effect":"`+string(effect)+`"`)
	}
	var required []*corev1.NodeSelector
	for _, spec := range pods {
		required = append(required, spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution)
	}
	for _, operator := range operators {
		has(required, `"matchExpressions":\[\{"key":"[^"]*","operator":"`+string(operator)+`"`)
	}
	has(required, `"matchFields"`)
	has(required, `"nodeSelectorTerms":\[\{\}\]`)
	has(required, `"nodeSelectorTerms":\[\{\},`)
	has(pods, `\{"operator":"Exists"\}`)
	has(pods, `\{"operator":"Exists","effect"`)
}
