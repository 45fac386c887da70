// Package workload turns documents into resources, and resources into pods.
// Its Index holds what the rest of the input says about them.
package workload

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/catalog"
	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/source"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/internal/validate"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// Index knows the catalog, and what the documents of one run say about each other.
type Index struct {
	catalog          *catalog.Catalog
	defaultNamespace string
	crds             *crdIndex
	patches          source.Patches
}

// NewIndex returns the index of a run. It may be used from several goroutines.
func NewIndex(spec v1alpha1.Spec, documents []source.Document) *Index {
	return &Index{
		catalog:          catalog.New(&validate.Checker{}, nil, spec.Kinds),
		defaultNamespace: spec.DefaultNamespace,
		crds:             newCRDIndex(documents),
		patches:          source.FindPatches(documents),
	}
}

// Resources returns the resources in a document, whose tree is root, and what is wrong with its outline.
// Lists and Templates are among them, with no pods of their own.
func (x *Index) Resources(d source.Document, root *yaml.Node) ([]*Resource, finding.List) {
	var (
		resources []*Resource
		findings  finding.List
	)
	for o := range manifest.Objects(root, d.List) {
		// A chart's values may have a kind too.
		if o.APIVersion == "" && tree.Get(o.Node, "metadata") == nil && !manifest.IsList(o.Node) {
			continue
		}
		r := x.newResource(d, o)
		if problem := r.outlineProblem(); problem != nil {
			findings = append(findings, r.Locate(problem.Path).Finding(finding.InvalidInput, "%s", problem.Message))
			continue
		}
		resources = append(resources, r)
	}
	return resources, findings
}

func (x *Index) newResource(d source.Document, o manifest.Object) *Resource {
	r := &Resource{Node: o.Node, Path: o.Path, Version: o.APIVersion, document: d}
	r.metadata = tree.Get(o.Node, "metadata")
	if group, version, grouped := strings.Cut(o.APIVersion, "/"); grouped {
		r.Group, r.Version = group, version
	}
	r.name = tree.Text(tree.Get(r.metadata, "name"))
	r.ID = finding.Resource{
		APIVersion: o.APIVersion, Kind: o.Kind, Namespace: tree.Text(tree.Get(r.metadata, "namespace")),
		Name: cmp.Or(r.name, tree.Text(tree.Get(r.metadata, "generateName"))),
	}
	r.defaultNamespace = x.defaultNamespace
	r.readAnnotations(o.Node)
	for _, parent := range slices.Backward(o.Parents) {
		r.readAnnotations(parent)
		r.InTemplate = r.InTemplate || manifest.IsTemplate(parent)
	}
	r.InPatch = x.patches.Has(d, r.annotatedFile)
	if manifest.IsList(o.Node) || manifest.IsTemplate(o.Node) {
		return r
	}
	switch r.Entry = x.catalog.Lookup(r.Group, r.Version, o.Kind, r.name); {
	case r.Local:
	case r.Entry == nil:
		r.Unknown = x.guess(r)
	case len(r.Entry.Components) > 0 && !r.Entry.Builtin && r.Entry.EmbeddedPath == nil:
		r.crd = x.crds.find(r.Group, o.Kind)
	}
	return r
}
