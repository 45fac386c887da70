//go:build e2e

package cluster_test

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"podplace.dev/podplace/internal/testenv"
)

// A liveWorkload is a workload as the API server stores it. Its generation counts the changes to its spec.
type liveWorkload struct {
	Generation int64
	Pod        corev1.PodSpec
}

func TestLiveDCMPipeline(t *testing.T) {
	c := startAPIServer(t)
	objects := workloads(t, read(t, example(t, "dcm-toleration", "manifests.yaml")))
	for _, o := range objects {
		must(t, c.call(t, http.MethodPost, o.collection(), o, nil))
	}
	snapshot := func() map[string]liveWorkload {
		state := map[string]liveWorkload{}
		for _, o := range objects {
			var live object
			must(t, c.call(t, http.MethodGet, o.collection()+"/"+o.Name, nil, &live))
			state[o.Name] = liveWorkload{live.Generation, live.podSpec(t)}
		}
		return state
	}

	// Multus tolerates everything and the training runs in another namespace, so only these may change.
	changed := []string{"canary", "router"}
	dcm := corev1.Toleration{
		Key: "amd-dcm", Operator: corev1.TolerationOpEqual, Value: "up", Effect: corev1.TaintEffectNoExecute,
	}
	added, cleaned := snapshot(), snapshot()
	for _, name := range changed {
		original := cleaned[name]
		tolerant := original.Pod.DeepCopy()
		tolerant.Tolerations = append(tolerant.Tolerations, dcm)
		added[name] = liveWorkload{original.Generation + 1, *tolerant}
		cleaned[name] = liveWorkload{original.Generation + 2, original.Pod}
	}

	for _, step := range []struct {
		example string
		want    map[string]liveWorkload
	}{
		{"dcm-toleration", added},
		{"dcm-toleration-cleanup", cleaned},
	} {
		r := c.runPipeline(t, step.example)
		replaced := regexp.MustCompile(`(?m) replaced$`).FindAll(r.output(t, 0), -1)
		if len(replaced) != len(changed) || r.stderr.Len() > 0 {
			t.Errorf("%s should replace %v and print nothing else, but printed:\n%s%s",
				step.example, changed, &r.stdout, &r.stderr)
		}
		if again := c.runPipeline(t, step.example).output(t, 0); len(again) > 0 {
			t.Errorf("a second run of %s should replace nothing, but printed:\n%s", step.example, again)
		}
		if diff := cmp.Diff(step.want, snapshot()); diff != "" {
			t.Fatalf("the workloads after %s (-want +got):\n%s", step.example, diff)
		}
	}
}

var pipeline = regexp.MustCompile("(?s)```sh\n(kubectl get .*?)```")

// runPipeline runs the kubectl pipeline in an example's README against the cluster.
func (c *cluster) runPipeline(t *testing.T, name string) *result {
	t.Helper()
	match := pipeline.FindSubmatch(read(t, example(t, name, "README.md")))
	if match == nil {
		t.Fatalf("the README of %s has no pipeline", name)
	}
	// The function and the minimal environment keep kubectl away from the user's clusters.
	const prelude = `kubectl() { "$KUBECTL" --kubeconfig "$KUBECONFIG" "$@"; }` + "\n"
	cmd := exec.CommandContext(t.Context(), testenv.Tool(t, "bash"), "-o", "pipefail", "-c", prelude+string(match[1]))
	cmd.Env = []string{
		"KUBECTL=" + testenv.Tool(t, "kubectl"), "KUBECONFIG=" + c.kubeconfig, "HOME=" + t.TempDir(),
		"PATH=" + filepath.Dir(testenv.Binary(t)) + string(os.PathListSeparator) + os.Getenv("PATH"),
	}
	return run(t, cmd)
}
