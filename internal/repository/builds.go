package repository

import (
	"maps"
	"slices"

	"podplace.dev/podplace/internal/overlay"
	"podplace.dev/podplace/internal/pipeline"
)

// maxRounds bounds how deep a build's changes to a host are followed, into the hosts which that one applies.
const maxRounds = 8

// A build is what checking an overlay gave.
type build[T any] struct {
	pass pipeline.Pass[T]
	// ok is false if the overlay could not be built.
	ok bool
	// hosts are those among its resources.
	hosts []host
}

// withBuilds adds what the builds of the top-level overlays show to what the files did.
func (r run[T]) withBuilds(pass pipeline.Pass[T]) pipeline.Pass[T] {
	overlays, builds := r.buildTopLevel()
	var parts []pipeline.Part[T]
	built := map[*overlay.Overlay]bool{}
	for _, o := range overlays {
		b := builds[o]
		if b == nil {
			continue
		}
		parts, built[o] = append(parts, b.pass.Parts...), b.ok
		for rule, applied := range b.pass.Applied {
			pass.Applied[rule] = pass.Applied[rule] || applied
		}
		if r.job.AsBuilt {
			pass.Result.Pods += b.pass.Result.Pods
		}
	}
	pass.Parts = append(r.withoutHarmlessPatches(r.withoutBuilt(pass.Parts, built), overlays, built), parts...)
	return pass
}

// buildTopLevel returns the overlays that are deployed, and the builds of those that need one.
// The hosts say which those are, and a build may change a host, so it goes on until nothing is new.
func (r run[T]) buildTopLevel() (overlays []*overlay.Overlay, builds map[*overlay.Overlay]*build[T]) {
	builds = map[*overlay.Overlay]*build[T]{}
	inFiles, known := r.gitOps.seen(), hostedOverlays{}
	for range maxRounds {
		overlays = r.topLevel(deployedHosts(inFiles, overlays, builds), known, builds)
		toBuild := slices.DeleteFunc(slices.Clone(overlays), func(o *overlay.Overlay) bool {
			return builds[o] != nil || !r.needsBuild(o)
		})
		if len(toBuild) == 0 {
			break
		}
		for i, o := range toBuild {
			if progress := r.job.Pipeline.Progress; progress != nil {
				progress(i, len(toBuild), "overlays")
			}
			// Each build notes its own hosts.
			r.gitOps = &gitOps{tree: r.tree, finder: r.gitOps.finder}
			pass, ok := r.check(o)
			builds[o] = &build[T]{pass, ok, r.gitOps.seen()}
		}
	}
	return overlays, builds
}

// deployedHosts returns the hosts as the overlays build them, and as they are in each file that is also used otherwise.
func deployedHosts[T any](inFiles []host, overlays []*overlay.Overlay, builds map[*overlay.Overlay]*build[T]) []host {
	var hosts []host
	built := map[*overlay.Overlay]bool{}
	for _, o := range overlays {
		if built[o] = builds[o] != nil && builds[o].ok; built[o] {
			hosts = append(hosts, builds[o].hosts...)
		}
	}
	replaced := replacedFiles(built)
	return append(slices.DeleteFunc(slices.Clone(inFiles), func(h host) bool { return replaced[h.file.Target] }), hosts...)
}

// replacedFiles returns the paths of those that went into a build, unless an overlay that was not built lists them too.
func replacedFiles(built map[*overlay.Overlay]bool) map[string]bool {
	used, stillNeeded := map[string]bool{}, map[string]bool{}
	for o, ok := range built {
		if ok {
			maps.Copy(used, o.Resources)
			maps.Copy(used, o.Patches)
		} else {
			maps.Copy(stillNeeded, o.Resources)
		}
	}
	maps.DeleteFunc(used, func(path string, _ bool) bool { return stillNeeded[path] })
	return used
}

// withoutBuilt drops the pods of the files that a build replaces, as its own pods take their place.
func (r run[T]) withoutBuilt(parts []pipeline.Part[T], built map[*overlay.Overlay]bool) []pipeline.Part[T] {
	replaced := replacedFiles(built)
	for i, part := range parts {
		if replaced[part.File.Target] {
			if parts[i].ToFit = nil; r.job.AsBuilt {
				parts[i].Values = nil
			}
		}
	}
	return parts
}
