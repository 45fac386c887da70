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
	// flux returns the input's GitRepositories, by name.
	flux    func() map[string][]gitRepository
	remotes *remotes
}

// NewFinder returns that of an input.
func NewFinder(input *source.Input) Finder {
	flux := sync.OnceValue(func() map[string][]gitRepository { return gitRepositories(input) })
	return Finder{input, flux, &remotes{}}
}

type gitRepository struct {
	// url is empty in a patch that leaves that of its base.
	namespace, url string
	// pinned says that it names a version, and not a branch.
	pinned bool
}

func gitRepositories(input *source.Input) map[string][]gitRepository {
	byName := map[string][]gitRepository{}
	for _, d := range source.Documents(input.Files...) {
		for o := range d.Objects("GitRepository") {
			id, spec := o.ID(), tree.Get(o.Node, "spec")
			pins := func(key string) bool { return has(tree.Get(spec, "ref"), key) }
			pinned := slices.ContainsFunc([]string{"tag", "semver", "commit", "name"}, pins)
			byName[id.Name] = append(byName[id.Name], gitRepository{id.Namespace, tree.TextAt(spec, "url"), pinned})
		}
	}
	return byName
}

// bootstrapSource names the source that Flux was installed from.
const bootstrapSource = "flux-system"

// isThisRepository reports whether a sourceRef of a Flux resource in file names the repository that holds file.
func (f Finder) isThisRepository(file string, sourceRef *yaml.Node) bool {
	kind, namespace := tree.TextAt(sourceRef, "kind"), tree.TextAt(sourceRef, "namespace")
	name, found := tree.TextAt(sourceRef, "name"), false
	if name == bootstrapSource {
		// Flux Operator also syncs from a copy of the repository in a registry or a bucket.
		return kind == "GitRepository" || kind == "OCIRepository" || kind == "Bucket"
	}
	for _, r := range f.flux()[name] {
		switch {
		case r.url == "", namespace != "" && r.namespace != "" && r.namespace != namespace:
		case f.remotes.has(file, r.url):
			found = true
		default:
			return false
		}
	}
	return found && kind == "GitRepository"
}

// IsCheckedOut reports whether such a sourceRef names a GitRepository that the files on disk can stand for.
func (f Finder) IsCheckedOut(file string, sourceRef *yaml.Node) bool {
	name := tree.TextAt(sourceRef, "name")
	return tree.TextAt(sourceRef, "kind") == "GitRepository" && f.isThisRepository(file, sourceRef) &&
		(name == bootstrapSource || !slices.ContainsFunc(f.flux()[name], func(r gitRepository) bool { return r.pinned }))
}
