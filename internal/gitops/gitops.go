// Package gitops finds the folders of this repository that Flux and Argo CD resources apply.
package gitops

import (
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

// IsThisRepository reports whether a sourceRef of a Flux resource in file names the repository that holds file.
func (s Sources) IsThisRepository(file string, sourceRef *yaml.Node) bool {
	if tree.TextAt(sourceRef, "kind") != "GitRepository" {
		return false
	}
	name, isOther := tree.TextAt(sourceRef, "name"), func(url string) bool { return !s.remotes.has(file, url) }
	// flux-system is the repository that Flux was installed from.
	return name == "flux-system" || s.flux()[name] != nil && !slices.ContainsFunc(s.flux()[name], isOther)
}

// FluxFolder returns the one that the spec of a Kustomization in file applies, or "" if that is elsewhere.
func (s Sources) FluxFolder(file string, spec *yaml.Node) string {
	if !s.IsThisRepository(file, tree.Get(spec, "sourceRef")) {
		return ""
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
