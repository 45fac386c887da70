package overlay

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/source"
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

// Load returns the kustomization in a folder. With none there, it is one that lists the folder's manifests, as Flux's does.
func (t *Tree) Load(folder string) (k types.Kustomization, err error) {
	file := source.KustomizationIn(folder)
	if file == "" {
		k.Resources, err = t.manifestsBelow(folder)
	} else if text, unread := t.text(source.Resolve(file)); unread != nil || len(manifest.Split("", text).Documents) > 0 {
		err = cmp.Or(unread, k.Unmarshal(text))
	}
	k.FixKustomization()
	return k, err
}

// manifestsBelow lists the YAML files below a folder. A folder with a kustomization stands for all that is in it.
func (t *Tree) manifestsBelow(folder string) (entries []string, err error) {
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		below, _ := filepath.Rel(folder, path)
		switch extension := filepath.Ext(path); {
		case err != nil || path == folder:
		case entry.IsDir() && strings.HasPrefix(entry.Name(), "."):
			return filepath.SkipDir
		case entry.IsDir() && source.KustomizationIn(path) != "":
			entries = append(entries, "./"+filepath.ToSlash(below))
			return filepath.SkipDir
		case !entry.IsDir() && (extension == ".yaml" || extension == ".yml"):
			entries = append(entries, "./"+filepath.ToSlash(below))
		}
		return err
	})
	return entries, err
}
