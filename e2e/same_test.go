//go:build e2e

package e2e

import (
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// same GOT WANT [FIELD...] checks that two files hold the same resources, or
// resources with the same value at a path. kustomize, kpt and Helm reorder and
// reformat them, so only values count.
func same(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) < 2 {
		ts.Fatalf("usage: same GOT WANT [FIELD...]")
	}
	got, want, path := args[0], args[1], args[2:]
	diff := cmp.Diff(values(ts, want, path), values(ts, got, path))
	switch {
	case negated && diff == "":
		ts.Fatalf("%s and %s are the same", got, want)
	case !negated && diff != "":
		ts.Fatalf("-%s +%s:\n%s", want, got, diff)
	}
}

// values returns what each resource in a file has at path. Finding nothing is a failure.
func values(ts *testscript.TestScript, file string, path []string) map[string]any {
	reader := kio.ByteReader{Reader: strings.NewReader(ts.ReadFile(file)), OmitReaderAnnotations: true}
	resources, err := reader.Read()
	ts.Check(err)
	if len(resources) == 0 {
		ts.Fatalf("%s has no resources", file)
	}
	byID := map[string]any{}
	for _, resource := range resources {
		id := resid.FromRNode(resource).String()
		if _, twice := byID[id]; twice {
			ts.Fatalf("%s has %s twice", file, id)
		}
		field, err := resource.Pipe(yaml.Lookup(path...))
		ts.Check(err)
		if field == nil {
			ts.Fatalf("%s in %s has no %s", id, file, strings.Join(path, "."))
		}
		var value any
		ts.Check(field.YNode().Decode(&value))
		byID[id] = value
	}
	return byID
}
