package config

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/placement"
	"podplace.dev/podplace/internal/shorthand"
	"podplace.dev/podplace/internal/target"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/internal/validate"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// A Setting is a flag, and the ConfigMap key of the same name.
type Setting struct {
	Name, Usage string
	// Global settings go with a config file too; the others make a rule.
	Global bool
	// Bool settings are true or false.
	Bool bool
	// whole says that commas belong to the value, and do not separate several.
	whole bool
	apply func(b *builder, value string) error
}

// Settings lists every setting.
var Settings = []Setting{
	{Name: "preset", Usage: "apply the preset `NAME`; see podplace presets", apply: (*builder).preset},
	{
		Name: "tolerate", Usage: "tolerate `TAINT`: key, key:Effect or key=value:Effect",
		apply: func(b *builder, text string) error {
			return parseInto(&b.rule.Tolerations.Add, shorthand.ParseToleration, text)
		},
	},
	{Name: "untolerate", Usage: "remove the tolerations of `TAINT`", apply: func(b *builder, text string) error {
		return parseInto(&b.rule.Tolerations.Remove, v1alpha1.ParseTolerationPattern, text)
	}},
	{Name: "node-selector", Usage: "set `KEY=VALUE` in the node selector", apply: (*builder).selectLabel},
	{Name: "require", Usage: "require nodes that match `SELECTOR`", whole: true, apply: (*builder).require},
	{Name: "prefer", Usage: "prefer nodes that match `SELECTOR`", whole: true, apply: (*builder).prefer},
	{
		Name: "required-to-preferred", Usage: "prefer the node label `KEY` instead of requiring it",
		apply: (*builder).relax,
	},
	targetSetting("kind", "only resources whose kind matches `PATTERN`",
		func(t *v1alpha1.Target, value string) { t.Kind = value }),
	targetSetting("name", "only resources whose name matches `PATTERN`",
		func(t *v1alpha1.Target, value string) { t.Name = value }),
	targetSetting("namespace", "only namespaces that match `PATTERN`",
		func(t *v1alpha1.Target, value string) { t.Namespace = value }),
	targetSetting("selector", "only resources whose labels match `SELECTOR`",
		func(t *v1alpha1.Target, value string) { t.LabelSelector = value }),
	targetSetting("component", "only components whose name matches `PATTERN`",
		func(t *v1alpha1.Target, value string) { t.Component = value }),
	{
		Name: "namespace", Usage: "the `NAMESPACE` of resources that name none",
		Global: true, whole: true, apply: (*builder).namespace,
	},
	{Name: "strict", Usage: "make every warning an error", Global: true, Bool: true, apply: (*builder).strict},
	{
		Name: "infer", Usage: "also edit kinds outside the catalog, where a CRD shows that it is safe",
		Global: true, Bool: true,
		apply: func(b *builder, text string) error { return parseBool(&b.spec.Infer, text) },
	},
	{Name: "ignore", Usage: "drop the warnings with `CODE`", Global: true, apply: (*builder).ignore},
}

// builder collects settings into a spec.
type builder struct {
	check   validate.Checker
	spec    v1alpha1.Spec
	presets []string
	rule    v1alpha1.Rule
	// choices holds, for each target setting, a way to fill in each of its values.
	choices map[string][]func(*v1alpha1.Target)
}

func parseInto[T any](list *[]T, parse func(string) (T, error), text string) error {
	item, err := parse(text)
	*list = append(*list, item)
	return err
}

func (b *builder) preset(name string) error {
	b.presets = append(b.presets, name)
	validate.OneOf(&b.check, nil, "a preset", name, PresetNames())
	return nil
}

func (b *builder) require(text string) error {
	requirements, err := shorthand.ParseRequirements(text)
	b.rule.NodeAffinity.Require = append(b.rule.NodeAffinity.Require, requirements...)
	return err
}

func (b *builder) prefer(text string) error {
	return parseInto(&b.rule.NodeAffinity.Prefer, shorthand.ParsePreference, text)
}

func (b *builder) namespace(name string) error {
	b.spec.DefaultNamespace = name
	checkNamespace(&b.check, nil, name)
	return nil
}

func (b *builder) strict(text string) error {
	return parseBool(&b.spec.Strict, text)
}

func parseBool(into *bool, text string) (err error) {
	if *into, err = strconv.ParseBool(text); err != nil {
		return fmt.Errorf("expected true or false, found %q", text)
	}
	return nil
}

func (b *builder) ignore(code string) error {
	b.spec.Ignore = append(b.spec.Ignore, finding.Code(code))
	checkIgnored(&b.check, nil, finding.Code(code))
	return nil
}

func (b *builder) selectLabel(text string) error {
	key, value, ok := strings.Cut(text, "=")
	if !ok {
		return fmt.Errorf("cannot read %q: write key=value, or key= for an empty value", text)
	}
	if b.rule.NodeSelector.Set == nil {
		b.rule.NodeSelector.Set = map[string]string{}
	}
	if other, twice := b.rule.NodeSelector.Set[key]; twice && other != value {
		return fmt.Errorf("%s is given two values, and a selector holds one; to allow both, require %q",
			key, key+" in ("+other+","+value+")")
	}
	b.rule.NodeSelector.Set[key] = value
	b.check.Labels(nil, map[string]string{key: value})
	return nil
}

func (b *builder) relax(key string) error {
	affinity := &b.rule.NodeAffinity
	if affinity.RequiredToPreferred == nil {
		affinity.RequiredToPreferred = &v1alpha1.RequiredToPreferred{}
	}
	affinity.RequiredToPreferred.Keys = append(affinity.RequiredToPreferred.Keys, key)
	if key != "*" {
		b.check.Key(nil, key)
	}
	return nil
}

func targetSetting(name, usage string, set func(*v1alpha1.Target, string)) Setting {
	apply := func(b *builder, value string) error {
		fill := func(t *v1alpha1.Target) { set(t, value) }
		b.choices[name] = append(b.choices[name], fill)
		var t v1alpha1.Target
		fill(&t)
		target.Compile(&b.check, nil, t)
		return nil
	}
	return Setting{Name: "target-" + name, Usage: usage, whole: name == "selector", apply: apply}
}

// values splits the text of a setting. A comma in braces belongs to a regular expression.
func (s Setting) values(text string) []string {
	var parts []string
	start, inBraces := 0, false
	for i, r := range text + "\n" {
		inBraces = r == '{' || inBraces && r != '}' && r != '\n'
		if r == '\n' || r == ',' && !s.whole && !s.Bool && !inBraces {
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

// ApplySettings returns base with the given settings applied, and what is wrong
// with them. The path of each problem is the name of its setting.
func ApplySettings(base v1alpha1.Spec, given map[string][]string) (v1alpha1.Spec, []tree.Problem) {
	b := builder{spec: base, choices: map[string][]func(*v1alpha1.Target){}}
	for _, s := range Settings {
		known := len(b.check.Problems)
		for _, text := range given[s.Name] {
			values := s.values(text)
			// An unset shell variable must not widen a rule to every pod.
			if len(values) == 0 {
				b.check.Fail(nil, "the value is empty; give one, or leave the setting out")
			}
			for _, value := range values {
				if err := s.apply(&b, value); err != nil {
					b.check.Fail(nil, "%v", err)
				}
			}
		}
		for i := range b.check.Problems[known:] {
			b.check.Problems[known+i].Path = tree.Keys(s.Name)
		}
	}
	targets := b.targets()
	for _, name := range b.presets {
		b.spec.Rules = append(b.spec.Rules, v1alpha1.Rule{Preset: name, Targets: targets})
	}
	if !placement.ChangeOf(b.rule).IsEmpty() {
		b.rule.Targets = targets
		b.spec.Rules = append(b.spec.Rules, b.rule)
	}
	return b.spec, b.check.Problems
}

// targets returns a target for each combination of the target settings' values.
func (b *builder) targets() []v1alpha1.Target {
	if len(b.choices) == 0 {
		return nil
	}
	targets := []v1alpha1.Target{{}}
	for _, name := range slices.Sorted(maps.Keys(b.choices)) {
		var product []v1alpha1.Target
		for _, t := range targets {
			for _, fill := range b.choices[name] {
				fill(&t)
				product = append(product, t)
			}
		}
		targets = product
	}
	return targets
}

func fromConfigMap(data *yaml.Node) (v1alpha1.Spec, []tree.Problem) {
	var (
		names []string
		texts map[string]string
	)
	for _, s := range Settings {
		names = append(names, s.Name)
	}
	at := tree.Keys("data")
	c := validate.Checker{Problems: format.Decode(data, at, &texts)}
	given := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		validate.OneOf(&c, at.Key(name), "a setting", name, names)
		given[name] = []string{texts[name]}
	}
	spec, problems := ApplySettings(v1alpha1.Spec{}, given)
	for _, p := range problems {
		c.Fail(at.Join(p.Path...), "%s", p.Message)
	}
	if len(c.Problems)+len(spec.Rules) == 0 {
		c.Fail(at, "%s", noRule)
	}
	return spec, c.Problems
}

// noRule tells the user of a function that was given no rule what to give it.
const noRule = "no rule was given; pass a PodPlacement as the functionConfig, " +
	"or a ConfigMap with settings such as preset=hypershift or tolerate=key:NoSchedule"
