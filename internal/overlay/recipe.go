package overlay

import (
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/types"
)

// A Recipe is a kustomization that is in no file, as a host makes one.
type Recipe struct {
	// Folder is where its paths start. It is absolute, and has no links.
	Folder        string
	Kustomization types.Kustomization
	// Manifests, unless nil, are one more of its resources.
	Manifests []byte
}

// manifestsFile is the name under which a build finds a Recipe's Manifests.
const manifestsFile = "podplace-input.yaml"

// BuildRecipe is Build for a recipe, and the input's files without their edits. It notes no origins or original names.
func (t *Tree) BuildRecipe(r Recipe) ([]Built, error) {
	o := newOverlay(r.Folder)
	if err := CheckSize(r.Manifests); err != nil {
		return nil, err
	}
	// A count for a name that the Manifests lack fails the build, and few rules look at any.
	if !t.readsTemplate {
		r.Kustomization.Replicas = nil
	}
	entryReader{t, o, filepath.Join(r.Folder, kustomizationFile)}.entries(r.Kustomization)
	if r.Manifests != nil {
		r.Kustomization.Resources = append(slices.Clip(r.Kustomization.Resources), manifestsFile)
	}
	return t.buildEitherWay(o, r, false)
}

// CanBuild reports whether a kustomization in a folder could list an entry without an obstacle.
func (t *Tree) CanBuild(folder, entry string) bool {
	o := newOverlay(folder)
	entryReader{t, o, filepath.Join(folder, kustomizationFile)}.entries(types.Kustomization{Resources: []string{entry}})
	return len(o.Obstacles) == 0
}
