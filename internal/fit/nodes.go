package fit

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/internal/typed"
	"podplace.dev/podplace/internal/validate"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// nodeFields is what fit reads of a Node.
type nodeFields struct {
	Metadata struct {
		Name   string            `json:"name"`
		Labels map[string]string `json:"labels"`
	} `json:"metadata"`
	Spec struct {
		Unschedulable bool `json:"unschedulable"`
		Taints        []struct {
			Key    string             `json:"key"`
			Value  string             `json:"value"`
			Effect corev1.TaintEffect `json:"effect"`
		} `json:"taints"`
	} `json:"spec"`
}

// FromConfig returns a config's nodes as Nodes.
func FromConfig(nodes []v1alpha1.Node) []corev1.Node {
	result := make([]corev1.Node, len(nodes))
	for i, n := range nodes {
		result[i].Name, result[i].Labels, result[i].Spec.Taints = n.Name, n.Labels, n.Taints
	}
	return result
}

// ReadNodes returns the Nodes in a stream, and in its Lists and arrays. Its error is a finding.List.
func ReadNodes(s *manifest.Stream) ([]corev1.Node, error) {
	parts := s.Parts()
	read := make([]nodeList, len(parts))
	manifest.Each(parts, func(i int) { read[i] = readDocument(parts[i]) })
	var (
		nodes    []corev1.Node
		findings finding.List
		seen     = map[string]bool{}
	)
	for _, r := range read {
		nodes, findings = append(nodes, r.nodes...), append(findings, r.findings...)
	}
	file := finding.Location{File: s.Name}
	for _, node := range nodes {
		if seen[node.Name] && node.Name != "" {
			findings = append(findings, file.Finding(finding.InvalidInput, "two Nodes are named %s; keep one", node.Name))
		}
		seen[node.Name] = true
	}
	if len(nodes)+len(findings) == 0 {
		findings = append(findings, file.Finding(finding.InvalidInput,
			"the file holds no Nodes; make one with kubectl get nodes -o yaml"))
	}
	return nodes, findings.Err()
}

type nodeList struct {
	nodes    []corev1.Node
	findings finding.List
}

func readDocument(d *manifest.Document) nodeList {
	root, err := d.Parse()
	if err != nil {
		return nodeList{findings: finding.List{d.Finding(finding.InvalidInput, err)}}
	}
	var list nodeList
	for o := range manifest.Objects(root, d.List) {
		// A misspelt kind is read too, so that it gets reported.
		isCore := o.APIVersion == "v1" || o.APIVersion == ""
		if manifest.IsList(o.Node) || !strings.HasPrefix(strings.ToLower(o.Kind), "node") || !isCore {
			continue
		}
		node, problems := readNode(o.Node, o.Kind)
		list.nodes = append(list.nodes, node)
		for _, p := range problems {
			at := finding.Location{
				Resource: finding.Resource{Kind: "Node", Name: node.Name}, Field: p.Path.String(),
				File: d.File(), Line: d.Line(tree.Line(o.Node, p.Path)),
			}
			list.findings = append(list.findings, at.Finding(finding.InvalidInput, "%s", p.Message))
		}
	}
	return list
}

func readNode(root *yaml.Node, kind string) (corev1.Node, []tree.Problem) {
	var fields nodeFields
	check := validate.Checker{Problems: typed.Format{}.Decode(root, nil, &fields)}
	node := corev1.Node{Spec: corev1.NodeSpec{Unschedulable: fields.Spec.Unschedulable}}
	node.Name, node.Labels = fields.Metadata.Name, fields.Metadata.Labels
	readable := len(check.Problems) == 0
	validate.OneOf(&check, tree.Keys("kind"), "a kind", kind, []string{"Node"})
	if node.Name == "" && readable {
		check.Fail(tree.Keys("metadata", "name"), "a Node needs a name")
	}
	for i, t := range fields.Spec.Taints {
		node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: t.Key, Value: t.Value, Effect: t.Effect})
		if readable {
			check.Taint(tree.Keys("spec", "taints").Item(i), node.Spec.Taints[i])
		}
	}
	return node, check.Problems
}
