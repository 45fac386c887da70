// Package gitops finds the folders of this repository that Flux and Argo CD resources apply.
package gitops

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/source"
	"podplace.dev/podplace/internal/tree"
)

// Sources knows which of them are the repository that holds a file. It may be used from several goroutines.
type Sources struct {
	// flux returns the URLs of the input's GitRepositories, by name.
	flux    func() map[string][]string
	remotes *remotes
}

// NewSources returns those of an input.
func NewSources(input *source.Input) Sources {
	return Sources{sync.OnceValue(func() map[string][]string { return gitRepositories(input) }), &remotes{}}
}

func gitRepositories(input *source.Input) map[string][]string {
	urls := map[string][]string{}
	for _, d := range source.Documents(input.Files...) {
		for o := range d.Objects("GitRepository") {
			// One with no URL is a patch, which leaves that of its base.
			if name, url := o.ID().Name, tree.TextAt(o.Node, "spec", "url"); url != "" {
				urls[name] = append(urls[name], url)
			}
		}
	}
	return urls
}

// FluxFolder returns the one that the spec of a Kustomization in file applies, or "" if that is elsewhere.
func (s Sources) FluxFolder(file string, spec *yaml.Node) string {
	// flux-system is the repository that Flux was installed from.
	if name := tree.TextAt(spec, "sourceRef", "name"); name != "flux-system" {
		urls, isOther := s.flux()[name], func(url string) bool { return !s.remotes.has(file, url) }
		if tree.TextAt(spec, "sourceRef", "kind") != "GitRepository" || urls == nil || slices.ContainsFunc(urls, isOther) {
			return ""
		}
	}
	return folder(file, tree.TextAt(spec, "path"))
}

// ArgoFolder returns the one that a source of an Application in file names, or "" if that is elsewhere.
func (s Sources) ArgoFolder(file string, argoSource *yaml.Node) string {
	if tree.Get(argoSource, "path") == nil || !s.remotes.has(file, tree.TextAt(argoSource, "repoURL")) {
		return ""
	}
	return folder(file, tree.TextAt(argoSource, "path"))
}

// UsesPlugin reports whether a source of an Application is rendered by podplace's plugin, whose name may end in a version.
func UsesPlugin(argoSource *yaml.Node) bool {
	name := tree.TextAt(argoSource, "plugin", "name")
	return name == "podplace" || strings.HasPrefix(name, "podplace-")
}

// folder returns the one at path in the repository that holds file, or "".
func folder(file, path string) string {
	for _, top := range source.PossibleTops(file) {
		if info, err := os.Stat(filepath.Join(top, path)); err == nil && info.IsDir() {
			return source.Resolve(filepath.Join(top, path))
		}
	}
	return ""
}
