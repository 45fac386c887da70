package record

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/tree"
)

// A pointer is a JSON pointer, with two additions. An item that has a name is
// index=name, so that it is found after it has moved. A step below a string leads into the YAML in it.
type pointer string

var itemStep = regexp.MustCompile(`(?s)^(\d{1,9})(?:=(.*))?$`)

func (p pointer) key(key string) pointer { return p + "/" + pointer(tree.EscapePointer(key)) }

func (p pointer) item(i int, item *yaml.Node) pointer {
	if name := nameOf(item); name != "" {
		return p.key(strconv.Itoa(i) + "=" + name)
	}
	return p.key(strconv.Itoa(i))
}

// pointerTo returns the pointer to a path in root, or "" for none.
func pointerTo(root *yaml.Node, path tree.Path) (p pointer) {
	for i, step := range path {
		if step.InList {
			p = p.item(step.Index, get(root, path[:i+1]))
		} else {
			p = p.key(step.Key)
		}
	}
	return p
}

func (p pointer) isValid() bool {
	return strings.HasPrefix(string(p), "/") && !slices.Contains([]string{"apiVersion", "kind"}, p.steps()[0])
}

func nameOf(item *yaml.Node) string {
	if keys := tree.NameKeys(item); keys != nil {
		return tree.TextAt(item, keys...)
	}
	return ""
}

func (p pointer) steps() []string {
	steps := strings.Split(strings.TrimPrefix(string(p), "/"), "/")
	for i, step := range steps {
		steps[i] = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
	}
	return steps
}

// resolve returns the path that a pointer stands for in root, or as much of it as can be told.
// ok is false if a list item or an embedded document on the way is gone.
func (p pointer) resolve(root *yaml.Node) (path tree.Path, ok bool) {
	n := root
	for _, step := range p.steps() {
		if isText(n) {
			var err error
			if n, err = manifest.Parse([]byte(tree.Text(n))); err != nil {
				return path, false
			}
		}
		item := itemStep.FindStringSubmatch(step)
		if tree.Is(n, yaml.MappingNode) || tree.IsEmpty(n) && item == nil {
			path, n = path.Key(step), tree.Get(n, step)
			continue
		}
		i := -1
		if item != nil {
			i = findItem(tree.Items(n), item[1], item[2])
		}
		if i < 0 {
			return path, false
		}
		path, n = path.Item(i), tree.Items(n)[i]
	}
	return path, true
}

func findItem(items []*yaml.Node, index, name string) int {
	if i, _ := strconv.Atoi(index); i < len(items) && nameOf(items[i]) == name {
		return i
	}
	return slices.IndexFunc(items, func(item *yaml.Node) bool { return name != "" && nameOf(item) == name })
}
