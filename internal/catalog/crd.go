package catalog

import (
	"reflect"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// CRDKind is the kind of a CustomResourceDefinition.
const CRDKind = "CustomResourceDefinition"

// CRD is what a CustomResourceDefinition says about where fields may stand.
type CRD struct {
	Group, Kind   string
	clusterScoped bool
	// Versions are the served versions that have a schema.
	Versions []Version
}

// Version is one version of a CRD.
type Version struct {
	Name   string
	Schema *yaml.Node
}

// ReadCRDs returns the CRDs in a document.
func ReadCRDs(root *yaml.Node) []*CRD {
	var crds []*CRD
	for o := range manifest.Objects(root, nil) {
		if o.Kind == CRDKind {
			crds = append(crds, readCRD(o.Node))
		}
	}
	return crds
}

func readCRD(resource *yaml.Node) *CRD {
	spec := tree.Get(resource, "spec")
	crd := &CRD{
		Group:         tree.Text(tree.Get(spec, "group")),
		Kind:          tree.Text(tree.Get(spec, "names", "kind")),
		clusterScoped: tree.Text(tree.Get(spec, "scope")) == "Cluster",
	}
	for _, v := range tree.Items(tree.Get(spec, "versions")) {
		if schema := tree.Get(v, "schema", "openAPIV3Schema"); schema != nil && tree.Text(tree.Get(v, "served")) != "false" {
			crd.Versions = append(crd.Versions, Version{tree.Text(tree.Get(v, "name")), schema})
		}
	}
	return crd
}

// Drops reports whether the API server would prune the field at path from a resource of the given version.
func (c *CRD) Drops(version string, path tree.Path) bool {
	i := slices.IndexFunc(c.Versions, func(v Version) bool { return v.Name == version })
	if i < 0 {
		return false
	}
	_, kept := c.Versions[i].Field(path)
	return !kept
}

// Field returns the schema of the field at path, and whether the API server
// keeps that field. One that is kept has no schema if its parent takes any field.
func (v Version) Field(path tree.Path) (schema *yaml.Node, kept bool) {
	schema = v.Schema
	for _, step := range path {
		next := tree.Get(schema, "properties", step.Key)
		if step.InList {
			next = tree.Get(schema, "items")
		} else if next == nil {
			next = tree.Get(schema, "additionalProperties")
		}
		if !tree.Is(next, yaml.MappingNode) {
			return nil, tree.Text(next) == "true" || tree.Text(tree.Get(schema, "x-kubernetes-preserve-unknown-fields")) == "true"
		}
		schema = next
	}
	return schema, true
}

// Kinds derives catalog entries from the schemas: one, unless the versions differ.
func (c *CRD) Kinds() []v1alpha1.Kind {
	var kinds []v1alpha1.Kind
	for _, v := range c.Versions {
		components := (&deriver{fromSchema: true}).derive(example(v.Schema))
		if i := slices.IndexFunc(kinds, func(k v1alpha1.Kind) bool { return reflect.DeepEqual(k.Components, components) }); i >= 0 {
			kinds[i].Versions = append(kinds[i].Versions, v.Name)
		} else {
			kinds = append(kinds, v1alpha1.Kind{Group: c.Group, Kind: c.Kind, Versions: []string{v.Name}, ClusterScoped: c.clusterScoped, Components: components})
		}
	}
	if len(kinds) == 1 {
		kinds[0].Versions = nil
	}
	return slices.DeleteFunc(kinds, func(k v1alpha1.Kind) bool { return len(k.Components) == 0 })
}

// anyKey stands in an example for every key of a map.
var anyKey = tree.String("*")

// example returns a resource that has every field of a schema, for a deriver to read.
func example(schema *yaml.Node) *yaml.Node {
	if items := tree.Get(schema, "items"); items != nil {
		return tree.List(example(items))
	}
	n := tree.Map()
	for key, property := range tree.Entries(tree.Get(schema, "properties")) {
		n.Content = append(n.Content, key, example(property))
	}
	if values := tree.Get(schema, "additionalProperties"); values != nil {
		n.Content = append(n.Content, anyKey, example(values))
	}
	if kind := tree.Text(tree.Get(schema, "type")); kind != "object" && kind != "" {
		return tree.String("")
	}
	return n
}
