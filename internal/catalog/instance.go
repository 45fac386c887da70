package catalog

import (
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/placement"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// An Instance is one occurrence of a component in a resource.
type Instance struct {
	Component *v1alpha1.Component
	// Name is what nameFrom gives, or else the component's name.
	Name string
	// Root is the path of the mapping whose presence makes the instance exist, and Node that mapping. Both may be nil.
	Root tree.Path
	Node *yaml.Node
	// Fields and Inherited are nil for a field that the component lacks.
	Fields, Inherited placement.ByField[tree.Path]
	// Keep is how many steps of each field's path must never be pruned.
	Keep placement.ByField[int]
	// Problem is what is wrong with the way to Root.
	Problem *tree.Problem
}

// Instances returns the components found in a resource, or of its embedded document.
func (e *Entry) Instances(document *yaml.Node) []Instance {
	var instances []Instance
	for i := range e.parts {
		p := &e.parts[i]
		for _, root := range tree.Match(document, p.root) {
			if in, exists := p.instance(document, root); exists {
				for _, f := range placement.Fields {
					if e.EmbeddedPath == nil {
						in.Keep[f] = max(in.Keep[f], min(1, len(in.Fields[f])-1))
					}
				}
				instances = append(instances, in)
			}
		}
	}
	return instances
}

// Patterns returns each component with its paths as the catalog has them, wildcards and all.
func (e *Entry) Patterns() []Instance {
	instances := make([]Instance, len(e.parts))
	for i, p := range e.parts {
		instances[i] = Instance{Component: p.component, Name: p.component.Name, Root: p.root}
		instances[i].Fields, instances[i].Inherited = p.fields, p.inherits
	}
	return instances
}

func (p *part) instance(document *yaml.Node, root tree.Path) (Instance, bool) {
	in := Instance{Component: p.component, Name: p.component.Name, Root: root}
	if root != nil {
		in.Node, in.Problem = tree.Lookup(document, root)
		switch {
		case in.Problem != nil:
		case tree.IsNull(in.Node):
			return in, false
		case in.Node.Kind != yaml.MappingNode:
			in.Problem = tree.Mismatch(root, in.Node, "a mapping")
		}
	}
	// bind fills in a path's wildcards as root does.
	bind := func(path tree.Path) tree.Path {
		if n := len(throughLastWildcard(path)); n > 0 && n <= len(root) {
			return root[:n].Join(path[n:]...)
		}
		return path
	}
	switches := []tree.Path{root}
	for _, w := range p.when {
		if !w.holds(document, bind(w.path)) {
			return in, false
		}
		if w.switches {
			switches = append(switches, bind(w.path))
		}
	}
	for _, f := range placement.Fields {
		in.Fields[f], in.Inherited[f] = bind(p.fields[f]), bind(p.inherits[f])
		for _, s := range switches {
			if len(s) < len(in.Fields[f]) && in.Fields[f].HasPrefix(s) {
				in.Keep[f] = max(in.Keep[f], len(s))
			}
		}
	}
	if from := bind(p.nameFrom); from != nil {
		name, _ := tree.Lookup(document, from)
		if p.nameFrom[len(from)-1].Each {
			name = tree.String(from[len(from)-1].Key)
		}
		if tree.Text(name) != "" {
			in.Name = tree.Text(name)
		}
	}
	return in, true
}

func (w condition) holds(document *yaml.Node, path tree.Path) bool {
	n, _ := tree.Lookup(document, path)
	if tree.IsNull(n) {
		return w.negated
	}
	text := n.Value
	// As for kubectl, a bare no or False is false.
	if b := false; n.Kind == yaml.ScalarNode && n.Style == 0 && n.Decode(&b) == nil {
		text = strconv.FormatBool(b)
	}
	if w.value != nil {
		return (text == *w.value) != w.negated
	}
	return (text != "false") != w.negated
}
