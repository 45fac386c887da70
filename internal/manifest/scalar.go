package manifest

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/tree"
)

// IsNotString reports whether Kubernetes reads a scalar as a boolean or a number. To it, a bare yes or off is one too.
func IsNotString(n *yaml.Node) bool {
	if n = tree.Resolve(n); n == nil || n.Kind != yaml.ScalarNode {
		return false
	}
	switch n.ShortTag() {
	case yaml.NodeTagBool, yaml.NodeTagInt, yaml.NodeTagFloat:
		return true
	}
	return n.Line > 0 && n.Style == 0 && isBooleanWord(n.Value) && yaml.IsValueNonString(n.Value)
}
