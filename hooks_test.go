package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

// A hook is an entry of .pre-commit-hooks.yaml.
type hook struct {
	ID, Entry, Files string
	PassFilenames    *bool `json:"pass_filenames"`
}

// The hooks' commands are run as pre-commit runs them: at the top of the repository, with args after the entry.
func TestTheHooksCheckAndEditAWholeFolder(t *testing.T) {
	hooks, dir := readHooks(t), t.TempDir()
	pod := "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers: [{name: app}]\n"
	if err := os.WriteFile(filepath.Join(dir, "pod.yaml"), []byte(pod), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		id   string
		exit int
	}{{"podplace-diff", 1}, {"podplace-rewrite", 0}, {"podplace-diff", 0}} {
		h := hooks[step.id]
		if h.PassFilenames == nil || *h.PassFilenames {
			t.Fatalf("%s is missing, or would be given file names", step.id)
		}
		if files := regexp.MustCompile(h.Files); !files.MatchString("apps/pod.yml") || files.MatchString("README.md") {
			t.Errorf("%s runs for the wrong files", step.id)
		}
		words := append(strings.Fields(h.Entry), "--tolerate", "a")
		cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != step.exit {
			t.Fatalf("%s: want exit code %d, got %v\n%s", step.id, step.exit, err, output)
		}
	}
}

func readHooks(t *testing.T) map[string]hook {
	t.Helper()
	text, err := os.ReadFile(".pre-commit-hooks.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var list []hook
	if err := yaml.Unmarshal(text, &list); err != nil {
		t.Fatal(err)
	}
	hooks := map[string]hook{}
	for _, h := range list {
		hooks[h.ID] = h
	}
	return hooks
}
