package carrier

import (
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/source"
	"podplace.dev/podplace/internal/tree"
)

// argoSource returns the source of an Application that has manifests, or nil if that is not exactly one.
func (c carrier) argoSource() (tree.Path, *yaml.Node) {
	sources := tree.Items(tree.Get(c.node, "spec", "sources"))
	if len(sources) == 0 {
		return tree.Keys("spec", "source"), tree.Get(c.node, "spec", "source")
	}
	hasManifests := func(s *yaml.Node) bool { return tree.Get(s, "path") != nil || tree.Get(s, "chart") != nil }
	i := slices.IndexFunc(sources, hasManifests)
	if i < 0 || slices.ContainsFunc(sources[i+1:], hasManifests) {
		return nil, nil
	}
	return tree.Keys("spec", "sources").Item(i), sources[i]
}

const usePlugin = "Give it podplace as a config management plugin, which docs/argocd.md describes."

// takesNoPatches says why a carrier cannot have any, or is empty. folder is that of its manifests, if it is known.
func (c carrier) takesNoPatches(folder string) string {
	if c.kind != application {
		return ""
	}
	_, s := c.argoSource()
	switch {
	case s == nil:
		return "it has several sources with manifests, or none. Give each an Application of its own."
	case tree.Get(s, "chart") != nil || tree.Get(s, "helm") != nil || folder != "" && source.IsChart(folder):
		return "Argo CD applies no patches to a Helm source. " + usePlugin
	case tree.Get(s, "plugin") != nil:
		return "Argo CD applies no patches to what a plugin renders. Pipe that to podplace rewrite in the plugin."
	case tree.Get(s, "directory") != nil || folder != "" && source.KustomizationIn(folder) == "":
		return "Argo CD applies patches only to a folder with a kustomization. Add one in " + filepath.Clean(tree.TextAt(s, "path")) + "."
	}
	return ""
}
