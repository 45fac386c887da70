//go:build e2e

package cluster_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podplace.dev/podplace/internal/testenv"
)

const (
	crdsPath = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
	// groupSuffix turns an API group into one that podplace knows nothing about.
	groupSuffix = ".example.com"

	toleratedKey, selectedKey, requiredKey = "example.com/tolerated", "example.com/selected", "example.com/required"
)

type customResource = *unstructured.Unstructured

func TestAPIServerAcceptsInferredEdits(t *testing.T) {
	var (
		crds      []crd
		resources []customResource
	)
	for _, d := range publicCRDs(t) {
		d.Metadata.Name += groupSuffix
		d.Spec.Group += groupSuffix
		if generated := d.generate(t); len(generated) > 0 {
			crds, resources = append(crds, d), append(resources, generated...)
		}
	}
	samples := publishedSamples(t)

	c := startAPIServer(t)
	collections := c.install(t, crds)
	create := func(r customResource) error {
		return c.call(t, http.MethodPost, collections[typeOf(r)]+dryRun, r, nil)
	}
	isInvalid := func(r customResource) bool { return collections[typeOf(r)] == "" || create(r) != nil }
	resources, samples = slices.DeleteFunc(resources, isInvalid), slices.DeleteFunc(samples, isInvalid)
	atLeast(t, 115, len(crds), "CRDs installed")
	atLeast(t, 420, len(resources), "generated resources accepted before the edit")
	atLeast(t, 165, len(samples), "published resources accepted before the edit")

	input := toStream(t, append(resources, samples...))
	if changed := inferEdits(t, input); len(changed) > 0 {
		t.Fatalf("%v was edited without its CRD, so the catalog is not set aside", typeOf(changed[0]))
	}
	var (
		accepted, refused int
		versions          = map[metav1.TypeMeta]bool{}
		written           []byte
	)
	for _, r := range inferEdits(t, append(toStream(t, crds), input...)) {
		if err := create(r); err != nil {
			t.Errorf("%v after the edit: %v\n%s", typeOf(r), err, toJSON(t, r))
			continue
		}
		accepted++
		versions[typeOf(r)] = true
		written = append(written, toJSON(t, r)...)

		// As a control, the server must refuse a toleration at a path that the schema lacks.
		misplaced := decode[any](t, []byte("[{operator: Exists}]"))
		must(t, unstructured.SetNestedField(r.Object, misplaced, "spec", "nowhere", "tolerations"))
		if err := create(r); err != nil && strings.Contains(err.Error(), `unknown field \"spec.nowhere\"`) {
			refused++
		}
	}
	atLeast(t, 430, accepted, "resources changed and accepted")
	atLeast(t, 115, len(versions), "CRD versions among them")
	for _, key := range []string{toleratedKey, selectedKey, requiredKey} {
		atLeast(t, 400, bytes.Count(written, []byte(key)), "accepted writes of "+key)
	}
	atLeast(t, accepted, refused, "resources refused with a misplaced toleration")
}

// atLeast logs a count, and fails if it is below its floor.
func atLeast(t *testing.T, floor, count int, what string) {
	t.Helper()
	t.Logf("%d %s", count, what)
	if count < floor {
		t.Errorf("want at least %d %s", floor, what)
	}
}

// inferEdits returns the resources that podplace changes.
func inferEdits(t *testing.T, stream []byte) []customResource {
	t.Helper()
	r := podplace(t, stream, "rewrite", "--infer", "--changed-only", "--tolerate", toleratedKey+"=yes:NoSchedule",
		"--node-selector", selectedKey+"=true", "--require", requiredKey+" in (a,b)")
	return decodeAll[customResource](t, r.output(t, 0))
}

// install creates CRDs, and returns the path at which each of their versions is served.
func (c *cluster) install(t *testing.T, crds []crd) map[metav1.TypeMeta]string {
	t.Helper()
	collections := map[metav1.TypeMeta]string{}
	for _, d := range crds {
		must(t, c.call(t, http.MethodPost, crdsPath, d, nil))
		for _, v := range d.Spec.Versions {
			collections[d.typeMeta(v.Name)] = d.collection(v.Name)
		}
	}
	for _, path := range collections {
		c.await(t, path, func() bool { return c.call(t, http.MethodGet, path, nil, nil) == nil })
	}
	return collections
}

// publishedSamples returns the resources of the shared corpus, in renamed groups and with no namespace.
func publishedSamples(t *testing.T) (samples []customResource) {
	t.Helper()
	xz := exec.CommandContext(t.Context(), testenv.Tool(t, "xz"), "-dc", testenv.Shared(t, "corpus/samples.jsonl.xz"))
	for line := range bytes.Lines(run(t, xz).output(t, 0)) {
		var row struct{ Resource customResource }
		must(t, json.Unmarshal(line, &row))
		samples = append(samples, row.Resource)
	}
	files, err := filepath.Glob(filepath.Join(testenv.Shared(t, "corpus/real"), "*.yaml"))
	must(t, err)
	for _, file := range files {
		// Unstructured's own decoder refuses documents that have no kind.
		for _, document := range decodeAll[map[string]any](t, read(t, file)) {
			samples = append(samples, &unstructured.Unstructured{Object: document})
		}
	}
	for _, r := range samples {
		r.SetAPIVersion(strings.Replace(r.GetAPIVersion(), "/", groupSuffix+"/", 1))
		r.SetNamespace("")
	}
	return samples
}

func typeOf(r customResource) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: r.GetAPIVersion(), Kind: r.GetKind()}
}

func toStream[T any](t *testing.T, values []T) (stream []byte) {
	t.Helper()
	for _, value := range values {
		stream = fmt.Appendf(stream, "---\n%s\n", toJSON(t, value))
	}
	return stream
}
