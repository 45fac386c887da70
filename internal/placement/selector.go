package placement

import (
	"maps"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/internal/typed"
)

var nodeSelectorField = fieldSpec{
	name:         "nodeSelector",
	path:         tree.Keys("nodeSelector"),
	common:       true,
	selectsNodes: true,
	decode: func(n *yaml.Node, at tree.Path) (p Placement, problems []tree.Problem) {
		problems = typed.Format{}.Decode(n, at, &p.NodeSelector)
		return p, problems
	},
	encode: func(p Placement) *yaml.Node { return typed.Encode(p.NodeSelector) },
	with: func(p, other Placement) Placement {
		p.NodeSelector = other.NodeSelector
		return p
	},
	same: func(a, b Placement) bool { return maps.Equal(a.NodeSelector, b.NodeSelector) },
	and: func(p, more Placement) Placement {
		own := p.NodeSelector
		p.NodeSelector = maps.Clone(more.NodeSelector)
		maps.Copy(p.NodeSelector, own)
		return p
	},
	updater:  func(renames Renames) tree.Updater { return tree.Updater{Renamed: renames.Keys} },
	describe: describeSelector,
	touches: func(c Change, _ Traits) bool {
		return c.editsSelector() || c.NodeAffinity.RequiredToPreferred != nil || len(c.RenameKeys) > 0
	},
	removes: func(c Change) bool {
		return len(c.NodeSelector.Remove) > 0 || c.NodeAffinity.RequiredToPreferred != nil
	},
}

func (c Change) editsSelector() bool {
	return len(c.NodeSelector.Set)+len(c.NodeSelector.SetIfAbsent)+len(c.NodeSelector.Remove) > 0
}

func describeSelector(p Placement) []string {
	var entries []string
	for _, key := range sortedKeys(p.NodeSelector) {
		entries = append(entries, "nodeSelector "+key+"="+p.NodeSelector[key])
	}
	return entries
}

func (p Placement) removeLabels(drop func(key string) bool) Placement {
	p.NodeSelector = maps.Clone(p.NodeSelector)
	maps.DeleteFunc(p.NodeSelector, func(key, _ string) bool { return drop(key) })
	return p
}
