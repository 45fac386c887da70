//go:build e2e

package e2e

import (
	"os"
	"runtime"
	"slices"
	"testing"
)

func TestInstall(t *testing.T) {
	runScripts(t, "install", "ORIGIN=file://"+release(t, "v1.2.3"), "OS="+runtime.GOOS, "ARCH="+runtime.GOARCH)
}

// release returns a new repository that holds the working tree, committed or not, under a tag.
func release(t *testing.T, tag string) string {
	t.Helper()
	repository := t.TempDir()
	// The user's own settings may ask to sign commits and tags.
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	run(t, "git", "init", "--bare", repository)
	options := []string{
		"--git-dir", repository, "--work-tree", ".", "-c", "user.name=Test", "-c", "user.email=test@example.com",
	}
	for _, args := range [][]string{{"add", "."}, {"commit", "--message", "Release"}, {"tag", tag}} {
		run(t, "git", slices.Concat(options, args)...)
	}
	return repository
}
