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

func isKustomization(path string) bool {
	return slices.Contains([]string{"kustomization.yaml", "kustomization.yml", "Kustomization"}, filepath.Base(path))
}

// Patches are the files that a kustomization in the input lists as patches.
type Patches struct {
	// onDisk goes by a File's Target, and annotated by the paths in a host's annotations.
	onDisk, annotated map[string]bool
}

// FindPatches reads the kustomizations among the documents.
func FindPatches(documents []Document) Patches {
	var onDisk, annotated []listing
	for _, d := range documents {
		if !d.mayListPatches() {
			continue
		}
		root, _ := d.Content.Parse() // The run reports a document that does not parse.
		if d.File.Name != "" {
			onDisk = append(onDisk, listing{d.File.Name, root})
		}
		for o := range manifest.Objects(root, d.List) {
			file, _ := Annotated(o.Node)
			annotated = append(annotated, listing{file, o.Node})
		}
	}
	return Patches{listedPatches(onDisk, resolve), listedPatches(annotated, cleanPath)}
}

// Has reports whether a resource in d is a patch. annotated is the file that its host says it came from.
func (p Patches) Has(d Document, annotated string) bool {
	return p.onDisk[d.File.Target] || annotated != "" && p.annotated[cleanPath(annotated)]
}

func cleanPath(path string) string {
	return filepath.ToSlash(filepath.Clean(path))
}

// mayListPatches saves parsing the documents that cannot.
func (d Document) mayListPatches() bool {
	// The old annotation's name is part of the new one's.
	annotated := d.Content.Mentions(legacyPath)
	return isKustomization(d.File.Name) || annotated && d.Content.Mentions("ustomization") ||
		(annotated || d.File.Name != "") && d.Content.Mentions("Transformer") && d.Content.Mentions("builtin")
}

// listedPatches returns the patches of the kustomizations among listings. identify gives each file one name.
func listedPatches(listings []listing, identify func(path string) string) map[string]bool {
	transformers := map[string][]*yaml.Node{}
	for _, l := range listings {
		if entries := transformerPatches(l.root); entries != nil {
			transformers[identify(l.file)] = append(transformers[identify(l.file)], entries...)
		}
	}
	patches := map[string]bool{}
	for _, l := range listings {
		if isKustomization(l.file) {
			for _, entry := range l.patchEntries(transformers, identify) {
				patches[identify(l.locate(entry))] = true
			}
		}
	}
	return patches
}

// locate returns the path in one of a kustomization's entries.
// It starts at the kustomization, even in a transformer's file.
func (l listing) locate(entry *yaml.Node) string {
	path := tree.Text(entry) + tree.Text(tree.Get(entry, "path"))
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
		for _, d := range manifest.Split("", []byte(tree.Text(t))).Documents {
			inline, _ := d.Parse()
			entries = append(entries, transformerPatches(inline)...)
		}
	}
	return entries
}

// transformerPatches returns the entries that name files, if config is one of kustomize's own patch transformers.
func transformerPatches(config *yaml.Node) []*yaml.Node {
	apiVersion, kind := tree.Text(tree.Get(config, "apiVersion")), tree.Text(tree.Get(config, "kind"))
	if apiVersion != "builtin" || !strings.HasPrefix(kind, "Patch") {
		return nil
	}
	return append([]*yaml.Node{config}, tree.Items(tree.Get(config, "paths"))...)
}
