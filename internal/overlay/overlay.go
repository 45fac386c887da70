// Package overlay finds the top-level kustomizations of an input, and builds them in memory.
package overlay

import (
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"podplace.dev/podplace/internal/catalog"
	"podplace.dev/podplace/internal/source"
)

// Overlay is a kustomization, with all that it includes. Paths are absolute, and have no links.
type Overlay struct {
	// File is nil if the kustomization is not in the input.
	File *source.File
	// Resources holds the files that it lists as such, and Patches those that it lists as patches.
	Resources, Patches map[string]bool
	// Placing holds the files with patches or generators that could change where pods run.
	Placing map[string]bool
	// Renames says that it changes names, namespaces, labels or annotations, which targets look at.
	Renames bool
	// Obstacles are why it cannot be built.
	Obstacles []Obstacle

	folder      string
	isComponent bool
}

// An Obstacle is something in a kustomization that takes the network, a program, or a file that is not there.
type Obstacle struct {
	// File is the kustomization, and What a phrase that follows its name.
	File, What string
	Effect     Effect
}

// Effect is what an obstacle could do to a build's pods.
type Effect int

// The effects. RunsRules is that of podplace's own function.
const (
	None Effect = iota
	RunsRules
	Any
)

// Tree holds the kustomizations that an input leads to.
type Tree struct {
	input   *source.Input
	reader  source.Reader
	catalog *catalog.Catalog
	// byFolder holds each kustomization that was read, and included those that another one lists.
	byFolder map[string]*Overlay
	included map[string]bool
	// parsed holds the text of each kustomization's file, as kustomize reads it.
	parsed map[string]types.Kustomization
	// texts caches the files that are not in the input.
	texts map[string][]byte
	// brief caches the input's files without their schemas.
	brief map[viewedFile][]byte
}

// Read returns the tree of an input's kustomizations.
func Read(input *source.Input, reader source.Reader, kinds *catalog.Catalog) *Tree {
	t := &Tree{
		input: input, reader: reader, catalog: kinds, byFolder: map[string]*Overlay{}, included: map[string]bool{},
		parsed: map[string]types.Kustomization{}, texts: map[string][]byte{}, brief: map[viewedFile][]byte{},
	}
	for _, f := range input.Files {
		if source.IsKustomization(f.Name) && f.Unrendered == "" {
			t.read(f.Folder()).File = f
		}
	}
	return t
}

// TopLevel returns the kustomizations in the input that no other includes. A Component is never one.
func (t *Tree) TopLevel() []*Overlay {
	var top []*Overlay
	for _, folder := range slices.Sorted(maps.Keys(t.byFolder)) {
		if o := t.byFolder[folder]; o.File != nil && !o.isComponent && !t.included[folder] {
			top = append(top, o)
		}
	}
	return top
}

// At returns the kustomization in a folder, or nil if the input leads to none there.
func (t *Tree) At(folder string) *Overlay { return t.byFolder[folder] }

// include adds what another kustomization holds.
func (o *Overlay) include(other *Overlay) {
	maps.Copy(o.Resources, other.Resources)
	maps.Copy(o.Patches, other.Patches)
	maps.Copy(o.Placing, other.Placing)
	o.Renames = o.Renames || other.Renames
	for _, obstacle := range other.Obstacles {
		if !slices.Contains(o.Obstacles, obstacle) {
			o.Obstacles = append(o.Obstacles, obstacle)
		}
	}
}

// text returns that of a file, without edits.
func (t *Tree) text(path string) ([]byte, error) {
	if f := t.input.File(path); f != nil && f.Unrendered == "" {
		return f.Stream.Text, nil
	}
	if text, ok := t.texts[path]; ok {
		return text, nil
	}
	text, err := t.reader.Text(path)
	if err == nil {
		t.texts[path] = text
	}
	return text, err
}
