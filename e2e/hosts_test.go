//go:build e2e

package e2e

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"testing"

	"podplace.dev/podplace/internal/testenv"
)

func TestHosts(t *testing.T) {
	runScripts(t, "hosts")
}

func TestExamples(t *testing.T) {
	files, err := fs.Glob(os.DirFS(filepath.Join(testenv.Root(t), "examples")), "*/manifests.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d examples: %v", len(files), err)
	}
	for _, file := range files {
		example := path.Dir(file)
		t.Run(example, func(t *testing.T) { runScripts(t, "each-example", "EXAMPLE="+example) })
	}
}

func TestHyperShiftAsExec(t *testing.T) {
	runScripts(t, "hypershift", hyperShiftReport(t),
		"KUSTOMIZE_FUNCTION={exec: {path: podplace}}", "KUSTOMIZE_FLAG=--enable-exec",
		"KPT_FUNCTION=exec: podplace", "KPT_FLAG=--allow-exec")
}

// hyperShiftReport sets $REPORT to a folder with the AMD GPU operator's
// ClusterServiceVersion, before and after its authors relaxed its affinity.
func hyperShiftReport(t *testing.T) string {
	t.Helper()
	return "REPORT=" + testenv.Shared(t, "corpus/reports/hypershift")
}
