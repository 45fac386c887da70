package engine

import (
	"slices"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/placement"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/internal/workload"
)

// warnAbout says what a rule's author should know about one change to a pod.
// Warnings about an edit come only if the pod changed, so that a second run is quiet.
func warnAbout(pod *workload.Pod, a application, changed bool) finding.List {
	var findings finding.List
	title := a.change.title
	if a.outcome.Absorbed && changed {
		findings = append(findings, pod.LocateField(placement.NodeAffinity).Finding(finding.TermsAbsorbed,
			"%s relaxes one of the terms of \"%s\", and terms are ORed, so the others no longer limit anything. "+
				"Use require for a label that must stay required.", title, placement.FormatTerms(a.before.Required)))
	}
	if a.outcome.Narrowed && changed && !a.specific {
		findings = append(findings, pod.Location().Finding(finding.PerNodeNarrowed,
			"%s takes this per-node pod off some nodes. "+
				"Exclude it with perNode: true or, if that is meant, target it by kind or name.", title))
	}
	if a.outcome.NotRelaxed {
		findings = append(findings, pod.Location().Finding(finding.PerNodeSkipped,
			"%s keeps this per-node pod's requirements, because as preferences they would put it on every node. "+
				"If that is meant, use nodeAffinity.remove or nodeSelector.remove.", title))
	}
	for _, f := range placement.Fields {
		if a.outcome.Skipped[f] && !operatorDoesIt(pod, a, f) {
			findings = append(findings, unsupported(pod, f, title))
		}
	}
	for _, f := range []placement.Field{placement.NodeAffinity, placement.NodeSelector} {
		if a.change.does.Removes(f) {
			findings = append(findings, warnIfNotRemoved(pod, a, f)...)
		}
	}
	return findings
}

// operatorDoesIt reports whether what the operator adds makes a change to field f needless.
func operatorDoesIt(pod *workload.Pod, a application, f placement.Field) bool {
	effective := pod.Effective(a.before)
	return pod.Instance.Component.Always != nil &&
		a.change.does.Apply(effective, placement.Traits{PerNode: pod.Traits.PerNode}).Same(f, effective)
}

func unsupported(pod *workload.Pod, f placement.Field, title string) finding.Finding {
	if pod.Fields[f].Dropped {
		return pod.LocateField(f).Finding(finding.UnsupportedField,
			"%s needs this field, but the CRD in the input lacks it and the API server would drop it, "+
				"so it was not written. Upgrade the operator, or exclude this component.", title)
	}
	why, remedy := "this kind has no such field for these pods", "Exclude the component to accept that."
	if own := pod.Instance.Component.Remedy; own != "" {
		why, remedy = "podplace cannot safely write that in the resource as it is", own
	}
	return pod.Location().Finding(finding.UnsupportedField,
		"%s needs %s, and %s, so that change was skipped. %s", title, f, why, remedy)
}

// warnIfNotRemoved reports the requirements that a change would remove, but that the resource does not hold.
func warnIfNotRemoved(pod *workload.Pod, a application, f placement.Field) finding.List {
	var findings finding.List
	does, isAffinity := a.change.does, f == placement.NodeAffinity
	// One warning serves for requiredToPreferred, which looks at both fields.
	if pod.HasUnknown(f, a.outcome.Placement) && (isAffinity || len(does.NodeSelector.Remove) > 0) {
		remedy := "Set the field to replace it."
		if pod.Traits.KeepsEmptyAffinity && isAffinity {
			remedy = "To drop all of it, use nodeAffinity: {set: {}}."
		}
		findings = append(findings, pod.LocateField(f).Finding(finding.UnsupportedField,
			"%s cannot edit the %s that these pods have now, as this resource does not show it. %s",
			a.change.title, f, remedy))
	}
	always := pod.Always()
	if always.Has(f) && !does.Removals().Apply(always, placement.Traits{PerNode: pod.Traits.PerNode}).Same(f, always) {
		findings = append(findings, pod.Location().Finding(finding.UnsupportedField,
			"%s cannot remove the %s that the operator itself gives these pods. Exclude the component to accept that.",
			a.change.title, f))
	}
	return findings
}

// warnIfStillTolerated reports the taints that the pod still tolerates although a rule removed their toleration.
func warnIfStillTolerated(pod *workload.Pod, applied applications, after placement.Placement) finding.List {
	var findings finding.List
	for _, a := range applied {
		for _, pattern := range a.change.does.Tolerations.Remove {
			// An entry of the pod's own that the pattern picks was added again on purpose.
			own := pattern.RemoveFrom(after.Tolerations)
			if pod.Traits.Fixed[placement.Tolerations] || after.Same(placement.Tolerations, pod.Fallback) {
				own = after.Tolerations
			}
			t, found := pattern.Survivor(pod.Effective(placement.Placement{Tolerations: own}).Tolerations)
			if !found {
				continue
			}
			why := "the operator gives these pods a toleration that matches it. The resource cannot remove that"
			if t.Key == "" && slices.Contains(pod.Declared.Tolerations, t) {
				why = "the pod has a toleration with no key, which matches every key. " +
					`To remove that too, add {key: ""} to tolerations.remove`
			}
			findings = append(findings, pod.LocateField(placement.Tolerations).Finding(finding.StillTolerated,
				"after %s, %s is still tolerated: %s.", a.change.title, *pattern.Key, why))
		}
	}
	return findings
}

// warnIfShared reports a component that changes although no rule applies to it.
func warnIfShared(p PodPlan) finding.List {
	var findings finding.List
	for _, f := range placement.Fields {
		if len(p.Applied) == 0 && !p.After.Same(f, p.Pod.Placement) {
			findings = append(findings, p.Pod.LocateField(f).Finding(finding.UnsupportedField,
				"no rule applies to this component, but it shares its %s with one that was edited, so it changes too.", f))
		}
	}
	return findings
}

func warnIfOwned(r *workload.Resource) finding.List {
	owner := r.Controller()
	if owner == "" {
		return nil
	}
	return finding.List{r.Locate(tree.Keys("metadata", "ownerReferences")).Finding(finding.OwnedResource,
		"%s controls this resource and will revert the edit. Edit the owner, and exclude this one.", owner)}
}

func noNamespace(r *workload.Resource, c *change) finding.Finding {
	return r.Locate(nil).Finding(finding.NoNamespace,
		"%s has a namespace pattern, but this resource names no namespace, so it counted as \"default\". "+
			"Say where it will be installed, with --namespace or defaultNamespace.", c.title)
}

func patchSkipped(pod *workload.Pod) finding.Finding {
	return pod.Resource.Locate(nil).Finding(finding.PatchSkipped,
		"%s. It was left alone, because a list in a patch replaces the base's. Edit the base, or the built output.",
		pod.SkipReason())
}

func nowInherits(pod *workload.Pod, f placement.Field, titles string) finding.Finding {
	return pod.LocateField(f).Finding(finding.UnsupportedField,
		"%s leaves this component no %s, so it now gets the one in %s. "+
			"If that is not meant, give it an entry that every node matches.", titles, f, pod.Instance.Inherited[f])
}

// cannotDiffer is for a pod that keeps what it inherits or gets by default, although the rules want something else.
func cannotDiffer(pod *workload.Pod, f placement.Field, titles string, emptied bool) finding.Finding {
	if !emptied {
		return pod.Location().Finding(finding.UnsupportedField,
			"%s needs %s, but this component has none of its own and gets the one in %s, so that change was skipped. "+
				"Exclude the component to accept that.", titles, f, pod.Instance.Inherited[f])
	}
	return pod.LocateField(f).Finding(finding.UnsupportedField,
		"%s would leave this component no %s, but without one the operator applies another. "+
			"Give it an entry that every node matches, or exclude the component.", titles, f)
}

func replacesUnknown(pod *workload.Pod, f placement.Field) finding.Finding {
	return pod.LocateField(f).Finding(finding.ReplacesDefaults,
		"this new field replaces the %s that these pods have now, which podplace cannot see. "+
			"Check that nothing in it is needed, or repeat it in the rule.", f)
}
