package testenv

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Updating reports whether tests should rewrite their expected files, which UPDATE=1 asks for.
func Updating() bool {
	return os.Getenv("UPDATE") == "1"
}

// Golden checks that the file at path contains got.
func Golden(t testing.TB, path, got string) {
	t.Helper()
	if Updating() {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s is out of date (-file +now); UPDATE=1 rewrites it:\n%s", path, diff)
	}
}
