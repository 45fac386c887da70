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
	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/overlay"
	"podplace.dev/podplace/internal/source"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/internal/workload"
)

// gitOps knows which Flux Kustomizations and Argo CD Applications apply folders that the run reads itself.
type gitOps struct {
	input *source.Input
	tree  *overlay.Tree
	// fluxSources returns the URLs of the input's GitRepositories, by name.
	fluxSources func() map[string][]string
	remotes     *remotes
	// applied holds the folders that they are known to apply.
	applied *sync.Map
}

func newGitOps(input *source.Input, kustomizations *overlay.Tree) gitOps {
	sources := sync.OnceValue(func() map[string][]string { return gitRepositories(input) })
	return gitOps{input, kustomizations, sources, &remotes{}, &sync.Map{}}
}

// applies reports whether any resource that withoutReached has seen applies a folder.
func (g gitOps) applies(folder string) bool {
	_, ok := g.applied.Load(folder)
	return ok
}

func gitRepositories(input *source.Input) map[string][]string {
	urls := map[string][]string{}
	for _, d := range source.Documents(input.Files...) {
		if !d.Content.IsKind("GitRepository") {
			continue
		}
		root, _ := d.Content.Parse() // The run reports a document that does not parse.
		for o := range manifest.Objects(root, d.List) {
			name := text(o.Node, "metadata", "name")
			urls[name] = append(urls[name], text(o.Node, "spec", "url"))
		}
	}
	return urls
}

func text(n *yaml.Node, keys ...string) string { return tree.Text(tree.Get(n, keys...)) }

// withoutReached drops unreached from the plan of a resource whose pods the run has seen in their own files.
func (g gitOps) withoutReached(plan engine.Plan) engine.Plan {
	if len(plan.Unreached) > 0 && len(g.input.Folders) > 0 && g.isReached(plan.Resource) {
		plan.Unreached = nil
		plan.Findings = slices.DeleteFunc(plan.Findings, func(f finding.Finding) bool {
			return f.Code == finding.Unreached
		})
	}
	return plan
}

func (g gitOps) isReached(r *workload.Resource) bool {
	spec, file := tree.Get(r.Node, "spec"), r.File().Target
	switch r.ID.Kind + "." + r.Group {
	case "Kustomization.kustomize.toolkit.fluxcd.io":
		return g.isFluxSource(file, tree.Get(spec, "sourceRef")) && g.appliesAsRead(file, text(spec, "path"), spec)
	case "Application.argoproj.io":
		sources := tree.Items(tree.Get(spec, "sources"))
		if len(sources) == 0 {
			sources = []*yaml.Node{tree.Get(spec, "source")}
		}
		return !slices.ContainsFunc(sources, func(s *yaml.Node) bool { return !g.isArgoSource(file, s) })
	}
	return false
}

// isFluxSource reports whether a sourceRef is the repository that holds file. flux-system is by convention.
func (g gitOps) isFluxSource(file string, ref *yaml.Node) bool {
	if text(ref, "name") == "flux-system" {
		return true
	}
	urls := g.fluxSources()[text(ref, "name")]
	return text(ref, "kind") == "GitRepository" && urls != nil &&
		!slices.ContainsFunc(urls, func(url string) bool { return !g.remotes.has(file, url) })
}

// isArgoSource reports whether a source is a plain folder or a kustomization in the repository that holds file.
func (g gitOps) isArgoSource(file string, s *yaml.Node) bool {
	for _, key := range []string{"chart", "helm", "plugin"} {
		if !tree.IsNull(tree.Get(s, key)) {
			return false
		}
	}
	return tree.Get(s, "path") != nil && g.remotes.has(file, text(s, "repoURL")) &&
		g.appliesAsRead(file, text(s, "path"), tree.Get(s, "kustomize"))
}

// appliesAsRead reports whether the run read the folder at path, and whether
// the patches and components in options leave the placement there as it is.
func (g gitOps) appliesAsRead(file, path string, options *yaml.Node) bool {
	folder := g.folder(file, path)
	if folder == "" || source.IsChart(folder) || hasJsonnet(folder) {
		return false
	}
	g.applied.Store(folder, true)
	if tree.Get(options, "patchesStrategicMerge") != nil || tree.Get(options, "patchesJson6902") != nil {
		return false
	}
	for _, patch := range tree.Items(tree.Get(options, "patches")) {
		var target *types.Selector
		if n := tree.Get(patch, "target"); n != nil && n.Decode(&target) != nil || tree.Get(patch, "path") != nil ||
			g.tree.CouldPlace([]byte(text(patch, "patch")), target) {
			return false
		}
	}
	return !slices.ContainsFunc(tree.Items(tree.Get(options, "components")), func(entry *yaml.Node) bool {
		component := g.tree.At(source.Resolve(filepath.Join(folder, tree.Text(entry))))
		return component == nil || component.File == nil || len(component.Placing)+len(component.Obstacles) > 0
	})
}

// hasJsonnet reports whether Argo CD would render manifests in a folder.
func hasJsonnet(folder string) bool {
	entries, _ := os.ReadDir(folder)
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) == ".jsonnet" })
}

// folder returns the one at path in the repository that holds file, or "" if the run did not read it.
// Outside a git repository, the path may start at any folder above the file.
func (g gitOps) folder(file, path string) string {
	tops := slices.Collect(source.FoldersAbove(file))
	if top := source.RepositoryTop(filepath.Dir(file)); top != "" {
		tops = []string{top}
	}
	for _, top := range tops {
		if folder := source.Resolve(filepath.Join(top, path)); g.input.Entered(folder) {
			return folder
		}
	}
	return ""
}
