package workload

import (
	"fmt"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/infer"
	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/tree"
)

// inText returns the pods that a ConfigMap outside the catalog describes in its values.
func (x *Index) inText(r *Resource) []Unreached {
	var list []Unreached
	for key, value := range tree.Entries(tree.Get(r.Node, "data")) {
		name, text := tree.Text(key), tree.Text(value)
		what := x.describeText(name, text)
		if what == "" {
			continue
		}
		u := Unreached{
			Code: finding.Unreached, Location: r.Locate(tree.Keys("data", name)), Subject: r.Subject(),
			Reason: "this text holds " + what + ", which podplace does not edit",
			Remedy: "Edit it by hand and exclude this ConfigMap, or describe it in spec.kinds with embedded or text.",
		}
		u.Subject.PodsUnknown, u.Subject.Components = true, []string{name}
		list = append(list, u)
	}
	return list
}

// workloadLines finds a workload in text that does not parse, as a template does not.
var workloadLines = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?ms)^\s*kind: "?(Pod|Deployment|DaemonSet|StatefulSet|Job|CronJob)"?\s*$.*^\s*containers:`)
})

// describeText says what a ConfigMap's value holds that places pods, or "".
func (x *Index) describeText(key, text string) string {
	const aWorkload, someTolerations = "a workload's manifest", "tolerations for other pods"
	if isNamedForTolerations(key, text) {
		return someTolerations
	}
	if !strings.Contains(text, "olerations") && (!strings.Contains(text, "kind") || !strings.Contains(text, "containers")) {
		return ""
	}
	what := ""
	for _, d := range manifest.Split("", []byte(text)).Documents {
		root, err := d.Parse()
		if err != nil && workloadLines().MatchString(text) || x.podNamespaces(root, "") != nil {
			return aWorkload
		}
		if holdsTolerations(root) {
			what = someTolerations
		}
	}
	return what
}

// holdsTolerations reports whether a list of them that is not empty stands anywhere in a tree.
func holdsTolerations(root *yaml.Node) bool {
	for pattern, isTolerations := range infer.FromValue(root).Fields() {
		for _, path := range tree.Match(root, pattern) {
			if n, _ := tree.Lookup(root, path); isTolerations && !tree.IsEmpty(n) {
				return true
			}
		}
	}
	return false
}

// isNamedForTolerations reports whether a setting seems to give pods their tolerations. A switch or a time does not.
func isNamedForTolerations(name, value string) bool {
	if !strings.Contains(name, "oleration") && !strings.Contains(name, "OLERATION") {
		return false
	}
	_, notANumber := strconv.Atoi(value)
	isSwitch := strings.EqualFold(value, "true") || strings.EqualFold(value, "false")
	return notANumber != nil && !isSwitch && !strings.Contains(strings.ToLower(name), "seconds")
}

// inVariables returns the pods that a container of the resource starts, with tolerations from a variable or an argument.
func inVariables(r *Resource) []Unreached {
	if r.Entry.EmbeddedPath != nil || !r.document.Content.Mentions("OLERATION") && !r.document.Content.Mentions("oleration") {
		return nil
	}
	var list []Unreached
	for _, in := range r.Entry.Instances(r.Node) {
		for path, name := range tolerationSettings(in.Node, in.Root) {
			u := Unreached{
				Code: finding.Unreached, Location: r.Locate(path), Subject: r.Subject(),
				Reason: name + " seems to give its tolerations to pods that this container starts",
				Remedy: fmt.Sprintf("Edit it by hand, then exclude the component %q.", strings.TrimLeft(name, "-")),
			}
			u.Location.Component = strings.TrimLeft(name, "-")
			u.Subject.Components = []string{u.Location.Component, in.Name}
			list = append(list, u)
		}
	}
	return list
}

// tolerationSettings iterates over the path and name of each variable and flag in a pod spec that is named for them.
func tolerationSettings(spec *yaml.Node, at tree.Path) iter.Seq2[tree.Path, string] {
	return func(yield func(tree.Path, string) bool) {
		for path, container := range containers(spec, at) {
			for i, variable := range tree.Items(tree.Get(container, "env")) {
				name, value := tree.Text(tree.Get(variable, "name")), tree.Text(tree.Get(variable, "value"))
				if isNamedForTolerations(name, value) && !yield(path.Key("env").Item(i), name) {
					return
				}
			}
			for _, key := range []string{"command", "args"} {
				for i, argument := range tree.Items(tree.Get(container, key)) {
					name, value, _ := strings.Cut(tree.Text(argument), "=")
					isFlag := strings.HasPrefix(name, "-") && !strings.ContainsAny(name, " \n")
					if isFlag && isNamedForTolerations(name, value) && !yield(path.Key(key).Item(i), name) {
						return
					}
				}
			}
		}
	}
}

// containers iterates over those of the pod spec at the given path, init containers included.
func containers(spec *yaml.Node, at tree.Path) iter.Seq2[tree.Path, *yaml.Node] {
	return func(yield func(tree.Path, *yaml.Node) bool) {
		for _, key := range []string{"initContainers", "containers"} {
			for i, container := range tree.Items(tree.Get(spec, key)) {
				if !yield(at.Join(tree.Step{Key: key}, tree.Step{InList: true, Index: i}), container) {
					return
				}
			}
		}
	}
}
