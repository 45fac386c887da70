package source

import (
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/tree"
)

// A listing is a document that may name patches: a kustomization, or the config of a transformer.
type listing struct {
	file string
	root *yaml.Node
}

// Role is what a file is to kustomize.
type Role int

// The roles. Of two that kustomizations give one file, the later one here counts.
const (
	Unlisted Role = iota
	// NamedPatch is a file that nothing lists, but whose name says that it is a patch.
	NamedPatch
	Resource
	Patch
)

// Roles are those that the kustomizations among a host's resources give, by the paths in its annotations.
type Roles map[string]Role

// FindRoles reads the kustomizations among the documents.
func FindRoles(documents []Document) Roles {
	var listings []listing
	for _, d := range documents {
		if !d.mayListPatches() {
			continue
		}
		root, _ := d.Content.Parse() // The run reports a document that does not parse.
		for o := range manifest.Objects(root, d.List) {
			file, _ := Annotated(o.Node)
			listings = append(listings, listing{file, o.Node})
		}
	}
	return listedRoles(listings, cleanPath)
}

// Of returns the role of a resource's file. It is in d, and annotated is the file that its host says it came from.
func (r Roles) Of(d Document, annotated string) Role {
	if annotated == "" {
		return d.File.Role
	}
	return max(d.File.Role, roleOf(annotated, r[cleanPath(annotated)]))
}

func cleanPath(path string) string {
	return filepath.ToSlash(filepath.Clean(path))
}

// mayListPatches saves parsing the documents that cannot.
func (d Document) mayListPatches() bool {
	// The old annotation's name is part of the new one's.
	return d.Content.Mentions(legacyPath) &&
		(d.Content.Mentions("ustomization") || d.Content.Mentions("Transformer") && d.Content.Mentions("builtin"))
}

// listedRoles returns the files that the kustomizations among listings name. identify gives each file one name.
func listedRoles(listings []listing, identify func(path string) string) Roles {
	transformers := map[string][]*yaml.Node{}
	for _, l := range listings {
		if entries := transformerPatches(l.root); entries != nil {
			transformers[identify(l.file)] = append(transformers[identify(l.file)], entries...)
		}
	}
	roles := Roles{}
	give := func(l listing, entries []*yaml.Node, role Role) {
		for _, entry := range entries {
			path := identify(l.locate(entry))
			roles[path] = max(roles[path], role)
		}
	}
	for _, l := range listings {
		if IsKustomization(l.file) {
			give(l, tree.Items(tree.Get(l.root, "resources")), Resource)
			give(l, l.patchEntries(transformers, identify), Patch)
		}
	}
	return roles
}

// locate returns the path in one of a kustomization's entries.
// It starts at the kustomization, even in a transformer's file.
func (l listing) locate(entry *yaml.Node) string {
	path := tree.Text(entry) + tree.TextAt(entry, "path")
	if filepath.IsAbs(path) {
		return path
	}
	folder, _ := filepath.Split(l.file)
	return folder + path
}

// patchEntries returns a kustomization's entries that name patches, and those
// of its transformers, which are given by file.
func (l listing) patchEntries(transformers map[string][]*yaml.Node, identify func(string) string) []*yaml.Node {
	field := func(name string) []*yaml.Node { return tree.Items(tree.Get(l.root, name)) }
	entries := slices.Concat(field("patches"), field("patchesStrategicMerge"), field("patchesJson6902"))
	for _, t := range field("transformers") {
		// An entry is a file, a folder, or the config itself.
		path := identify(l.locate(t))
		for file, named := range transformers {
			if strings.HasPrefix(filepath.ToSlash(file)+"/", filepath.ToSlash(path)+"/") {
				entries = append(entries, named...)
			}
		}
		for _, inline := range manifest.Split("", []byte(tree.Text(t))).Roots() {
			entries = append(entries, transformerPatches(inline)...)
		}
	}
	return entries
}

// transformerPatches returns the entries that name files, if config is one of kustomize's own patch transformers.
func transformerPatches(config *yaml.Node) []*yaml.Node {
	apiVersion, kind := tree.TextAt(config, "apiVersion"), tree.TextAt(config, "kind")
	if apiVersion != "builtin" || !strings.HasPrefix(kind, "Patch") {
		return nil
	}
	return append([]*yaml.Node{config}, tree.Items(tree.Get(config, "paths"))...)
}
