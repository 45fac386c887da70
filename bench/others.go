//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// kustomization replaces any tolerations that a pod has, which is less work than podplace does.
const kustomization = `resources: [input.yaml]
patches:
- target: {kind: Deployment|StatefulSet|DaemonSet}
  patch: |
    - {op: add, path: /spec/template/spec/tolerations, value: [{key: ` + taint + `, operator: Exists}]}
`

const kyvernoPolicy = `apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: tolerate}
spec:
  rules:
  - name: tolerate
    match: {any: [{resources: {kinds: [Deployment, StatefulSet, DaemonSet]}}]}
    preconditions:
      all:
      - key: ` + taint + `
        operator: AnyNotIn
        value: "{{ request.object.spec.template.spec.tolerations[].key || ` + "`[]`" + ` }}"
    mutate:
      patchesJson6902: |
        - {op: add, path: /spec/template/spec/tolerations/-, value: {key: ` + taint + `, operator: Exists}}
`

// others compares with tools that are too slow for the larger inputs.
func (b bench) others() {
	const count = 500
	input := b.save("others/input.yaml", stream(documents(count)))
	folder := filepath.Dir(b.save("others/kustomization.yaml", []byte(kustomization)))
	policy := b.save("policy.yaml", []byte(kyvernoPolicy))
	m := b.compare(
		b.rewrite(input),
		command{input, []string{"yq", yqEdit}},
		command{os.DevNull, []string{"kustomize", "build", folder}},
		command{os.DevNull, []string{"kyverno", "apply", policy, "--resource", input}},
	)
	fmt.Printf("\n| %d small documents | Time | Against podplace | Peak memory |\n|---|---|---|---|\n", count)
	for i, name := range []string{"podplace", "yq", "`kustomize build`, with a JSON patch", "`kyverno apply`"} {
		checkOutput(name, m[i], taint, count*4/5)
		fmt.Printf("| %s | %s | %.1f× | %d MiB |\n",
			name, milliseconds(m[i].time), m[i].time.Seconds()/m[0].time.Seconds(), m[i].peak/mebibyte)
	}
}
