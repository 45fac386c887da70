package fn_test

import (
	"fmt"
	"log"
	"os"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/fn"
)

func ExampleProcessor() {
	err := framework.Execute(fn.Processor{}, &kio.ByteReadWriter{Writer: os.Stdout, Reader: strings.NewReader(`
apiVersion: config.kubernetes.io/v1
kind: ResourceList
functionConfig: {apiVersion: v1, kind: ConfigMap, data: {node-selector: pool=a}}
items:
- {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app}]}}
`)})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// apiVersion: config.kubernetes.io/v1
	// kind: ResourceList
	// items:
	// - {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app}], nodeSelector: {pool: a}}}
	// functionConfig: {apiVersion: v1, kind: ConfigMap, data: {node-selector: pool=a}}
	// results:
	// - message: checked 1 pod
	//   severity: info
	//   tags:
	//     code: checked
}

func TestAFailureKeepsTheItemsAndReportsItsLocation(t *testing.T) {
	good := yaml.MustParse("{apiVersion: v1, kind: Pod, spec: {containers: [{name: app}]}}")
	bad := yaml.MustParse(`
apiVersion: v1
kind: Pod
metadata:
  generateName: job-
  annotations: {internal.config.kubernetes.io/path: a.yaml, internal.config.kubernetes.io/index: "2"}
spec: {containers: [{name: app}], tolerations: all}
`)
	list := &framework.ResourceList{
		Items:          []*yaml.RNode{good, bad},
		FunctionConfig: yaml.MustParse("{apiVersion: v1, kind: ConfigMap, data: {tolerate: a}}"),
	}
	// A second run adds no second result.
	for range 2 {
		if err := (fn.Processor{}).Process(list); err == nil || list.Items[0] != good || len(list.Results) != 1 {
			t.Fatalf("got %v, %v", err, list.Results)
		}
	}
	r := list.Results[0]
	if r.ResourceRef.Name != "job-" || *r.File != (framework.File{Path: "a.yaml", Index: 2}) ||
		r.Field.Path != "spec.tolerations" || r.Severity != framework.Error || r.Tags["code"] != "invalid-input" {
		t.Errorf("got %v in %v", r, r.File)
	}
}

func TestNoConfigIsAnError(t *testing.T) {
	err := fn.Processor{}.Process(&framework.ResourceList{})
	if !strings.Contains(fmt.Sprint(err), "no rule was given") {
		t.Errorf("got %v", err)
	}
}
