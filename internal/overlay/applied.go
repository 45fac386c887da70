package overlay

import (
	"path/filepath"

	"sigs.k8s.io/kustomize/api/types"

	"podplace.dev/podplace/internal/source"
)

// Applied returns what a host builds from a folder, once change has put its options into the kustomization there.
// file holds the host's resource. Whether it Transforms or Renames, and its OwnPatches, tell of the options alone.
func (t *Tree) Applied(file *source.File, folder string, change func(*types.Kustomization)) *Overlay {
	// What a host includes does not bear on which kustomizations are top-level.
	defer func(included map[string]bool) { t.included = included }(t.included)
	t.included = map[string]bool{}
	l := entryReader{t, newOverlay(folder), filepath.Join(folder, kustomizationFile)}
	k, err := t.Load(folder)
	if err != nil {
		l.blocked("cannot be read: %v", err)
	}
	l.entries(k)
	clear(l.overlay.OwnPatches)
	var options types.Kustomization
	change(&options)
	l.entries(options)
	change(&k)
	l.overlay.File, l.overlay.kustomization = file, k
	return l.overlay
}
