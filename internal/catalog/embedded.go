package catalog

import (
	"embed"
	"fmt"
	"strings"
	"sync"

	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/shorthand"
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

// files returns, by name, a function that decodes each file once. Decoding them all would take longer than most runs.
var files = sync.OnceValue(func() map[string]func() []*Entry {
	list, _ := kindFiles.ReadDir("kinds")
	loaders := map[string]func() []*Entry{}
	for _, file := range list {
		loaders[file.Name()] = sync.OnceValue(func() []*Entry {
			text, _ := kindFiles.ReadFile("kinds/" + file.Name())
			return mustLoad(file.Name(), text)
		})
	}
	return loaders
})

// mustLoad decodes a list of entries. It panics on a bad one, which the tests rule out.
func mustLoad(name string, text []byte) []*Entry {
	root, err := manifest.Parse(text)
	var kinds []v1alpha1.Kind
	check := validate.Checker{Problems: shorthand.Strict.Decode(root, nil, &kinds)}
	entries := compile(&check, nil, kinds, func(v1alpha1.Kind) bool { return name == builtinFile })
	if err != nil || len(check.Problems) > 0 {
		panic(fmt.Sprintf("catalog %s: %v %v", name, err, check.Problems))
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
		for _, e := range files()[l.file]() {
			if e.Group == group && e.Kind.Kind == kind && e.Name == l.name {
				found = append(found, e)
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
