//go:build e2e

package cluster_test

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
)

func TestExamplesMoveTheirPods(t *testing.T) {
	var (
		pending = []string{}
		shop    = []string{"shop-0", "shop-1"}
		all     = []string{"batch-0", "control-0", "shop-0", "shop-1"}
		worker  = []string{"worker-0"}
		infra   = []string{"infra-0", "infra-1", "infra-2"}
	)
	c := startCluster(t)
	for _, test := range []struct {
		example       string
		before, after allowed
	}{
		{
			example: "hypershift",
			before:  allowed{"controller": pending},
			after:   allowed{"controller": {"gpu-0", "worker-0", "worker-1"}},
		},
		{
			example: "all-nodes-tainted",
			before:  allowed{"web": pending, "db": pending, "migrate": pending, "backup": pending, "logs": all},
			after:   allowed{"web": shop, "db": shop, "migrate": shop, "backup": shop, "logs": all},
		},
		{
			example: "openshift-infra",
			before: allowed{
				"router": worker, "registry": worker, "prometheus": worker, "thanos": worker, "dashboards": worker,
				"logs": worker,
			},
			after: allowed{
				"router": infra, "registry": infra, "prometheus": infra, "thanos": infra, "dashboards": infra,
				"logs": {"infra-0", "infra-1", "infra-2", "worker-0"},
			},
		},
	} {
		t.Run(test.example, func(t *testing.T) {
			check := func(when string, want allowed, stream []byte) {
				if diff := cmp.Diff(want, c.schedule(t, podsIn(t, stream))); diff != "" {
					t.Errorf("the pods' nodes %s the rewrite (-want +got):\n%s", when, diff)
				}
			}
			c.setNodes(t, decodeAll[corev1.Node](t, read(t, example(t, test.example, "nodes.yaml"))))
			check("before", test.before, read(t, example(t, test.example, "manifests.yaml")))
			check("after", test.after, rewritten(t, test.example))
		})
	}
}

func TestAPIServerAcceptsTheExamples(t *testing.T) {
	// Use the chart's recorded output, since rendering it needs Helm.
	streams := map[string][]byte{"helm": read(t, example(t, "helm", "expected.yaml"))}
	inputs, err := filepath.Glob(example(t, "*", "manifests.yaml"))
	must(t, err)
	for _, input := range inputs {
		name := filepath.Base(filepath.Dir(input))
		streams[name] = rewritten(t, name)
	}

	c := startAPIServer(t)
	accepted := map[string]int{}
	for name, stream := range streams {
		for _, w := range workloads(t, stream) {
			if err := c.call(t, http.MethodPost, w.collection()+dryRun, w, nil); err != nil {
				t.Errorf("%s %s of %s: %v", w.Kind, w.Name, name, err)
			} else {
				accepted[w.Kind]++
			}
		}
	}
	t.Logf("accepted from %d examples: %v", len(streams), accepted)
	for _, kind := range []string{"Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob"} {
		if accepted[kind] == 0 {
			t.Errorf("no %s was accepted", kind)
		}
	}
}
