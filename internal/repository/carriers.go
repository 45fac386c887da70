package repository

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"podplace.dev/podplace/internal/engine"
	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/gitops"
	"podplace.dev/podplace/internal/overlay"
	"podplace.dev/podplace/internal/patch"
	"podplace.dev/podplace/internal/pipeline"
	"podplace.dev/podplace/internal/source"
)

// carriers finds those with podplace's patches for files that the run edits. It may be filled from several goroutines.
type carriers struct {
	finder gitops.Finder
	mutex  sync.Mutex
	hosts  []patchedFolder
	// edited holds the resources that get edits, by the path of their file.
	edited map[string][]finding.Resource
}

// A patchedFolder is one that a Flux or Argo CD resource applies with patches or components.
type patchedFolder struct {
	file     *source.File
	location finding.Location
	folder   string
	options  gitops.Options
}

func (c *carriers) add(plan engine.Plan) {
	r := plan.Resource
	var hosts []patchedFolder
	for _, s := range c.finder.Sources(r) {
		// Patches of the older kinds are an error that leaves the rest readable.
		options, _ := gitops.ReadOptions(s.Options)
		if s.Folder != "" && !r.Local && len(options.Patches)+len(options.Components) > 0 {
			hosts = append(hosts, patchedFolder{r.File(), r.Locate(nil), s.Folder, options})
		}
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.hosts = append(c.hosts, hosts...)
	if path := r.File().Target; len(plan.Edits) > 0 && path != "" {
		c.edited[path] = append(c.edited[path], r.ID)
	}
}

// conflicts returns an error for each carrier whose patches were written for files that the run edits.
func (r run[T]) conflicts(c *carriers) (parts []pipeline.Part[T]) {
	if len(c.edited) == 0 {
		return nil
	}
	check := func(file *source.File, at finding.Location, o *overlay.Overlay) {
		var names []string
		for _, path := range slices.Sorted(maps.Keys(o.Resources)) {
			if slices.ContainsFunc(c.edited[path], func(id finding.Resource) bool { return mayHavePatchFor(o, id) }) {
				names = append(names, r.job.Input.Name(path))
			}
		}
		if names != nil {
			parts = append(parts, pipeline.Part[T]{File: file, Findings: finding.List{breaksPatches(at, names)}})
		}
	}
	slices.SortStableFunc(c.hosts, func(a, b patchedFolder) int {
		return cmp.Or(cmp.Compare(a.file.Name, b.file.Name), cmp.Compare(a.location.Line, b.location.Line))
	})
	for _, h := range c.hosts {
		check(h.file, h.location, r.tree.Applied(h.folder, h.options.Patches, h.options.Components))
	}
	for _, o := range r.tree.TopLevel(func(string) bool { return true }) {
		check(o.File, locate(o), o)
	}
	return parts
}

// mayHavePatchFor reports whether one of podplace's patches in an overlay may be for a resource, as its file names it.
func mayHavePatchFor(o *overlay.Overlay, id finding.Resource) bool {
	for target, text := range o.OwnPatches {
		if patch.IsOurs(text) && target.Kind == id.Kind && (o.MayChangeNames || patch.Names(target, id.Name)) {
			return true
		}
	}
	return false
}
