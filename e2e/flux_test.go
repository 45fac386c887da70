//go:build e2e

package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"podplace.dev/podplace/internal/testenv"
)

// TestHelmRelease gives a script the program $HELM, and a chart repository at $CHARTS_URL that serves $CHARTS.
func TestHelmRelease(t *testing.T) {
	for _, helm := range []string{"helm3", "helm4"} {
		t.Run(helm, func(t *testing.T) {
			charts, home := t.TempDir(), t.TempDir()
			repository := serve(t, http.FileServerFS(os.DirFS(charts)).ServeHTTP)
			// Helm sends a request for any host but this one to its proxy.
			proxy := serve(t, func(w http.ResponseWriter, r *http.Request) {
				t.Errorf("Helm asked for %s", r.Host)
				w.WriteHeader(http.StatusForbidden)
			})
			runScripts(t, "helm-release",
				"HELM="+testenv.Tool(t, helm), "CHARTS="+charts, "CHARTS_URL="+repository,
				"HELM_CACHE_HOME="+filepath.Join(home, "cache"), "HELM_CONFIG_HOME="+filepath.Join(home, "config"),
				"HTTP_PROXY="+proxy, "HTTPS_PROXY="+proxy, "NO_PROXY=127.0.0.1")
		})
	}
}

// serve returns the URL of a server on 127.0.0.1 that lasts as long as the test.
func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}
