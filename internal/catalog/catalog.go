// Package catalog knows where each kind of resource keeps its pods' placement.
// The knowledge is data: the files in kinds/, and a config's spec.kinds.
package catalog

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/shorthand"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/internal/validate"
	"podplace.dev/podplace/transformer/v1alpha1"
)

//go:embed kinds/*.yaml
var embedded embed.FS

const builtinFile = "builtin"

// An Entry is a Kind that is ready for use.
type Entry struct {
	v1alpha1.Kind
	// Builtin kinds hold plain pod specs, so one with no containers is a patch.
	Builtin bool
	// EmbeddedPath is Embedded, parsed.
	EmbeddedPath tree.Path
	parts        []part
}

// A file of the catalog is decoded when a kind that it mentions is first looked up,
// because decoding them all would take longer than most runs do.
type file struct {
	text    string
	entries func() []*Entry
}

var files = sync.OnceValue(func() []file {
	names, _ := fs.Glob(embedded, "kinds/*.yaml")
	var result []file
	for _, name := range names {
		text, _ := embedded.ReadFile(name)
		result = append(result, file{string(text), sync.OnceValue(func() []*Entry {
			return mustLoad(strings.TrimSuffix(path.Base(name), ".yaml"), text)
		})})
	}
	return result
})

// Preload decodes the catalog on a spare core, if there is one, so that a run need not stop for it.
func Preload() {
	if runtime.GOMAXPROCS(0) > 1 {
		go new(Catalog).All()
	}
}

// mustLoad panics on a bad file, which the tests rule out.
func mustLoad(ecosystem string, text []byte) []*Entry {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		panic(fmt.Sprintf("catalog %s: %v", ecosystem, err))
	}
	var kinds []v1alpha1.Kind
	check := validate.Checker{Problems: shorthand.Strict.Decode(document.Content[0], nil, &kinds)}
	entries := compile(&check, nil, kinds, func(v1alpha1.Kind) bool { return ecosystem == builtinFile })
	if len(check.Problems) > 0 {
		panic(fmt.Sprintf("catalog %s: %v", ecosystem, check.Problems))
	}
	return entries
}

// Catalog is the embedded catalog, below the entries of a config.
type Catalog struct {
	own []*Entry
	// candidates caches the embedded entries for each groupKind.
	candidates sync.Map
}

type groupKind struct{ group, kind string }

// New returns the catalog with kinds added. What is wrong with them goes to check.
func New(check *validate.Checker, at tree.Path, kinds []v1alpha1.Kind) *Catalog {
	c := &Catalog{}
	c.own = compile(check, at, kinds, func(k v1alpha1.Kind) bool {
		return slices.ContainsFunc(c.embedded(k.Group, k.Kind), func(e *Entry) bool { return e.Builtin })
	})
	// Of two entries for one kind, the later one wins.
	slices.Reverse(c.own)
	return c
}

// Lookup returns the entry for a resource, or nil.
func (c *Catalog) Lookup(group, version, kind, name string) *Entry {
	for _, entries := range [][]*Entry{c.own, c.embedded(group, kind)} {
		for _, e := range entries {
			if e.covers(group, kind) && (e.Name == "" || e.Name == name) &&
				(len(e.Versions) == 0 || slices.Contains(e.Versions, version)) {
				return e
			}
		}
	}
	return nil
}

// Versions returns the versions in which a kind has pods, if its entries name any.
func (c *Catalog) Versions(group, kind string) []string {
	var versions []string
	for _, e := range slices.Concat(c.own, c.embedded(group, kind)) {
		if e.covers(group, kind) && e.Name == "" && len(e.Components) > 0 {
			versions = append(versions, e.Versions...)
		}
	}
	slices.Sort(versions)
	return slices.Compact(versions)
}

// IsLookAlike reports whether a whole group of kinds is known to have no pods.
func (c *Catalog) IsLookAlike(group, kind string) bool {
	return slices.ContainsFunc(slices.Concat(c.own, wildcardEntries()), func(e *Entry) bool {
		return len(e.Components) == 0 && e.Name == "" && e.covers(group, kind)
	})
}

// wildcardEntries are those of the files that have an entry for every kind of a group.
var wildcardEntries = sync.OnceValue(func() []*Entry {
	var entries []*Entry
	for _, f := range files() {
		if strings.Contains(f.text, `kind: "*"`) {
			entries = append(entries, f.entries()...)
		}
	}
	return entries
})

// IsKubernetesGroup reports whether an API group is built into Kubernetes.
func IsKubernetesGroup(group string) bool {
	name, official := strings.CutSuffix(group, ".k8s.io")
	return !strings.Contains(group, ".") || official && slices.Contains([]string{
		"admissionregistration", "apiextensions", "apiregistration", "authentication", "authorization", "certificates",
		"coordination", "discovery", "events", "flowcontrol.apiserver", "networking", "node", "rbac.authorization",
		"resource", "scheduling", "storage",
	}, name)
}

// All returns every entry: the config's, then the embedded ones by file.
func (c *Catalog) All() []*Entry {
	all := slices.Clone(c.own)
	for _, f := range files() {
		all = append(all, f.entries()...)
	}
	return all
}

func (c *Catalog) embedded(group, kind string) []*Entry {
	if cached, ok := c.candidates.Load(groupKind{group, kind}); ok {
		return cached.([]*Entry)
	}
	var found []*Entry
	for _, f := range files() {
		if !strings.Contains(f.text, "kind: "+kind+"\n") && !strings.Contains(f.text, "kind: "+kind+",") || !strings.Contains(f.text, group) {
			continue
		}
		for _, e := range f.entries() {
			if e.Group == group && e.Kind.Kind == kind {
				found = append(found, e)
			}
		}
	}
	c.candidates.Store(groupKind{group, kind}, found)
	return found
}

func (e *Entry) covers(group, kind string) bool {
	suffix, below := strings.CutPrefix(e.Group, "*")
	return (e.Group == group || below && strings.HasSuffix(group, suffix)) && (e.Kind.Kind == kind || e.Kind.Kind == "*")
}

// ComponentNames returns the names that targets can pick the entry's components by.
// The names of instances show as the path that they come from, in angle brackets.
func (e *Entry) ComponentNames() []string {
	var names []string
	for _, c := range e.Components {
		name := c.Name
		if name == "" && c.NameFrom != "" {
			name = "<" + c.NameFrom + ">"
		}
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Expanded returns the entry's Kind with the path of each field written out, where podFields stood for them.
func (e *Entry) Expanded() v1alpha1.Kind {
	kind := e.Kind
	kind.Components = slices.Clone(kind.Components)
	for i, p := range e.parts {
		if c := &kind.Components[i]; c.PodFields != "" {
			c.PodFields = ""
			for f, path := range ownPaths(c) {
				*path = p.fields[f].String()
			}
		}
	}
	return kind
}
