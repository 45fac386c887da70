package catalog

import (
	"embed"
	"fmt"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/shorthand"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/internal/validate"
	"podplace.dev/podplace/transformer/v1alpha1"
)

//go:embed kinds/*.yaml
var kindFiles embed.FS

// lookupTable has a line for each entry in kindFiles: its group, kind and name, and the file. make index writes it.
//
//go:embed lookup.tsv
var lookupTable string

const builtinFile = "builtin.yaml"

// A storedEntry is an embedded one, which is decoded when it is first needed.
type storedEntry struct {
	groupKind groupKind
	name      string
	entry     func() *Entry
}

// files returns, by name, a function that parses each file once. Decoding them all would take longer than most runs.
var files = sync.OnceValue(func() map[string]func() []storedEntry {
	list, _ := kindFiles.ReadDir("kinds")
	loaders := map[string]func() []storedEntry{}
	for _, file := range list {
		loaders[file.Name()] = sync.OnceValue(func() []storedEntry {
			text, _ := kindFiles.ReadFile("kinds/" + file.Name())
			return mustParse(file.Name(), text)
		})
	}
	return loaders
})

// mustParse reads a list of entries. It panics on a bad one, which the tests rule out.
func mustParse(name string, text []byte) []storedEntry {
	root, err := manifest.Parse(text)
	if err != nil || !tree.Is(root, yaml.SequenceNode) {
		panic(fmt.Sprintf("catalog %s is no list: %v", name, err))
	}
	stored := make([]storedEntry, len(root.Content))
	for i, item := range root.Content {
		key := groupKind{tree.TextAt(item, "group"), tree.TextAt(item, "kind")}
		stored[i] = storedEntry{key, tree.TextAt(item, "name"), sync.OnceValue(func() *Entry {
			var kind v1alpha1.Kind
			at := tree.Path{}.Item(i)
			check := validate.Checker{Problems: shorthand.Strict.Decode(item, at, &kind)}
			entry := compiler{&check, name == builtinFile}.entry(at, kind)
			if len(check.Problems) > 0 {
				panic(fmt.Sprintf("catalog %s: %v", name, check.Problems))
			}
			return entry
		})}
	}
	return stored
}

func decodeAll(stored []storedEntry) []*Entry {
	entries := make([]*Entry, len(stored))
	for i, s := range stored {
		entries[i] = s.entry()
	}
	return entries
}

type groupKind struct{ group, kind string }

// A listing is a line of the lookupTable.
type listing struct {
	groupKind  groupKind
	name, file string
}

type listings struct {
	byKind map[groupKind][]listing
	// wildcards are the look-alikes that stand for whole groups.
	wildcards []groupKind
}

var table = sync.OnceValue(func() listings {
	t := listings{byKind: map[groupKind][]listing{}}
	for line := range strings.Lines(lookupTable) {
		cells := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		key := groupKind{cells[0], cells[1]}
		if strings.Contains(key.group+key.kind, "*") {
			t.wildcards = append(t.wildcards, key)
		} else {
			t.byKind[key] = append(t.byKind[key], listing{key, cells[2], cells[3]})
		}
	}
	return t
})

// embedded returns the entries that may be for a resource of the given kind and name.
func embedded(group, kind, name string) []*Entry {
	var found []*Entry
	for _, l := range table().byKind[groupKind{group, kind}] {
		if l.name != "" && l.name != name {
			continue
		}
		for _, s := range files()[l.file]() {
			if s.groupKind == l.groupKind && s.name == l.name {
				found = append(found, s.entry())
			}
		}
	}
	return found
}

// covers reports whether k, which may hold wildcards, stands for the kind.
func (k groupKind) covers(group, kind string) bool {
	suffix, below := strings.CutPrefix(k.group, "*")
	return (k.group == group || below && strings.HasSuffix(group, suffix)) && (k.kind == kind || k.kind == "*")
}
