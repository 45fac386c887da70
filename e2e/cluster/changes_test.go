//go:build e2e

package cluster_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestSingleNodeLetsEveryReplicaRun(t *testing.T) {
	c := startCluster(t)
	c.setNodes(t, decodeAll[corev1.Node](t, read(t, example(t, "single-node", "nodes.yaml"))))
	for want, stream := range map[int][]byte{1: read(t, example(t, "single-node", "manifests.yaml")), 3: rewritten(t, "single-node")} {
		for _, w := range workloads(t, stream) {
			template := decode[struct{ Template corev1.PodTemplateSpec }](t, w.Spec).Template
			path := collection(podType, fmt.Sprint(w.Name, want))
			for i := range 3 {
				pod := newPod(fmt.Sprint(w.Name, i), template.Spec)
				pod.Labels = template.Labels
				must(t, c.call(t, http.MethodPost, path, pod, nil))
			}
			c.await(t, "the scheduler's answers", func() bool {
				return !slices.ContainsFunc(c.listPods(t, path+unbound), isUntried)
			})
			if got := 3 - len(c.listPods(t, path+unbound)); got != want {
				t.Errorf("%d replicas of %s are bound, want %d", got, w.Name, want)
			}
		}
	}
}

var randomRules = []string{
	"{preset: single-node}", "{renameTopologyKeys: {old: zone}}", "{renameTopologyKeys: {zone: host}}",
	"{topologySpread: {add: [zone, host]}}", "{topologySpread: {remove: [host]}}",
	"{topologySpread: {requiredToPreferred: {keys: [zone, old]}}}",
	"{topologySpread: {add: [{topologyKey: zone, maxSkew: 2, whenUnsatisfiable: DoNotSchedule, minDomains: 2, matchLabelKeys: [app, v]}]}}",
	"{topologySpread: {add: [{topologyKey: old, maxSkew: 3, whenUnsatisfiable: ScheduleAnyway, labelSelector: {}}]}}",
	"{podAntiAffinity: {requiredToPreferred: {keys: [host], weight: 7}}}",
	"{priorityClassName: {set: low}}", "{priorityClassName: {setIfAbsent: low}}", "{priorityClassName: {remove: true}}",
	"{tolerations: {add: ['dedicated=a:NoExecute'], remove: [example.com/gpu]}}", "{nodeSelector: {set: {new: a}}}",
	"{nodeAffinity: {requiredToPreferred: {keys: ['*']}}}", "{nodeAffinity: {require: [new], prefer: [other]}}",
	"{nodeAffinity: {removePreferred: [other]}}",
}

// spreadPod returns a random pod that also has spread, pod affinity and a priority.
func (g generator) spreadPod(name string, class schedulingv1.PriorityClass) corev1.Pod {
	pod, keys := newPod(name, g.podSpec()), []string{"zone", "host", "old"}
	pod.Labels = map[string]string{"app": "web"}
	selector := func() *metav1.LabelSelector {
		return pick(g, []*metav1.LabelSelector{nil, {}, {MatchLabels: pod.Labels}})
	}
	for _, key := range keys {
		for _, action := range []corev1.UnsatisfiableConstraintAction{corev1.DoNotSchedule, corev1.ScheduleAnyway} {
			c := corev1.TopologySpreadConstraint{
				TopologyKey: key, WhenUnsatisfiable: action, MaxSkew: 1 + g.Int32N(2), LabelSelector: selector(),
			}
			if action == corev1.DoNotSchedule && g.oneIn(2) {
				c.MinDomains = new(int32(3))
			}
			if g.oneIn(2) {
				pod.Spec.TopologySpreadConstraints = append(pod.Spec.TopologySpreadConstraints, c)
			}
		}
	}
	term := func() corev1.PodAffinityTerm {
		return corev1.PodAffinityTerm{TopologyKey: pick(g, keys), LabelSelector: selector()}
	}
	if pod.Spec.Affinity == nil {
		pod.Spec.Affinity = &corev1.Affinity{}
	}
	pod.Spec.Affinity.PodAffinity = &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: some(g, 0, 2, term)}
	pod.Spec.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: some(g, 0, 3, term)}
	if g.oneIn(2) {
		pod.Spec.PriorityClassName, pod.Spec.Priority, pod.Spec.PreemptionPolicy = class.Name, &class.Value, class.PreemptionPolicy
	}
	return pod
}

func TestAPIServerAcceptsTheResultsOfRandomRules(t *testing.T) {
	c, g := startAPIServer(t), generator{rand.New(rand.NewPCG(13, 1)), 3}
	high := schedulingv1.PriorityClass{
		ObjectMeta: metav1.ObjectMeta{Name: "high"}, Value: 10, PreemptionPolicy: new(corev1.PreemptNever),
	}
	for _, class := range []schedulingv1.PriorityClass{high, {ObjectMeta: metav1.ObjectMeta{Name: "low"}, Value: 1}} {
		must(t, c.call(t, http.MethodPost, "/apis/scheduling.k8s.io/v1/priorityclasses", class, nil))
	}
	// The pod goes as text, so that the server sees what podplace wrote.
	create := func(pod []byte) error {
		return c.call(t, http.MethodPost, collection(podType, "default")+dryRun, decode[json.RawMessage](t, pod), nil)
	}
	c.await(t, "the classes", func() bool {
		return create(toJSON(t, newPod("a", corev1.PodSpec{PriorityClassName: "low"}))) == nil
	})
	changed := 0
	for i := range 400 {
		pod := toJSON(t, g.spreadPod(fmt.Sprint("pod-", i), high))
		must(t, create(pod))
		rules := strings.Join(some(g, 1, 4, func() string { return pick(g, randomRules) }), ", ")
		config := tempFile(t, "podplace.yaml", "{apiVersion: podplace.dev/v1alpha1, kind: PodPlacement, metadata: {name: a}, "+
			"spec: {record: true, rules: ["+rules+"]}}")
		r := podplace(t, pod, "rewrite", "-c", config)
		if strings.Contains(r.stderr.String(), "error[rules-conflict]") || string(r.output(t, 0)) == string(pod) {
			continue
		}
		if changed++; create(r.stdout.Bytes()) != nil {
			t.Errorf("after %s:\n%s\n%v", rules, &r.stdout, create(r.stdout.Bytes()))
		}
	}
	if t.Logf("the server accepted %d changed pods", changed); changed < 250 {
		t.Error("too few pods changed")
	}
}
