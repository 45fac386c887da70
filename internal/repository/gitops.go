package repository

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/engine"
	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/gitops"
	"podplace.dev/podplace/internal/overlay"
	"podplace.dev/podplace/internal/source"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/internal/workload"
)

// gitOps knows which Flux Kustomizations and Argo CD Applications apply folders that the run reads itself.
type gitOps struct {
	input   *source.Input
	tree    *overlay.Tree
	sources gitops.Sources
	// applied holds the folders that they are known to apply.
	applied *sync.Map
}

func newGitOps(input *source.Input, kustomizations *overlay.Tree) gitOps {
	return gitOps{input, kustomizations, gitops.NewSources(input), &sync.Map{}}
}

// applies reports whether any resource that withoutReached has seen applies a folder.
func (g gitOps) applies(folder string) bool {
	_, ok := g.applied.Load(folder)
	return ok
}

// withoutReached drops unreached from the plan of a resource whose pods the run has seen in their own files.
func (g gitOps) withoutReached(plan engine.Plan) engine.Plan {
	if len(plan.Unreached) > 0 && g.isReached(plan.Resource) {
		plan.Unreached = nil
		plan.Findings = slices.DeleteFunc(plan.Findings, func(f finding.Finding) bool {
			return f.Code == finding.Unreached
		})
	}
	return plan
}

// readsFolderOf reports whether the run read a folder that a resource applies.
func (g gitOps) readsFolderOf(r *workload.Resource) bool {
	spec, file := tree.Get(r.Node, "spec"), r.File().Target
	return r.ID.Kind == "Kustomization" && g.input.Entered(g.sources.FluxFolder(file, spec)) ||
		slices.ContainsFunc(argoSources(spec), func(s *yaml.Node) bool { return g.input.Entered(g.sources.ArgoFolder(file, s)) })
}

func usesPlugin(r *workload.Resource) bool {
	return slices.ContainsFunc(argoSources(tree.Get(r.Node, "spec")), gitops.UsesPlugin)
}

func argoSources(spec *yaml.Node) []*yaml.Node {
	if sources := tree.Items(tree.Get(spec, "sources")); len(sources) > 0 {
		return sources
	}
	return []*yaml.Node{tree.Get(spec, "source")}
}

func (g gitOps) isReached(r *workload.Resource) bool {
	spec, file := tree.Get(r.Node, "spec"), r.File().Target
	switch r.ID.Kind + "." + r.Group {
	case "Kustomization.kustomize.toolkit.fluxcd.io":
		return g.appliesAsRead(g.sources.FluxFolder(file, spec), spec)
	case "Application.argoproj.io":
		return !slices.ContainsFunc(argoSources(spec), func(s *yaml.Node) bool { return !g.isArgoSource(file, s) })
	}
	return false
}

// isArgoSource reports whether a source is a folder that the run read, or goes through podplace's plugin.
func (g gitOps) isArgoSource(file string, s *yaml.Node) bool {
	if gitops.UsesPlugin(s) {
		return true
	}
	for _, key := range []string{"chart", "helm", "plugin"} {
		if !tree.IsNull(tree.Get(s, key)) {
			return false
		}
	}
	return g.appliesAsRead(g.sources.ArgoFolder(file, s), tree.Get(s, "kustomize"))
}

// appliesAsRead reports whether the run read a folder, and whether
// the patches and components in options leave the placement there as it is.
func (g gitOps) appliesAsRead(folder string, options *yaml.Node) bool {
	if !g.input.Entered(folder) || source.IsChart(folder) || hasJsonnet(folder) {
		return false
	}
	g.applied.Store(folder, true)
	if tree.Get(options, "patchesStrategicMerge") != nil || tree.Get(options, "patchesJson6902") != nil {
		return false
	}
	for _, patch := range tree.Items(tree.Get(options, "patches")) {
		var target *types.Selector
		if n := tree.Get(patch, "target"); n != nil && n.Decode(&target) != nil || tree.Get(patch, "path") != nil ||
			g.tree.CouldPlace([]byte(tree.TextAt(patch, "patch")), target) {
			return false
		}
	}
	return !slices.ContainsFunc(tree.Items(tree.Get(options, "components")), func(entry *yaml.Node) bool {
		component := g.tree.At(source.Resolve(filepath.Join(folder, tree.Text(entry))))
		return component == nil || component.File == nil || component.Reshapes ||
			len(component.Placing)+len(component.Obstacles) > 0
	})
}

// hasJsonnet reports whether Argo CD would render manifests in a folder.
func hasJsonnet(folder string) bool {
	entries, _ := os.ReadDir(folder)
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) == ".jsonnet" })
}
