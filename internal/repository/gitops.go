package repository

import (
	"path/filepath"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/api/types"

	"podplace.dev/podplace/internal/engine"
	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/gitops"
	"podplace.dev/podplace/internal/overlay"
	"podplace.dev/podplace/internal/source"
)

// gitOps knows which Flux Kustomizations and Argo CD Applications apply folders that the run reads itself.
type gitOps struct {
	tree   *overlay.Tree
	finder gitops.Finder
	// applied holds the folders that they are known to apply.
	applied *sync.Map
}

func newGitOps(input *source.Input, kustomizations *overlay.Tree) gitOps {
	return gitOps{kustomizations, gitops.NewFinder(input), &sync.Map{}}
}

// applies reports whether any resource that withoutReached has seen applies a folder.
func (g gitOps) applies(folder string) bool {
	_, ok := g.applied.Load(folder)
	return ok
}

// withoutReached drops unreached from the plan of a resource if the pods of all its sources are reached.
func (g gitOps) withoutReached(plan engine.Plan, sources []gitops.Source) engine.Plan {
	if len(sources) > 0 && !slices.ContainsFunc(sources, func(s gitops.Source) bool { return !g.isReached(s) }) {
		plan.Unreached = nil
		plan.Findings = slices.DeleteFunc(plan.Findings, func(f finding.Finding) bool {
			return f.Code == finding.Unreached
		})
	}
	return plan
}

// isReached reports whether a source goes through podplace's plugin, or the run read
// its files and the host's patches and components leave the placement there as it is.
func (g gitOps) isReached(s gitops.Source) bool {
	if !s.IsRead() {
		return s.Tool == gitops.OurPlugin
	}
	g.applied.Store(s.Folder, true)
	options, err := gitops.ReadOptions(s.Options)
	patchMayPlace := func(p types.Patch) bool { return p.Path != "" || g.tree.CouldPlace([]byte(p.Patch), p.Target) }
	componentMayPlace := func(entry string) bool {
		c := g.tree.At(source.Resolve(filepath.Join(s.Folder, entry)))
		return c == nil || c.File == nil || c.Reshapes || len(c.Placing)+len(c.Obstacles) > 0
	}
	return err == nil && !slices.ContainsFunc(options.Patches, patchMayPlace) &&
		!slices.ContainsFunc(options.Components, componentMayPlace)
}
