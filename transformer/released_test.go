package transformer_test

// This file compiles and passes with commit 65f005e, and must with every later one.

import (
	"errors"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	kubernetes "sigs.k8s.io/yaml"

	"podplace.dev/podplace/fn"
	"podplace.dev/podplace/transformer"
)

var (
	_ func() int                                                 = fn.Main
	_ func([]byte) (transformer.Config, error)                   = transformer.ParseConfig
	_ func(transformer.Config) (*transformer.Transformer, error) = transformer.New
	_ kio.Filter                                                 = (*transformer.Transformer)(nil)
)

func releasedConfig() transformer.Config {
	exists := []corev1.NodeSelectorRequirement{{Key: "ssd", Operator: "Exists"}}
	c := transformer.Config{APIVersion: "podplace.dev/v1alpha1", Kind: "PodPlacement", Spec: transformer.Spec{
		DefaultNamespace: "shop", Strict: false, Ignore: []transformer.Code{"unmatched-rule"},
		Rules: []transformer.Rule{{Preset: "hypershift"}, {
			Name: "all",
			Targets: []transformer.Target{{
				Group: "example.com", Version: "v1", Kind: "Widget", Name: "w*", Namespace: "shop", Component: "server",
				LabelSelector: "!a", AnnotationSelector: "!b", PerNode: new(false),
			}},
			Exclude: []transformer.Target{{RequiresLabel: "gpu"}},
			Tolerations: transformer.Tolerations{
				Add: []corev1.Toleration{{Key: "new", Operator: "Exists"}},
				Remove: []transformer.TolerationPattern{{
					Key: new("old"), Operator: new(corev1.TolerationOpEqual), Value: new("1"),
					Effect: new(corev1.TaintEffectNoExecute), TolerationSeconds: new(int64(5)),
				}},
			},
			NodeSelector: transformer.NodeSelector{
				Set: map[string]string{"pool": "a"}, SetIfAbsent: map[string]string{"os": "linux"},
				Remove: []string{"old"},
			},
			NodeAffinity: transformer.NodeAffinity{
				RequiredToPreferred: &transformer.RequiredToPreferred{Keys: []string{"old"}, Weight: new(int32(2))},
				Require:             exists, Remove: []string{"old"}, Set: &corev1.NodeAffinity{},
				Prefer: []corev1.PreferredSchedulingTerm{
					{Weight: 1, Preference: corev1.NodeSelectorTerm{MatchExpressions: exists}},
				},
			},
			RenameKeys: map[string]string{"before": "after"},
		}},
		Kinds: []transformer.Kind{{
			Group: "example.com", Kind: "Widget", Versions: []string{"v1"}, Name: "widget", ClusterScoped: false,
			PodNamespace: "widgets", Embedded: "", Source: "a test",
			Components: []transformer.Component{{
				Name: "server", NameFrom: "spec.name", PerNode: false, Root: "spec", When: []string{"!spec.off"},
				PodSpec: "", PodFields: "spec", Tolerations: "", NodeSelector: "", NodeAffinity: "",
				Defaults: &transformer.Values{
					Tolerations: nil, NodeSelector: map[string]string{"a": "b"}, NodeAffinity: nil,
				},
				Inherits: &transformer.Paths{Tolerations: "all.t", NodeSelector: "all.s", NodeAffinity: "all.a"},
				Always:   &transformer.Values{}, Hides: []string{"tolerations"},
				KeepEmptyAffinity: false, Opaque: true, Remedy: "None.",
			}},
		}},
		Nodes: []transformer.Node{{Name: "n", Labels: map[string]string{"a": "b"}, Taints: []corev1.Taint{}}},
	}}
	c.Metadata.Name, c.Metadata.Annotations = "released", map[string]string{}
	return c
}

func TestAReleasedProgramKeepsWorking(t *testing.T) {
	// A config also survives being saved and loaded as any Kubernetes object is.
	text, err := kubernetes.Marshal(releasedConfig())
	if err != nil {
		t.Fatal(err)
	}
	var loaded transformer.Config
	if err := kubernetes.UnmarshalStrict(text, &loaded); err != nil {
		t.Fatal(err)
	}
	for _, c := range []transformer.Config{releasedConfig(), loaded} {
		filter, err := transformer.New(c)
		if err != nil {
			t.Fatal(err)
		}
		var warnings transformer.Findings
		filter.Warn = func(f transformer.Finding) { warnings = append(warnings, f) }
		widget := yaml.MustParse("{apiVersion: example.com/v1, kind: Widget, metadata: {name: widget}, spec: {}}")
		out, err := filter.Filter([]*yaml.RNode{widget})
		if err != nil || !strings.Contains(out[0].MustString(), "nodeSelector: {a: b, os: linux, pool: a}") {
			t.Fatalf("got %v, %v", out, err)
		}
		want := transformer.Finding{
			Severity: transformer.Severity("warning"), Code: "replaces-defaults", Message: warnings[0].Message,
			Resource: transformer.Resource{
				APIVersion: "example.com/v1", Kind: "Widget", Namespace: "", Name: "widget",
			},
			Component: "server", Field: "spec.tolerations", File: "", Line: 0,
		}
		if len(warnings) != 1 || warnings[0] != want || warnings.Failed() || warnings.Err() != nil {
			t.Errorf("the warnings are %v", warnings)
		}
	}
}

func TestReleasedTypesDecodeAsAnyOthers(t *testing.T) {
	const text = `
rules: [{Tolerations: {Add: [{key: a, value: 1}], note: mine}, nodeAffinity: {require: [{key: a, values: [8]}]}}]
nodes: [{name: a, size: 3, labels: {gpu: true}, taints: [{key: a, timeAdded: "2024-01-01T00:00:00Z"}]}]
`
	var spec transformer.Spec
	if err := kubernetes.Unmarshal([]byte(text), &spec); err != nil {
		t.Fatal(err)
	}
	rule, node := spec.Rules[0], spec.Nodes[0]
	if rule.Tolerations.Add[0].Value != "1" || rule.NodeAffinity.Require[0].Values[0] != "8" ||
		node.Labels["gpu"] != "true" || node.Taints[0].TimeAdded.UTC().Year() != 2024 {
		t.Errorf("got %+v", spec)
	}
}

//nolint:staticcheck // Spec.Check is deprecated, and must still work.
func TestReleasedMethodsKeepWorking(t *testing.T) {
	spec := transformer.Spec{Rules: []transformer.Rule{{Preset: "none"}}}
	_, err := transformer.New(transformer.Config{Spec: spec})
	findings, _ := errors.AsType[transformer.Findings](err)
	if len(findings) != 1 || spec.Check().Error() != findings.Error() || releasedConfig().Spec.Check().Failed() {
		t.Fatalf("New says %v, and Check %v", err, spec.Check())
	}
	place := transformer.Finding{Resource: transformer.Resource{Kind: "Pod", Name: "web"}}.At("a.yaml", 3)
	if got := findings[0].In(place).String(); !strings.HasPrefix(got, "error[invalid-config] a.yaml:3 Pod web: ") {
		t.Errorf("got %s", got)
	}
	pattern, list := transformer.TolerationPattern{Key: new("a")}, []corev1.Toleration{{Key: "a"}, {Operator: "Exists"}}
	if survivor, ok := pattern.Survivor(pattern.RemoveFrom(list)); !ok || survivor != list[1] {
		t.Errorf("got %v", survivor)
	}
}

//nolint:staticcheck // They are deprecated, and must still work.
func TestReleasedAccessors(t *testing.T) {
	rule := releasedConfig().Spec.Rules[1]
	values := &transformer.Values{Tolerations: rule.Tolerations.Add, NodeAffinity: &corev1.NodeAffinity{}}
	if rule.Change().RenameKeys["before"] != "after" || values.Placement().Tolerations[0].Key != "new" ||
		values.States(0) || !values.States(1) || !values.States(2) {
		t.Errorf("got %+v and %+v", rule.Change(), values.Placement())
	}
}
