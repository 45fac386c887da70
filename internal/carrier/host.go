package carrier

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/helm"
	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/overlay"
	"podplace.dev/podplace/internal/patch"
	"podplace.dev/podplace/internal/source"
	"podplace.dev/podplace/internal/tree"
)

// A build is what a host does with a carrier, without podplace's patches. Those go last in the recipe's.
type build struct {
	recipe overlay.Recipe
	// namespace is that of the resources which come out with none, or "" if it is not known.
	namespace string
	// rendered are the manifests as their source gave them, whose CRDs are whole.
	rendered []byte
}

// An origin is where a carrier's manifests are: given as text, or else in a folder.
type origin struct {
	manifests []byte
	folder    string
}

// options are those with which Flux and Argo CD change a kustomization.
type options struct {
	Patches         []types.Patch     `json:"patches"`
	Components      []string          `json:"components"`
	Namespace       string            `json:"namespace"`
	TargetNamespace string            `json:"targetNamespace"`
	NamePrefix      string            `json:"namePrefix"`
	NameSuffix      string            `json:"nameSuffix"`
	CommonLabels    map[string]string `json:"commonLabels"`
	CommonMetadata  struct {
		Labels map[string]string `json:"labels"`
	} `json:"commonMetadata"`
	// These two are of older versions of Flux.
	PatchesStrategicMerge []json.RawMessage `json:"patchesStrategicMerge"`
	PatchesJSON6902       []json.RawMessage `json:"patchesJson6902"`
}

// apply changes a kustomization as the options in n say.
func apply(n *yaml.Node, k *types.Kustomization) error {
	var o options
	if tree.IsNull(n) {
		return nil
	} else if err := json.Unmarshal([]byte(manifest.JSON(tree.Expand(n))), &o); err != nil {
		return err
	}
	if len(o.PatchesStrategicMerge)+len(o.PatchesJSON6902) > 0 {
		return errors.New("it has patchesStrategicMerge or patchesJson6902; move those to patches")
	}
	k.Patches, k.Components = slices.Concat(k.Patches, withoutOurs(o.Patches)), slices.Concat(k.Components, o.Components)
	k.Namespace = cmp.Or(o.TargetNamespace, o.Namespace, k.Namespace)
	k.NamePrefix, k.NameSuffix = cmp.Or(o.NamePrefix, k.NamePrefix), cmp.Or(o.NameSuffix, k.NameSuffix)
	for _, labels := range []map[string]string{o.CommonLabels, o.CommonMetadata.Labels} {
		if len(labels) > 0 {
			k.Labels = append(slices.Clip(k.Labels), types.Label{Pairs: labels})
		}
	}
	return nil
}

func withoutOurs(patches []types.Patch) []types.Patch {
	return slices.DeleteFunc(slices.Clone(patches), func(p types.Patch) bool { return patch.IsOurs(p.Patch) })
}

// newBuild returns what the carrier's host does with the manifests from an origin.
func (c carrier) newBuild(kustomizations *overlay.Tree, from origin) (b build, err error) {
	b.rendered = from.manifests
	b.recipe = overlay.Recipe{Folder: cmp.Or(from.folder, c.document.File.Folder()), Manifests: from.manifests}
	k, spec := &b.recipe.Kustomization, tree.Get(c.node, "spec")
	if from.manifests == nil || c.kind == kustomizationFile {
		if *k, err = kustomizations.Load(b.recipe.Folder); err != nil {
			return b, err
		}
	}
	switch c.kind {
	case kustomizationFile:
		k.Patches = withoutOurs(k.Patches)
	case fluxKustomization:
		err = apply(spec, k)
	case application:
		_, s := c.argoSource()
		b.namespace, err = text(spec, "destination", "namespace"), apply(tree.Get(s, "kustomize"), k)
	case helmRelease:
		b.namespace = helm.Namespace(c.node)
		b.recipe.Manifests, err = c.postRender(kustomizations, b.recipe)
	}
	// Manifests that are given stand for all that it lists. So do a source's components, which are not here.
	if from.manifests != nil {
		if k.Resources = nil; c.kind != kustomizationFile {
			k.Components = nil
		}
	}
	return b, err
}

// postRender returns a recipe's manifests after each of a HelmRelease's own post-renderers.
func (c carrier) postRender(kustomizations *overlay.Tree, r overlay.Recipe) ([]byte, error) {
	for _, renderer := range c.others() {
		r.Kustomization = types.Kustomization{}
		if err := apply(tree.Get(renderer, "kustomize"), &r.Kustomization); err != nil {
			return nil, err
		}
		if len(r.Kustomization.Patches) == 0 {
			continue
		}
		built, err := kustomizations.BuildRecipe(r)
		if err != nil {
			return nil, err
		}
		r.Manifests = []byte{}
		for _, b := range built {
			r.Manifests = fmt.Appendf(r.Manifests, "---\n%s\n", manifest.JSON(withoutBuildNotes(b.Node.YNode())))
		}
	}
	return r.Manifests, nil
}

// withoutBuildNotes returns a resource without the annotations that kustomize uses while it builds.
func withoutBuildNotes(resource *yaml.Node) *yaml.Node {
	draft := tree.Draft{Root: resource}
	for key := range tree.Index(tree.Get(resource, "metadata", "annotations")) {
		if strings.HasPrefix(key, "internal.config.kubernetes.io/") || key == "config.kubernetes.io/origin" {
			draft.Delete(tree.Keys("metadata", "annotations", key), 1)
		}
	}
	return draft.Root
}

// argoSource returns the source of an Application that has manifests, or nil if that is not exactly one.
func (c carrier) argoSource() (tree.Path, *yaml.Node) {
	sources := tree.Items(tree.Get(c.node, "spec", "sources"))
	if len(sources) == 0 {
		return tree.Keys("spec", "source"), tree.Get(c.node, "spec", "source")
	}
	hasManifests := func(s *yaml.Node) bool { return tree.Get(s, "path") != nil || tree.Get(s, "chart") != nil }
	i := slices.IndexFunc(sources, hasManifests)
	if i < 0 || slices.ContainsFunc(sources[i+1:], hasManifests) {
		return nil, nil
	}
	return tree.Keys("spec", "sources").Item(i), sources[i]
}

const usePlugin = "Give it podplace as a config management plugin, which docs/argocd.md describes."

// takesNoPatches says why a carrier cannot have any, or is empty. folder is that of its manifests, if it is known.
func (c carrier) takesNoPatches(folder string) string {
	if c.kind != application {
		return ""
	}
	_, s := c.argoSource()
	switch {
	case s == nil:
		return "it has several sources with manifests, or none. Give each an Application of its own."
	case tree.Get(s, "chart") != nil || tree.Get(s, "helm") != nil || folder != "" && source.IsChart(folder):
		return "Argo CD applies no patches to a Helm source. " + usePlugin
	case tree.Get(s, "plugin") != nil:
		return "Argo CD applies no patches to what a plugin renders. Pipe that to podplace rewrite in the plugin."
	case tree.Get(s, "directory") != nil || folder != "" && source.KustomizationIn(folder) == "":
		return "Argo CD applies patches only to a folder with a kustomization. Add one in " + filepath.Clean(text(s, "path")) + "."
	}
	return ""
}
