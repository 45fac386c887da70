package catalog

import (
	"slices"

	"podplace.dev/podplace/internal/placement"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// Template has the paths of what a resource shows of its pods besides their placement. Any may be nil.
type Template struct {
	// Spec is the mapping that is laid out as a pod spec.
	Spec                                    tree.Path
	Labels, Selector, Replicas, MaxReplicas tree.Path
	// Containers may hold wildcards.
	Containers []tree.Path
}

// template takes the component's own paths, and else those of a workload that has its pod spec at spec.
func (c compiler) template(at tree.Path, component *v1alpha1.Component, spec tree.Path) Template {
	t := Template{Spec: spec, Containers: c.paths(at, component.Containers, "containers")}
	if spec != nil {
		each := tree.Step{InList: true, Each: true}
		t.Containers = append(t.Containers, spec.Key("containers").Join(each), spec.Key("initContainers").Join(each))
	}
	// The spec at the top of a custom resource is no pod's, so neither is the metadata beside it.
	if template, ok := cutLast(spec, "spec"); ok && (len(template) > 0 || c.builtin) {
		t.Labels = template.Key("metadata", "labels")
		if workload, ok := cutLast(template, "template"); ok {
			t.Selector, t.Replicas = workload.Key("selector"), workload.Key("replicas")
		}
	}
	if component.PodLabels != "" {
		t.Labels = c.path(at, component.PodLabels, "podLabels")
	}
	if component.Replicas != "" {
		t.Replicas = c.path(at, component.Replicas, "replicas")
	}
	t.MaxReplicas = c.path(at, component.MaxReplicas, "maxReplicas")
	return t
}

func cutLast(path tree.Path, key string) (tree.Path, bool) {
	if last := len(path) - 1; last >= 0 && path[last] == (tree.Step{Key: key}) {
		return path[:last], true
	}
	return nil, false
}

// Template returns the instance's.
func (in *Instance) Template() Template {
	t := in.part.template
	t.Containers = slices.Clone(t.Containers)
	for _, path := range []*tree.Path{&t.Spec, &t.Labels, &t.Selector, &t.Replicas, &t.MaxReplicas} {
		*path = bind(in.Root, *path)
	}
	for i, path := range t.Containers {
		// Only the wildcards that it shares with the root are filled in.
		if shared := throughLastWildcard(in.part.root); path.HasPrefix(shared) {
			t.Containers[i] = bind(in.Root, shared).Join(path[len(shared):]...)
		}
	}
	return t
}

// Unnamed returns where a pod spec would have a field that the component does not name, or nil.
// What stands there is read, so that a change to it is reported, but never written.
func (in *Instance) Unnamed(f placement.Field) tree.Path {
	if f.Common() || in.Fields[f] != nil {
		return nil
	}
	if spec := in.part.template.Spec; spec != nil {
		return bind(in.Root, spec).Join(f.Path()...)
	}
	if affinity, ok := cutLast(in.Fields[placement.NodeAffinity], "nodeAffinity"); ok && len(f.Path()) > 1 {
		return affinity.Key(f.String())
	}
	return nil
}
