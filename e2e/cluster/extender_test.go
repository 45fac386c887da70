//go:build e2e

package cluster_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

// observedLabel marks the pods that an observer keeps from being bound.
const observedLabel = "observed"

// An observer is a scheduler extender. The scheduler tells it which nodes have passed all filters
// for a pod. It then turns them down, so that each pod is judged against an empty cluster.
type observer struct {
	// passed has those nodes by the pod's name. A pod that no node passes is not there.
	passed sync.Map
}

// startObservedCluster starts a cluster with the given admission plugins, whose scheduler reports to an observer.
func startObservedCluster(t *testing.T, plugins ...string) (*cluster, *observer) {
	t.Helper()
	c, o := startAPIServer(t, plugins...), &observer{}
	server := httptest.NewServer(o)
	t.Cleanup(server.Close)
	c.startScheduler(t, fmt.Sprintf(`
percentageOfNodesToScore: 100
extenders: [{urlPrefix: %q, filterVerb: filter, nodeCacheCapable: true}]`, server.URL))
	return c, o
}

func (o *observer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var args struct {
		Pod       corev1.Pod
		NodeNames []string
	}
	if err := json.NewDecoder(r.Body).Decode(&args); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	reply := struct{ NodeNames []string }{args.NodeNames}
	if _, observed := args.Pod.Labels[observedLabel]; observed {
		o.passed.Store(args.Pod.Name, slices.Sorted(slices.Values(args.NodeNames)))
		reply.NodeNames = []string{}
	}
	_ = json.NewEncoder(w).Encode(reply) // The scheduler would try again.
}

func (o *observer) nodes(pod string) []string {
	stored, _ := o.passed.Load(pod)
	names, _ := stored.([]string)
	return names
}

// addNodes creates the nodes, and waits until the scheduler has seen them all.
func (o *observer) addNodes(t *testing.T, c *cluster, nodes []corev1.Node) {
	t.Helper()
	for _, node := range nodes {
		must(t, c.call(t, http.MethodPost, nodesPath, node, nil))
	}
	tries := 0
	c.await(t, "the scheduler to see the nodes", func() bool {
		if len(o.nodes(fmt.Sprint("canary-", tries))) == len(nodes) {
			return true
		}
		// While the scheduler starts, the last one has had no answer yet.
		if path := collection(podType, "default"); !slices.ContainsFunc(c.listPods(t, path), isUntried) {
			tries++
			canary := newPod(fmt.Sprint("canary-", tries), corev1.PodSpec{
				Tolerations: []corev1.Toleration{{Operator: corev1.TolerationOpExists}},
			})
			canary.Labels = map[string]string{observedLabel: ""}
			must(t, c.call(t, http.MethodPost, path, canary, nil))
		}
		return false
	})
}
