package carrier

import (
	"path/filepath"

	"podplace.dev/podplace/internal/gitops"
)

const usePlugin = "Give it podplace as a config management plugin, which docs/argocd.md describes."

// takesNoPatches says why a carrier cannot have any, or is empty.
func (c carrier) takesNoPatches() string {
	if c.kind != gitops.Application {
		return ""
	}
	if len(c.sources) != 1 {
		return "it has several sources with manifests, or none. Give each an Application of its own."
	}
	switch s := c.source(); s.Tool {
	case gitops.Helm:
		return "Argo CD applies no patches to a Helm source. " + usePlugin
	case gitops.Jsonnet:
		return "Argo CD applies no patches to Jsonnet. Render it in a plugin, and pipe that to podplace rewrite."
	case gitops.OtherPlugin, gitops.OurPlugin:
		return "Argo CD applies no patches to what a plugin renders. Pipe that to podplace rewrite in the plugin."
	case gitops.Directory:
		return "Argo CD applies patches only to a folder with a kustomization. Use podplace rewrite on " +
			filepath.Clean(s.Path) + ", or add a kustomization there."
	}
	return ""
}
