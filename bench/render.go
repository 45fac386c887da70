//go:build linux

package main

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
)

// render compares patch --render with Helm alone, on Helm's starter chart in a repository on this machine.
func (b bench) render() {
	const count = 50
	charts := filepath.Join(b.dir, "charts")
	for _, name := range []string{"HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME"} {
		must(os.Setenv(name, filepath.Join(b.dir, name)))
	}
	chart := filepath.Join(b.dir, "app")
	for _, args := range [][]string{{"create", chart}, {"package", chart, "-d", charts}, {"repo", "index", charts}} {
		must(exec.Command("helm", args...).Run())
	}
	server := httptest.NewServer(http.FileServer(http.Dir(charts)))
	defer server.Close()

	releases := fmt.Appendf(nil, "{apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository, "+
		"metadata: {name: charts}, spec: {url: %q}}\n", server.URL)
	var names bytes.Buffer
	for i := range count {
		releases = fmt.Appendf(releases, "---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n"+
			"metadata: {name: r%d}\nspec:\n  chart: {spec: {chart: app, sourceRef: {kind: HelmRepository, name: charts}}}\n", i)
		fmt.Fprintf(&names, "r%d\n", i)
	}
	path, atOnce := b.save("releases.yaml", releases), strconv.Itoa(min(2*runtime.GOMAXPROCS(0), 8))
	m := b.compare(
		command{os.DevNull, []string{b.podplace, "patch", "--tolerate", taint, "--render", "--into", path, "-w"}},
		command{b.save("names", names.Bytes()), []string{
			"xargs", "-P", atOnce, "-I", "{}", "helm", "template", "{}", "app", "--repo", server.URL,
		}},
	)
	patched, err := os.ReadFile(path)
	must(err)
	checkOutput("patch", measurement{output: patched}, "podplace.dev/patched", count)
	checkOutput("Helm", m[1], "kind: Deployment", count)
	added := 100 * (m[0].time.Seconds()/m[1].time.Seconds() - 1)
	fmt.Printf("\n`patch --render` on %d releases: %s, and Helm alone %s. It adds %.0f%%; the goal is under 20%%, %s.\n",
		count, milliseconds(m[0].time), milliseconds(m[1].time), added, verdict(added < 20))
}
