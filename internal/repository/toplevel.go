package repository

import (
	"maps"
	"reflect"

	"podplace.dev/podplace/internal/gitops"
	"podplace.dev/podplace/internal/overlay"
	"podplace.dev/podplace/internal/pipeline"
	"podplace.dev/podplace/internal/source"
)

// topLevel returns the overlays that are deployed. Where a host gives a folder's pods other namespaces, images
// and the like, and the rules could notice, that is the folder with the host's options.
func (r run[T]) topLevel(hosts []host, known hostedOverlays, builds map[*overlay.Overlay]*build[T]) []*overlay.Overlay {
	var hosted []*overlay.Overlay
	// asItIs holds the folders that a host applies with no such options.
	asItIs, replaced, listed := map[string]bool{}, map[string]bool{}, map[*overlay.Overlay]bool{}
	for _, h := range hosts {
		folder := h.source.Folder
		if !r.notices(h) {
			asItIs[folder] = asItIs[folder] || h.source.IsRead()
		} else if o := known.of(r.tree, h); !listed[o] {
			hosted, listed[o], replaced[folder] = append(hosted, o), true, true
			if b := builds[o]; b != nil && b.ok {
				maps.Copy(replaced, o.Includes)
			}
		}
	}
	return append(r.tree.TopLevel(asItIs, replaced), hosted...)
}

// notices reports whether the rules look at anything that a host's options change in the pods of a folder that is reached.
func (r run[T]) notices(h host) bool {
	if !readsMoreThanPlacement(r.job.Pipeline.Config) || !h.reached || h.skipped || h.source.Tool != gitops.Kustomize {
		return false
	}
	own := r.tree.At(h.source.Folder)
	isLeftOut := (own == nil || own.File == nil) && source.KustomizationIn(h.source.Folder) != ""
	return !isLeftOut && h.options.MayChangeTargets()
}

func readsMoreThanPlacement(config *pipeline.Config) bool {
	return config.Engine.ReadsResource() || config.Engine.ReadsTemplate()
}

// hostedOverlays holds, by folder, what it gives with each host's options.
type hostedOverlays map[string][]hostedOverlay

type hostedOverlay struct {
	options gitops.Options
	overlay *overlay.Overlay
}

// of returns the same overlay for all hosts that apply a folder alike.
func (known hostedOverlays) of(kustomizations *overlay.Tree, h host) *overlay.Overlay {
	folder := h.source.Folder
	for _, other := range known[folder] {
		if reflect.DeepEqual(other.options, h.options) {
			return other.overlay
		}
	}
	// Findings stand at the folder's kustomization, or with none at the host.
	o := kustomizations.Applied(folder, h.options.ApplyTo)
	o.File, o.Host = h.file, h.location.Title()
	if own := kustomizations.At(folder); own != nil && own.File != nil {
		o.File = own.File
	}
	known[folder] = append(known[folder], hostedOverlay{h.options, o})
	return o
}
