package catalog

import (
	"slices"
	"strings"

	"podplace.dev/podplace/internal/placement"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/internal/validate"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// A part is a Component with its paths parsed and its shorthands expanded.
type part struct {
	component        *v1alpha1.Component
	root, nameFrom   tree.Path
	when             []condition
	fields, inherits placement.ByField[tree.Path]
}

// A condition is one entry of a component's when.
type condition struct {
	path    tree.Path
	value   *string
	negated bool
	// switches says that the component goes when the path does, as no other of its name takes its place.
	switches bool
}

// ownPaths returns the keys of a component that give each field's path.
func ownPaths(c *v1alpha1.Component) placement.ByField[*string] {
	return placement.ByField[*string]{
		placement.Tolerations:  &c.Tolerations,
		placement.NodeSelector: &c.NodeSelector,
		placement.NodeAffinity: &c.NodeAffinity,
	}
}

func inheritedPaths(p *v1alpha1.Paths) placement.ByField[string] {
	return placement.ByField[string]{
		placement.Tolerations:  p.Tolerations,
		placement.NodeSelector: p.NodeSelector,
		placement.NodeAffinity: p.NodeAffinity,
	}
}

type compiler struct {
	check *validate.Checker
	// builtin says that the entry's pod specs are Kubernetes' own, and so have every field.
	builtin bool
}

func compile(check *validate.Checker, at tree.Path, kinds []v1alpha1.Kind, builtin func(v1alpha1.Kind) bool) []*Entry {
	entries := make([]*Entry, len(kinds))
	for i, kind := range kinds {
		entries[i] = compiler{check, builtin(kind)}.entry(at.Item(i), kind)
	}
	return entries
}

func (c compiler) entry(at tree.Path, kind v1alpha1.Kind) *Entry {
	switch {
	case kind.Kind == "":
		c.check.Fail(at, "an entry needs a kind")
	case strings.Contains(kind.Group, "/"):
		c.check.Fail(at.Key("group"), "give the group without a version; versions go in versions")
	case strings.Contains(kind.Group+kind.Kind, "*") && len(kind.Components) > 0:
		c.check.Fail(at, "only an entry with no components may have a * in its group or kind")
	}
	e := &Entry{Kind: kind, Builtin: c.builtin, EmbeddedPath: c.path(at, kind.Embedded, "embedded")}
	if throughLastWildcard(e.EmbeddedPath) != nil {
		c.check.Fail(at.Key("embedded"), "this path cannot hold [] or *")
	}
	for i := range kind.Components {
		e.parts = append(e.parts, c.part(at.Key("components").Item(i), &kind.Components[i]))
	}
	markSwitches(e.parts)
	c.checkOverlap(at, e.parts)
	return e
}

// checkOverlap refuses paths by which one field would be written into another. Components may share a field.
func (c compiler) checkOverlap(at tree.Path, parts []part) {
	holds := map[string]placement.Field{}
	for _, p := range parts {
		for _, f := range placement.Fields {
			holds[p.fields[f].String()] = f
		}
	}
	for i, p := range parts {
		for _, f := range placement.Fields {
			path := p.fields[f]
			for n := 1; n <= len(path); n++ {
				if other, taken := holds[path[:n].String()]; taken && (other != f || n < len(path)) {
					c.check.Fail(at.Key("components").Item(i).Key(f.String()),
						"%s holds the %s; give each field a path of its own", path[:n], other)
				}
			}
		}
	}
}

func markSwitches(parts []part) {
	for _, p := range parts {
		for i, w := range p.when {
			p.when[i].switches = !w.negated && !slices.ContainsFunc(parts, func(other part) bool {
				return other.component.Name == p.component.Name &&
					slices.Contains(other.component.When, "!"+p.component.When[i])
			})
		}
	}
}

// path parses the optional path in the field that keys lead to.
func (c compiler) path(at tree.Path, text string, keys ...string) tree.Path {
	if text == "" {
		return nil
	}
	path, err := tree.ParsePath(text)
	if err != nil {
		c.check.Fail(at.Key(keys...), "%v", err)
	}
	return path
}

func (c compiler) part(at tree.Path, component *v1alpha1.Component) part {
	p := part{component: component}
	p.root, p.nameFrom = c.path(at, component.Root, "root"), c.path(at, component.NameFrom, "nameFrom")
	base := c.path(at, component.PodFields, "podFields")
	if component.PodSpec != "" {
		if base != nil || p.root != nil {
			c.check.Fail(at.Key("podSpec"), "podSpec stands for root and podFields; give it or them")
		}
		base = c.path(at, component.PodSpec, "podSpec")
		p.root = base
	}
	own := ownPaths(component)
	var fieldNames []string
	for _, f := range placement.Fields {
		fieldNames = append(fieldNames, f.String())
		p.fields[f] = c.path(at, *own[f], f.String())
		if p.fields[f] == nil && base != nil && (f.Common() || c.builtin) {
			p.fields[f] = base.Join(f.Path()...)
		}
		if last := len(p.fields[f]) - 1; last >= 0 && p.fields[f][last].Each {
			c.check.Fail(at.Key(f.String()), "the path must end at the field itself, without [] or *")
		}
		if component.Inherits != nil {
			p.inherits[f] = c.path(at, inheritedPaths(component.Inherits)[f], "inherits", f.String())
		}
	}
	for i, name := range component.Hides {
		validate.OneOf(c.check, at.Key("hides").Item(i), "a field", name, fieldNames)
	}
	for _, text := range component.When {
		p.when = append(p.when, c.condition(at, text))
	}
	c.values(at.Key("defaults"), component.Defaults)
	c.values(at.Key("always"), component.Always)
	c.bindWildcards(at, &p)
	return p
}

// bindWildcards gives p a root if its paths have wildcards, and checks that the root has them all.
func (c compiler) bindWildcards(at tree.Path, p *part) {
	paths := slices.Concat(p.fields[:], p.inherits[:], []tree.Path{p.nameFrom})
	for _, w := range p.when {
		paths = append(paths, w.path)
	}
	implied := p.root == nil
	for _, path := range paths {
		if prefix := throughLastWildcard(path); implied && len(prefix) > len(p.root) {
			p.root = prefix
		}
	}
	for _, path := range paths {
		if !p.root.HasPrefix(throughLastWildcard(path)) {
			c.check.Fail(at, "%s and %s do not repeat over the same items; give each a component of its own",
				path, p.root)
		}
	}
}

func throughLastWildcard(path tree.Path) tree.Path {
	for i, step := range slices.Backward(path) {
		if step.Each {
			return path[:i+1]
		}
	}
	return nil
}

func (c compiler) condition(at tree.Path, text string) condition {
	var w condition
	text, w.negated = strings.CutPrefix(text, "!")
	if path, value, compares := strings.Cut(text, "="); compares {
		path, differs := strings.CutSuffix(path, "!")
		text, w.value, w.negated = path, &value, w.negated != differs
	}
	w.path = c.path(at, text, "when")
	if text == "" {
		c.check.Fail(at.Key("when"), "a condition needs a path")
	}
	return w
}

func (c compiler) values(at tree.Path, v *v1alpha1.Values) {
	if v == nil {
		return
	}
	for i, t := range v.Tolerations {
		c.check.Toleration(at.Key("tolerations").Item(i), t)
	}
	c.check.Labels(at.Key("nodeSelector"), v.NodeSelector)
	c.check.Affinity(at.Key("nodeAffinity"), v.NodeAffinity)
}
