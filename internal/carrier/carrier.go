// Package carrier writes patches into the resources that carry them to a host which runs no plugins:
// a HelmRelease, a Flux Kustomization, an Argo CD Application or a kustomization.yaml.
package carrier

import (
	"slices"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/gitops"
	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/source"
	"podplace.dev/podplace/internal/target"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/internal/workload"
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
			failures = append(failures, d.Failure(err))
		case isFile && tree.TextAt(root, "kind") != types.ComponentKind:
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
		if metadata := tree.Get(o.Node, "metadata"); carries && !workload.IsSkipped(o.Node) {
			at := d.Locate(o.Node.Line)
			at.Resource = finding.Resource{
				APIVersion: o.APIVersion, Kind: o.Kind, Namespace: tree.TextAt(metadata, "namespace"), Name: tree.TextAt(metadata, "name"),
			}
			carriers = append(carriers, carrier{k, at, d, o.Node, o.Path})
		}
	}
	return carriers
}

// folder returns that of a Flux Kustomization's or an Application's manifests, if it is in this repository.
func (c carrier) folder(sources gitops.Sources) string {
	switch file := c.document.File.Target; c.kind {
	case fluxKustomization:
		return sources.FluxFolder(file, tree.Get(c.node, "spec"))
	case application:
		_, s := c.argoSource()
		return sources.ArgoFolder(file, s)
	}
	return ""
}

// isExcluded reports whether every rule excludes the carrier itself, as that of a release which is placed by hand.
func (c carrier) isExcluded(rules []v1alpha1.Rule) bool {
	id := c.location.Resource
	group, version := manifest.SplitAPIVersion(id.APIVersion)
	subject := target.Subject{
		Group: group, Version: version, Kind: id.Kind, Names: []string{id.Name}, Metadata: tree.Get(c.node, "metadata"),
	}
	return c.kind != kustomizationFile && len(rules) > 0 && !slices.ContainsFunc(rules, func(rule v1alpha1.Rule) bool {
		// An exclusion that names no kind is meant for pods.
		rule.Exclude = slices.DeleteFunc(slices.Clone(rule.Exclude), func(t v1alpha1.Target) bool { return t.Kind == "" })
		return !target.NewScope(rule).Match(&subject).Excluded
	})
}
