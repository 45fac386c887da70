package v1alpha1

import corev1 "k8s.io/api/core/v1"

// Kind says where resources of one kind keep their pods' placement. It is the
// format of the built-in catalog and of a config's spec.kinds.
//
// Every path starts at the top of the resource, or of the embedded document.
// In a path, [] is each list item, * each map value, and ["a.b"] a key that
// holds a dot. Paths of one component that begin alike share their wildcards.
type Kind struct {
	// The API group; empty for the core group. In an entry with no components,
	// *.example.com is every group below example.com.
	Group string `json:"group,omitempty"`
	// The kind. In an entry with no components, * is every kind of the group.
	Kind string `json:"kind"`
	// The API versions that the entry is for; all, if none is given.
	Versions []string `json:"versions,omitempty"`
	// Limits the entry to resources of this name.
	Name string `json:"name,omitempty"`
	// Resources of this kind have no namespace.
	ClusterScoped bool `json:"clusterScoped,omitempty"`
	// The namespace that the operator runs the pods in, if it is fixed.
	PodNamespace string `json:"podNamespace,omitempty"`
	// The path of a string that holds the YAML document which the components' paths refer to.
	Embedded string `json:"embedded,omitempty"`
	// Where the entry's facts come from.
	Source string `json:"source,omitempty"`
	// The pods of a resource. None marks a kind that only looks as if it placed pods.
	Components []Component `json:"components,omitempty"`
}

// Component is one group of pods that share their placement fields.
type Component struct {
	// What targets call the component.
	Name string `json:"name,omitempty"`
	// The path of a string that names each instance, in addition to name. A path that ends in * gives the map key.
	NameFrom string `json:"nameFrom,omitempty"`
	// The component runs one pod on each node.
	PerNode bool `json:"perNode,omitempty"`
	// The path of a mapping that switches the component on. It is never created and never pruned.
	Root string `json:"root,omitempty"`
	// Conditions that must all hold for the component to exist:
	// path (set and not false), !path, path=value or path!=value.
	When []string `json:"when,omitempty"`

	// The path of a pod spec, which is never created. It stands for root and podFields.
	PodSpec string `json:"podSpec,omitempty"`
	// The path of a mapping with tolerations, nodeSelector and affinity as in a pod spec, created when needed.
	PodFields string `json:"podFields,omitempty"`
	// The path of a list of tolerations, created when needed.
	Tolerations string `json:"tolerations,omitempty"`
	// The path of a map of node labels, created when needed.
	NodeSelector string `json:"nodeSelector,omitempty"`
	// The path of a node affinity, created when needed.
	NodeAffinity string `json:"nodeAffinity,omitempty"`

	// What the pods get while a field is absent, and lose once it is written.
	Defaults *Values `json:"defaults,omitempty"`
	// Fields of the same resource that apply while the component's own are absent.
	// The component that owns them must be listed first.
	Inherits *Paths `json:"inherits,omitempty"`
	// What the operator adds to the fields. If the pod's selector has one of these keys too, its own value wins.
	Always *Values `json:"always,omitempty"`
	// Fields (tolerations, nodeSelector, nodeAffinity) that, once written,
	// replace a value that the resource does not show.
	Hides []string `json:"hides,omitempty"`

	// An empty nodeAffinity has a meaning of its own, so it is written and never pruned.
	KeepEmptyAffinity bool `json:"keepEmptyAffinity,omitempty"`
	// The pods have further constraints that the resource does not show, so fit calls them unknown.
	Opaque bool `json:"opaque,omitempty"`

	// What to tell a user whose change needs a field that the component lacks.
	Remedy string `json:"remedy,omitempty"`
}

// Paths gives a path for each placement field.
type Paths struct {
	// The path of a list of tolerations.
	Tolerations string `json:"tolerations,omitempty"`
	// The path of a map of node labels.
	NodeSelector string `json:"nodeSelector,omitempty"`
	// The path of a node affinity.
	NodeAffinity string `json:"nodeAffinity,omitempty"`
}

// Values is placement that an operator supplies by itself.
type Values struct {
	// Tolerations, as in a pod spec or as taint text.
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// Node labels, as in a pod spec.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// A node affinity, as in a pod spec.
	NodeAffinity *corev1.NodeAffinity `json:"nodeAffinity,omitempty"`
}
