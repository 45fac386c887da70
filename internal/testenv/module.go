package testenv

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"testing"
)

// Module returns the folder of a Go module, given as path@version, whose files a test reads.
// It stays out of go.mod, so that users do not download it. sum is what go.sum would hold for it.
func Module(t testing.TB, module, sum string) string {
	t.Helper()
	download := exec.Command("go", "mod", "download", "-json", module)
	download.Dir = t.TempDir()
	output, err := download.Output()
	if err != nil {
		skipOrFail(t, fmt.Errorf("downloading %s: %w\n%s", module, err, output))
	}
	var got struct{ Dir, Sum string }
	if err := json.Unmarshal(output, &got); err != nil {
		t.Fatal(err)
	}
	if got.Sum != sum {
		t.Fatalf("%s has the checksum %s, want %s", module, got.Sum, sum)
	}
	return got.Dir
}
