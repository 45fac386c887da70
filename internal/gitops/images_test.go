package gitops

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/testenv"
)

const ownImages = "images: [{name: a, newName: m/a, newTag: old, digest: 'sha256:0'}]\n"

func imagesIn(t *testing.T, kustomization, options string) []types.Image {
	t.Helper()
	var k types.Kustomization
	if err := k.Unmarshal([]byte(kustomization)); err != nil {
		t.Fatal(err)
	}
	o, err := ReadOptions(yaml.MustParse(options).YNode())
	if err != nil {
		t.Fatal(err)
	}
	o.ApplyTo(&k)
	return k.Images
}

// Argo CD passes each of its images to this command.
func TestTextSetsImagesAsKustomizeEditDoes(t *testing.T) {
	kustomize := testenv.Tool(t, "kustomize")
	for _, text := range []string{
		"a:2", "a@sha256:1", "a=n/a", "a=*:3", "a=n/a:*", "a=n/a@*", "a=n/a:2@sha256:1",
		"b=*:3", "b:1=n/b:2", "host:5000/b:1", "b=host:5000/b",
	} {
		dir := t.TempDir()
		file := filepath.Join(dir, "kustomization.yaml")
		if err := os.WriteFile(file, []byte(ownImages), 0o666); err != nil {
			t.Fatal(err)
		}
		edit := exec.Command(kustomize, "edit", "set", "image", text)
		edit.Dir = dir
		if output, err := edit.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %s", text, err, output)
		}
		edited, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		want, got := imagesIn(t, string(edited), "{}"), imagesIn(t, ownImages, `{images: ["`+text+`"]}`)
		if diff := cmp.Diff(want, got, cmpopts.SortSlices(func(a, b types.Image) bool { return a.Name < b.Name })); diff != "" {
			t.Errorf("%s (-kustomize +podplace):\n%s", text, diff)
		}
	}
}

func TestFluxKeepsWhatItsImageDoesNotSet(t *testing.T) {
	for entry, want := range map[string]types.Image{
		"{name: a, newName: n/a}":       {Name: "a", NewName: "n/a", NewTag: "old", Digest: "sha256:0"},
		"{name: a, newTag: new}":        {Name: "a", NewName: "m/a", NewTag: "new"},
		"{name: a, digest: 'sha256:1'}": {Name: "a", NewName: "m/a", Digest: "sha256:1"},
	} {
		if diff := cmp.Diff([]types.Image{want}, imagesIn(t, ownImages, "{images: ["+entry+"]}")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", entry, diff)
		}
	}
}
