package gitops

import (
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/source"
	"podplace.dev/podplace/internal/tree"
)

// A Finder knows which sources are the repository that holds a file. It may be used from several goroutines.
type Finder struct {
	input *source.Input
	// flux returns the URLs of the input's GitRepositories, by name.
	flux    func() map[string][]string
	remotes *remotes
}

// NewFinder returns that of an input.
func NewFinder(input *source.Input) Finder {
	return Finder{input, sync.OnceValue(func() map[string][]string { return gitRepositories(input) }), &remotes{}}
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
func (f Finder) IsThisRepository(file string, sourceRef *yaml.Node) bool {
	if tree.TextAt(sourceRef, "kind") != "GitRepository" {
		return false
	}
	name, isOther := tree.TextAt(sourceRef, "name"), func(url string) bool { return !f.remotes.has(file, url) }
	// flux-system is the repository that Flux was installed from.
	return name == "flux-system" || f.flux()[name] != nil && !slices.ContainsFunc(f.flux()[name], isOther)
}
