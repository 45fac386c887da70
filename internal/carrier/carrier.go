// Package carrier writes patches into the resources that carry them to a host which runs no plugins:
// a HelmRelease, a Flux Kustomization, an Argo CD Application or a kustomization.yaml.
package carrier

import (
	"slices"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/patch"
	"podplace.dev/podplace/internal/source"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/transformer/v1alpha1"
)

type kind int

const (
	kustomizationFile kind = iota
	helmRelease
	fluxKustomization
	application
)

var kinds = map[[2]string]kind{
	{"helm.toolkit.fluxcd.io", "HelmRelease"}:        helmRelease,
	{"kustomize.toolkit.fluxcd.io", "Kustomization"}: fluxKustomization,
	{"argoproj.io", "Application"}:                   application,
}

// A carrier is one such resource in the input.
type carrier struct {
	kind     kind
	location finding.Location
	document source.Document
	// node is the resource, and path leads to it from the root of its document.
	node *yaml.Node
	path tree.Path
}

// find returns the carriers in an input, and the errors of the documents that do not parse.
func find(input *source.Input) ([]carrier, finding.List) {
	var (
		carriers []carrier
		failures finding.List
	)
	for _, d := range source.Documents(input.Files...) {
		isFile := source.IsKustomization(d.File.Name)
		mayCarry := d.Content.Mentions("toolkit.fluxcd.io/") || d.Content.Mentions("argoproj.io/")
		if d.File.Role == source.Patch || d.File.Unrendered != "" || !isFile && !mayCarry {
			continue
		}
		root, err := d.Content.Parse()
		switch {
		case err != nil:
			failures = append(failures, d.Locate(manifest.LineOf(err)).Finding(finding.InvalidInput, "%v", err))
		case isFile && text(root, "kind") != types.ComponentKind:
			at := finding.Location{File: d.File.Name, Resource: finding.Resource{Kind: types.KustomizationKind}}
			carriers = append(carriers, carrier{kustomizationFile, at, d, root, nil})
		default:
			carriers = append(carriers, resourcesIn(d, root)...)
		}
	}
	return carriers, failures
}

func resourcesIn(d source.Document, root *yaml.Node) []carrier {
	var carriers []carrier
	for o := range manifest.Objects(root, d.List) {
		group, _ := manifest.SplitAPIVersion(o.APIVersion)
		k, carries := kinds[[2]string{group, o.Kind}]
		if metadata := tree.Get(o.Node, "metadata"); carries && text(metadata, "annotations", "podplace.dev/skip") != "true" {
			at := d.Locate(o.Node.Line)
			at.Resource = finding.Resource{
				APIVersion: o.APIVersion, Kind: o.Kind, Namespace: text(metadata, "namespace"), Name: text(metadata, "name"),
			}
			carriers = append(carriers, carrier{k, at, d, o.Node, o.Path})
		}
	}
	return carriers
}

func text(n *yaml.Node, keys ...string) string { return tree.Text(tree.Get(n, keys...)) }

func isOurs(item *yaml.Node) bool { return patch.IsOurs(text(item, "patch")) }

// patchesPath returns that of the list which gets the patches or, for a HelmRelease, the post-renderer that holds them.
func (c carrier) patchesPath() tree.Path {
	switch c.kind {
	case helmRelease:
		return tree.Keys("spec", "postRenderers")
	case fluxKustomization:
		return tree.Keys("spec", "patches")
	case application:
		path, _ := c.argoSource()
		return path.Key("kustomize", "patches")
	}
	return tree.Keys("patches")
}

// others returns the items of that list without what podplace wrote.
func (c carrier) others() []*yaml.Node {
	list, _ := tree.Lookup(c.node, c.patchesPath())
	items := slices.Clone(tree.Items(list))
	if c.kind != helmRelease {
		return slices.DeleteFunc(items, isOurs)
	}
	var kept []*yaml.Node
	for _, renderer := range items {
		path := tree.Keys("kustomize", "patches")
		list := tree.Get(renderer, "kustomize", "patches")
		own := slices.DeleteFunc(slices.Clone(tree.Items(list)), isOurs)
		switch {
		case len(own) == len(tree.Items(list)):
		case len(own) > 0:
			renderer = tree.Apply(renderer, []tree.Edit{{Path: path, New: tree.WithContent(list, own)}})
		default:
			if renderer = tree.Apply(renderer, []tree.Edit{{Path: path}}); tree.IsEmpty(renderer) {
				continue
			}
		}
		kept = append(kept, renderer)
	}
	return kept
}

// write puts patches in place of those from an earlier run. With a spec, it notes that they are all that its rules need.
func (c carrier) write(patches []types.Patch, spec *v1alpha1.Spec) error {
	ours := patch.Encode(patches)
	if c.kind == helmRelease && ours != nil {
		ours = []*yaml.Node{tree.Map(tree.String("kustomize"), tree.Map(tree.String("patches"), tree.List(ours...)))}
	}
	var edits []tree.Edit
	set := func(path tree.Path, value *yaml.Node, keep int) {
		if old, _ := tree.Lookup(c.node, path); !tree.Equal(old, value) && (value != nil || !tree.IsEmpty(old)) {
			edits = append(edits, tree.Edit{Path: path, Old: old, New: value, Keep: keep})
		}
	}
	path := c.patchesPath()
	set(path, c.listWith(path, append(c.others(), ours...)), len(path)-1)
	if c.kind != kustomizationFile {
		var stamp *yaml.Node
		if spec != nil {
			stamp = tree.String(patch.Stamp(*spec, tree.Apply(c.node, edits)))
		}
		set(tree.Keys("metadata", "annotations", patch.StampAnnotation), stamp, 1)
	}
	for i := range edits {
		edits[i] = edits[i].Below(c.path)
	}
	return c.document.Content.Edit(func(root *yaml.Node) *yaml.Node { return tree.Apply(root, edits) })
}

// listWith returns the list at path with the given items, or nil for none.
func (c carrier) listWith(path tree.Path, items []*yaml.Node) *yaml.Node {
	if len(items) == 0 {
		return nil
	}
	if old, _ := tree.Lookup(c.node, path); !tree.IsEmpty(old) {
		return tree.WithContent(old, items)
	}
	return tree.List(items...)
}
