package engine

import (
	"slices"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/placement"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/internal/workload"
)

// besideInherited writes a field that cannot simply be given the value that the
// rules want: one that adds to what it inherits, or one that must not be created,
// as it inherits from another resource or from several callers. Such a field is
// left alone if what it inherits has been changed as the rules ask.
func (w writer) besideInherited(f placement.Field, inherited workload.Inheritance) write {
	pod, applied := w.pod, w.decision.applied
	// A component that hides the field may have it created, with a warning, as it may if its parent is not in the input.
	if inherited.External && pod.Hides(f, pod.Declared) && !w.isDone(f, inherited, pod.Declared) {
		if own := applied.replay(pod.Placement.With(f, pod.Defaults), pod.Traits); own.Has(f) && !own.Same(f, pod.Defaults) {
			return w.set(f, own, own)
		}
	}
	own := w.ownBeside(f, inherited)
	result := write{after: inherited.Under(own, f)}
	switch {
	case own.Same(f, pod.Declared):
	case own.Has(f):
		result = w.set(f, own, result.after)
	default:
		result.edits = []tree.Edit{pod.DeleteField(f, own)}
	}
	if unseen := inherited.Missing && applied.remove(f); unseen || !w.isDone(f, inherited, own) {
		// A toleration that is seen to stay draws still-tolerated.
		warn := unseen || f != placement.Tolerations || w.lacks(result.after) != nil
		skipped := w.skipped(f, result.after, warn, cannotDiffer(pod, f, applied.titles(), inherited))
		result.unwritten, result.findings = skipped.unwritten, append(result.findings, skipped.findings...)
	}
	return result
}

// isDone reports whether the rules have nothing left to change in field f, if the pod's own is that of own.
func (w writer) isDone(f placement.Field, inherited workload.Inheritance, own placement.Placement) bool {
	return !slices.ContainsFunc(inherited.Alternatives(), func(h workload.Inheritance) bool {
		inForce := w.pod.Placement.With(f, h.Under(own, f))
		return !w.decision.applied.replay(inForce, w.pod.Traits).Same(f, inForce)
	})
}

// ownBeside returns what the pod's own field f should hold: what it does now, unless a change is both needed and safe.
func (w writer) ownBeside(f placement.Field, inherited workload.Inheritance) placement.Placement {
	pod := w.pod
	mayCreate := pod.Instance.Fields[f] != nil && !inherited.External && inherited.Others == nil
	if !pod.Declared.Has(f) && !mayCreate || w.isDone(f, inherited, pod.Declared) {
		return pod.Declared
	}
	own := w.decision.applied.replay(pod.Placement.With(f, pod.Declared), pod.Traits)
	overwrites := func(t placement.Toleration) bool {
		return !pod.Declared.Covers(t) &&
			slices.ContainsFunc(inherited.Value.Tolerations, func(old placement.Toleration) bool { return old.Key == t.Key })
	}
	if f == placement.Tolerations && pod.Instance.Component.MergesByKey && slices.ContainsFunc(own.Tolerations, overwrites) {
		return pod.Declared
	}
	return own
}

// lacks returns a toleration that the rules give the pod, but that it does not get if its fields say own. Or nil.
func (w writer) lacks(own placement.Placement) *placement.Toleration {
	for _, a := range w.decision.applied {
		for _, t := range a.change.does.Tolerations.Add {
			if !w.pod.Effective(own).Covers(t) && w.decision.applied.replay(w.pod.Placement, placement.Traits{}).Covers(t) {
				return &t
			}
		}
	}
	return nil
}

// strands reports whether a write sends the pod to fewer nodes, without a toleration that the same rules give it.
func (w writer) strands(all write) (placement.Toleration, bool) {
	if len(all.edits) == 0 || all.after.SameLabels(w.pod.Placement) {
		return placement.Toleration{}, false
	}
	if t := w.lacks(all.after); t != nil && placement.Narrows(w.pod.Effective(w.pod.Placement), w.pod.Effective(all.after)) {
		return *t, true
	}
	return placement.Toleration{}, false
}

// leftWhole is the write of a pod that cannot get the toleration t.
func (w writer) leftWhole(t placement.Toleration) write {
	result := write{after: w.pod.Placement, leftWhole: true}
	result.findings = finding.List{wouldStrand(w.pod, w.decision.applied.titles(), t)}
	for _, f := range placement.Fields {
		result.unwritten[f] = true
	}
	return result
}
