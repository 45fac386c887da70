//go:build e2e

package cluster_test

import (
	"cmp"
	"encoding/json"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// This file finds the pods in the examples without the help of podplace's catalog.

// An object is a resource of any kind.
type object struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              json.RawMessage   `json:"spec"`
	Data              map[string]string `json:"data,omitempty"`
}

func (o object) collection() string {
	return collection(o.TypeMeta, cmp.Or(o.Namespace, metav1.NamespaceDefault))
}

// podSpec returns a built-in workload's pod.
func (o object) podSpec(t *testing.T) corev1.PodSpec {
	t.Helper()
	if o.Kind == "CronJob" {
		return decode[batchv1.CronJobSpec](t, o.Spec).JobTemplate.Spec.Template.Spec
	}
	return decode[struct{ Template corev1.PodTemplateSpec }](t, o.Spec).Template.Spec
}

// workloads returns a stream's built-in workloads, and the Deployments that OLM would make from it.
func workloads(t *testing.T, stream []byte) (found []object) {
	t.Helper()
	for _, o := range decodeAll[object](t, stream) {
		switch {
		case o.APIVersion == "apps/v1" || o.APIVersion == "batch/v1":
			found = append(found, o)
		case o.Kind == "ClusterServiceVersion":
			for _, d := range decode[csvSpec](t, o.Spec).Install.Spec.Deployments {
				found = append(found, object{
					TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"},
					ObjectMeta: metav1.ObjectMeta{Name: d.Name, Namespace: o.Namespace},
					Spec:       d.Spec,
				})
			}
		}
	}
	return found
}

type csvSpec struct {
	Install struct {
		Spec struct {
			Deployments []struct {
				Name string
				Spec json.RawMessage
			}
		}
	}
}

type ingressControllerSpec struct {
	NodePlacement struct {
		NodeSelector metav1.LabelSelector
		Tolerations  []corev1.Toleration
	}
}

// podsIn returns the pods of a stream's workloads. It simulates OpenShift's
// ingress, registry and monitoring operators, which copy these fields to their pods.
func podsIn(t *testing.T, stream []byte) specs {
	t.Helper()
	pods := specs{}
	for _, o := range workloads(t, stream) {
		pods[o.Name] = o.podSpec(t)
	}
	for _, o := range decodeAll[object](t, stream) {
		switch {
		case o.Kind == "IngressController":
			p := decode[ingressControllerSpec](t, o.Spec).NodePlacement
			pods["router"] = corev1.PodSpec{NodeSelector: p.NodeSelector.MatchLabels, Tolerations: p.Tolerations}
		case o.APIVersion == "imageregistry.operator.openshift.io/v1":
			pods["registry"] = decode[corev1.PodSpec](t, o.Spec)
		case o.Name == "cluster-monitoring-config":
			parts := decode[specs](t, []byte(o.Data["config.yaml"]))
			pods["prometheus"], pods["thanos"] = parts["prometheusK8s"], parts["thanosQuerier"]
		}
	}
	return pods
}
