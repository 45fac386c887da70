//go:build e2e

package e2e

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"podplace.dev/podplace/internal/testenv"
)

// usePodman sets podman up to work in a sandbox, and to run as "docker",
// which is the only name that kustomize calls.
func usePodman(t *testing.T) {
	t.Helper()
	testenv.Tool(t, "podman")
	testenv.Tool(t, "runc")
	dir := t.TempDir()
	// A sandbox may not raise its limits to podman's defaults.
	write(t, filepath.Join(dir, "containers.conf"), `
[containers]
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
[engine]
runtime = "runc"
`, 0o644)
	write(t, filepath.Join(dir, "docker"), "#!/bin/sh\nexec podman \"$@\"\n", 0o755)
	t.Setenv("CONTAINERS_CONF", filepath.Join(dir, "containers.conf"))
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("KPT_FN_RUNTIME", "podman")
	t.Setenv("KRM_FN_RUNTIME", "podman")
}

// build runs podman build offline, and returns the name of an image that lasts as long as the test.
func build(t *testing.T, context string, flags ...string) string {
	t.Helper()
	image := "localhost/podplace-e2e:" + strings.ToLower(rand.Text())
	command := []string{"build", "--pull=never", "--network=none", "--layers=false", "--tag", image}
	run(t, "podman", slices.Concat(command, flags, []string{context})...)
	t.Cleanup(func() { run(t, "podman", "rmi", "--force", image) })
	return image
}

// hostGo returns build flags that replace the Dockerfile's Go image, so that
// no registry is needed: an empty image, with this machine's shell, Go and caches mounted.
func hostGo(t *testing.T) []string {
	t.Helper()
	run(t, "go", "mod", "download")
	context := t.TempDir()
	write(t, filepath.Join(context, "Dockerfile"), `
FROM scratch
ENV PATH=/goroot/bin:/usr/bin:/bin GOMODCACHE=/gomodcache GOCACHE=/gocache GOPROXY=off
`, 0o644)
	flags := []string{
		"--build-arg=GO_IMAGE=" + build(t, context),
		"--volume=" + run(t, "go", "env", "GOROOT") + ":/goroot:ro",
		"--volume=" + run(t, "go", "env", "GOMODCACHE") + ":/gomodcache:ro",
		"--volume=" + run(t, "go", "env", "GOCACHE") + ":/gocache",
		"--volume=" + t.TempDir() + ":/tmp",
	}
	for _, dir := range []string{"/usr", "/bin", "/lib", "/lib64"} {
		if _, err := os.Stat(dir); err == nil {
			flags = append(flags, "--volume="+dir+":"+dir+":ro")
		}
	}
	return flags
}
