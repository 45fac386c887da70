package helm

import (
	"bytes"
	"regexp"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/tree"
)

var separator = regexp.MustCompile(`(?m)^---$`)

// withoutPreamble drops what Helm prints before the first document, such as "Pulled:" and "Digest:".
func withoutPreamble(output []byte) []byte {
	if at := separator.FindIndex(output); at != nil {
		return output[at[0]:]
	}
	return nil
}

// splitHooks sorts the documents of Helm's output, and leaves their text as it is.
func splitHooks(output []byte) (manifests, hooks []byte) {
	for len(output) > 0 {
		end := len(output)
		if i := bytes.Index(output, []byte("\n---\n")); i >= 0 {
			end = i + 1
		}
		if isHook(output[:end]) {
			hooks = append(hooks, output[:end]...)
		} else {
			manifests = append(manifests, output[:end]...)
		}
		output = output[end:]
	}
	return manifests, hooks
}

func isHook(document []byte) bool {
	const annotation = "helm.sh/hook"
	var n yaml.Node
	if !bytes.Contains(document, []byte(annotation)) || yaml.Unmarshal(document, &n) != nil || len(n.Content) == 0 {
		return false
	}
	return tree.Get(n.Content[0], "metadata", "annotations", annotation) != nil
}
