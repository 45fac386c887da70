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

// render times patch --render, and Helm alone, on Helm's starter chart in a repository on this machine.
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

	var names bytes.Buffer
	for i := range count {
		fmt.Fprintf(&names, "r%d\n", i)
	}
	few, many := b.releases(count/10, server.URL), b.releases(count, server.URL)
	patch := func(path string) command {
		return command{os.DevNull, []string{b.podplace, "patch", "--tolerate", taint, "--render", "--into", path, "-w"}}
	}
	atOnce := strconv.Itoa(min(2*runtime.GOMAXPROCS(0), 8))
	m := b.compare(patch(few), patch(many), command{b.save("names", names.Bytes()), []string{
		"xargs", "-P", atOnce, "-I", "{}", "helm", "template", "{}", "app", "--repo", server.URL,
	}})
	for path, count := range map[string]int{few: count / 10, many: count} {
		patched, err := os.ReadFile(path)
		must(err)
		checkOutput("patch", measurement{output: patched}, "podplace.dev/patched", count)
	}
	checkOutput("Helm", m[2], "kind: Deployment", count)
	growthRow("5 releases, with `patch --render`", m[0], m[1], fmt.Sprintf("%d MiB", m[1].peak/mebibyte))
	added := 100 * (m[1].time.Seconds()/m[2].time.Seconds() - 1)
	goal(added < 20, "patch --render adds under 20%% to Helm")
	fmt.Printf("\nHelm alone takes %s for the %d releases, so podplace adds %.0f%%.\n",
		milliseconds(m[2].time), count, added)
}

// releases saves HelmReleases of the chart in the repository at url, and returns the path.
func (b bench) releases(count int, url string) string {
	text := fmt.Appendf(nil, "{apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository, "+
		"metadata: {name: charts}, spec: {url: %q}}\n", url)
	for i := range count {
		text = fmt.Appendf(text, "---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n"+
			"metadata: {name: r%d}\nspec:\n  chart: {spec: {chart: app, sourceRef: {kind: HelmRepository, name: charts}}}\n", i)
	}
	return b.save(fmt.Sprintf("releases%d.yaml", count), text)
}
