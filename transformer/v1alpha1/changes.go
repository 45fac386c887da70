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
	// Replaces the whole node affinity; {} deletes it.
	Set *corev1.NodeAffinity `json:"set,omitempty"`
}

// RequiredToPreferred says which requirements become preferences.
type RequiredToPreferred struct {
	// Label keys. * is every key that the config does not itself set or require.
	Keys []string `json:"keys"`
	// The weight of the new preferences, from 1 to 100. The default is 1.
	Weight *int32 `json:"weight,omitempty"`
}
