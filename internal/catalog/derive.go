package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// Derive guesses the components of a resource from the pod specs and tolerations that it holds.
func Derive(resource *yaml.Node) []v1alpha1.Component {
	return new(deriver).derive(resource)
}

func (d *deriver) derive(resource *yaml.Node) []v1alpha1.Component {
	for key, value := range tree.Entries(resource) {
		if name := tree.Text(key); name != "metadata" && name != "status" {
			d.path = append(d.path[:0], tree.Step{Key: name})
			d.visit(value)
		}
	}
	d.path = nil
	d.tolerations(resource)
	return d.components
}

type deriver struct {
	// fromSchema says that the resource was made from a schema, and so has every field that it may.
	fromSchema bool
	path       tree.Path
	components []v1alpha1.Component
	// paths are the places of the components so far.
	paths map[string]bool
}

func (d *deriver) visit(n *yaml.Node) {
	if d.isPodSpec(n) {
		d.add(d.path.String(), v1alpha1.Component{Name: d.name(), PodSpec: d.path.String()})
		return
	}
	d.tolerations(n)
	below := func(step tree.Step, child *yaml.Node) {
		if !tree.Is(child, yaml.ScalarNode) {
			d.path = append(d.path, step)
			d.visit(child)
			d.path = d.path[:len(d.path)-1]
		}
	}
	for _, item := range tree.Items(n) {
		below(tree.Step{InList: true, Each: true}, item)
	}
	for key, value := range tree.Entries(n) {
		if key == anyKey {
			below(tree.Step{Each: true}, value)
		} else {
			below(tree.Step{Key: tree.Text(key)}, value)
		}
	}
}

// isPodSpec reports whether n has containers with images or, where a pod template's spec stands, any containers.
func (d *deriver) isPodSpec(n *yaml.Node) bool {
	path, containers := d.path, tree.Items(tree.Get(n, "containers"))
	if len(containers) == 0 {
		return false
	}
	if d.fromSchema {
		// A schema says which fields there are, and a list of sidecars is no pod spec.
		return tree.Get(n, "tolerations") != nil && tree.Get(n, "nodeSelector") != nil && tree.Get(n, "affinity") != nil && tree.Get(n, "restartPolicy") != nil
	}
	inTemplate := len(path) > 1 && path[len(path)-1].Key == "spec" && strings.HasSuffix(strings.ToLower(path[len(path)-2].Key), "template")
	return slices.ContainsFunc(containers, func(c *yaml.Node) bool {
		return tree.Get(c, "image") != nil || inTemplate && tree.Get(c, "name") != nil
	})
}

// tolerations adds a component for each list of tolerations in n, with the fields beside it.
func (d *deriver) tolerations(n *yaml.Node) {
	for key, value := range tree.Entries(n) {
		prefix, ok := strings.CutSuffix(tree.Text(key), "Tolerations")
		if tree.Text(key) == "tolerations" {
			prefix, ok = "", true
		}
		if items := tree.Items(value); !ok || !tree.Is(value, yaml.SequenceNode) || len(items) > 0 && !tree.Is(items[0], yaml.MappingNode) {
			continue
		}
		sibling := func(name string) (tree.Path, *yaml.Node) {
			if prefix != "" {
				name = prefix + strings.ToUpper(name[:1]) + name[1:]
			}
			return d.path.Key(name), tree.Get(n, name)
		}
		c := v1alpha1.Component{Name: cmp.Or(prefix, d.name()), Tolerations: d.path.Key(tree.Text(key)).String()}
		if path, selector := sibling("nodeSelector"); tree.Get(selector, "matchLabels") != nil {
			c.NodeSelector = path.Key("matchLabels").String()
		} else if tree.Is(selector, yaml.MappingNode) && tree.Get(selector, "nodeSelectorTerms") == nil && tree.Get(selector, "matchExpressions") == nil {
			c.NodeSelector = path.String()
		}
		if path, affinity := sibling("nodeAffinity"); affinity != nil {
			c.NodeAffinity = path.String()
		} else if path, affinity := sibling("affinity"); tree.Get(affinity, "nodeAffinity") != nil {
			c.NodeAffinity = path.Key("nodeAffinity").String()
		}
		d.add(c.Tolerations, c)
	}
}

// name returns the last key of the path that says more than where a pod template is.
func (d *deriver) name() string {
	generic := []string{"", "spec", "template", "pod", "podSpec", "podTemplate", "podTemplateSpec", "jobTemplate", "placement", "nodePlacement"}
	for _, step := range slices.Backward(d.path) {
		if !slices.Contains(generic, step.Key) {
			return step.Key
		}
	}
	return "main"
}

func (d *deriver) add(path string, c v1alpha1.Component) {
	if d.paths[path] {
		return
	}
	if d.paths == nil {
		d.paths = map[string]bool{}
	}
	d.paths[path] = true
	if slices.ContainsFunc(d.components, func(other v1alpha1.Component) bool { return other.Name == c.Name }) {
		c.Name = fmt.Sprintf("%s-%d", c.Name, len(d.components)+1)
	}
	d.components = append(d.components, c)
}
