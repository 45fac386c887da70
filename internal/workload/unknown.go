package workload

import (
	"podplace.dev/podplace/internal/catalog"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// Unknown is what can be told about a resource that the catalog lacks.
type Unknown struct {
	// Components are guessed from the pod specs and tolerations in the resource.
	Components []v1alpha1.Component
	// Versions are those in which the catalog does know the kind.
	Versions []string
}

// MayHavePods reports whether there is a sign of pods. u may be nil.
func (u *Unknown) MayHavePods() bool {
	return u != nil && len(u.Components)+len(u.Versions) > 0
}

// guess returns nil for a kind that is known to have no pods.
func (x *Index) guess(r *Resource) *Unknown {
	if r.InPatch {
		return nil
	}
	u := &Unknown{Components: catalog.Derive(r.Node), Versions: x.catalog.Versions(r.Group, r.ID.Kind)}
	if !u.MayHavePods() && catalog.IsKubernetesGroup(r.Group) || x.catalog.IsLookAlike(r.Group, r.ID.Kind) {
		return nil
	}
	return u
}
