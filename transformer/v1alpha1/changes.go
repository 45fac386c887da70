package v1alpha1

import corev1 "k8s.io/api/core/v1"

// Tolerations edits a list of tolerations.
type Tolerations struct {
	// Tolerations to add, unless the list covers them already. No entry is dropped.
	Add []corev1.Toleration `json:"add,omitempty"`
	// Deletes every toleration that agrees on the fields given.
	Remove []TolerationPattern `json:"remove,omitempty"`
}

// NodeSelector edits a node selector.
type NodeSelector struct {
	// Labels to add or overwrite.
	Set map[string]string `json:"set,omitempty"`
	// Labels to add unless the selector or required affinity names the key.
	SetIfAbsent map[string]string `json:"setIfAbsent,omitempty"`
	// Keys to delete.
	Remove []string `json:"remove,omitempty"`
}

// NodeAffinity edits a node affinity.
type NodeAffinity struct {
	// Turns requirements on some keys into preferences, in the selector too.
	RequiredToPreferred *RequiredToPreferred `json:"requiredToPreferred,omitempty"`
	// Requirements to AND into every required term.
	Require []corev1.NodeSelectorRequirement `json:"require,omitempty"`
	// Preferences to append, or whose weight to update.
	Prefer []corev1.PreferredSchedulingTerm `json:"prefer,omitempty"`
	// Keys whose requirements to delete, from required and preferred terms.
	Remove []string `json:"remove,omitempty"`
	// Keys whose requirements to delete from preferred terms only.
	RemovePreferred []string `json:"removePreferred,omitempty"`
	// Replaces the whole node affinity; {} deletes it.
	Set *corev1.NodeAffinity `json:"set,omitempty"`
}

// RequiredToPreferred says which requirements become preferences.
type RequiredToPreferred struct {
	// Label keys. * is every key; in a node affinity, every one that the config does not itself set or require.
	Keys []string `json:"keys"`
	// The weight of the new preferences, from 1 to 100. The default is 1.
	Weight *int32 `json:"weight,omitempty"`
}

// TopologySpread edits a list of topology spread constraints.
type TopologySpread struct {
	// Constraints to add, or to put in place of one with the same topologyKey and whenUnsatisfiable.
	// One with no labelSelector gets the workload's own. One with only a topologyKey and a maxSkew of 1
	// is ScheduleAnyway, and is not added to a pod that already spreads on that key.
	Add []corev1.TopologySpreadConstraint `json:"add,omitempty"`
	// Topology keys whose constraints to delete.
	Remove []string `json:"remove,omitempty"`
	// Turns DoNotSchedule into ScheduleAnyway on some topology keys.
	RequiredToPreferred *TopologyKeys `json:"requiredToPreferred,omitempty"`
}

// TopologyKeys says which constraints become preferences.
type TopologyKeys struct {
	// Topology keys, or * for all.
	Keys []string `json:"keys"`
}

// PodAntiAffinity edits a pod anti-affinity.
type PodAntiAffinity struct {
	// Turns the required terms on some topology keys into preferences.
	RequiredToPreferred *RequiredToPreferred `json:"requiredToPreferred,omitempty"`
}

// PriorityClassName edits a pod's priority class. Give one of its fields.
type PriorityClassName struct {
	// The class to set.
	Set string `json:"set,omitempty"`
	// The class to set unless the pod has one.
	SetIfAbsent string `json:"setIfAbsent,omitempty"`
	// Deletes the class.
	Remove bool `json:"remove,omitempty"`
}
