package source

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/tree"
)

// markPatches sets the Role of each file, from the kustomizations in the input and in the folders above its files.
func markPatches(r Reader, in *Input) {
	var listings []listing
	seen := map[string]bool{}
	add := func(path string) {
		if !seen[path] {
			seen[path], listings = true, append(listings, r.listings(in, path, Resolve(path))...)
		}
	}
	for _, path := range slices.Concat(kustomizationsAround(in), in.leftOut) {
		add(path)
	}
	for _, l := range listings {
		for _, entry := range tree.Items(tree.Get(l.root, "transformers")) {
			// An entry that is no path is the config itself.
			_ = filepath.WalkDir(l.locate(entry), func(path string, entry fs.DirEntry, err error) error {
				if err == nil && isManifestFile(path, entry) {
					add(path)
				}
				return nil
			})
		}
	}
	roles := listedRoles(listings, Resolve)
	for _, f := range in.Files {
		f.Role = roleOf(f.Name, roles[f.Target])
	}
}

func kustomizationsAround(in *Input) []string {
	var paths []string
	seen := map[string]bool{}
	for _, f := range slices.Concat(in.Files, in.Kustomizations) {
		if f.Name == "" {
			continue
		}
		// A link is listed by the kustomizations around it, and its target by those around that.
		for _, path := range []string{f.Target, f.place} {
			if path == "" || seen[filepath.Dir(path)] {
				continue
			}
			for folder := range FoldersAbove(path) {
				if seen[folder] {
					break
				}
				seen[folder] = true
				if file := KustomizationIn(folder); file != "" {
					paths = append(paths, file)
				}
			}
		}
	}
	return paths
}

// listings returns the documents of a file. One that cannot be read lists nothing.
func (r Reader) listings(in *Input, path, target string) []listing {
	var stream *manifest.Stream
	if f := in.File(target); f != nil {
		stream = f.Stream
	} else {
		text, _ := r.Text(path)
		stream = manifest.Split(path, text)
	}
	var listings []listing
	for _, root := range stream.Roots() {
		if tree.Is(root, yaml.MappingNode) {
			listings = append(listings, listing{path, root})
		}
	}
	return listings
}

// patchWord finds the word patch in a file's name, but not in dispatcher.yaml.
var patchWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[^a-z])patch|Patch|PATCH`) })

// roleOf returns the role of the file with the given name, to which kustomizations have given the role listed.
func roleOf(name string, listed Role) Role {
	if listed != Unlisted || !strings.Contains(strings.ToLower(name), "patch") {
		return listed
	}
	if patchWord().MatchString(filepath.Base(name)) || filepath.Base(filepath.Dir(name)) == "patches" {
		return NamedPatch
	}
	return Unlisted
}
