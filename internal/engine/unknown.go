package engine

import (
	"cmp"
	"strings"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/internal/typed"
	"podplace.dev/podplace/internal/workload"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// planUnknown reports a resource that the catalog lacks, if it seems to have pods that a rule would apply to.
func (e *Engine) planUnknown(r *workload.Resource, options Options) Plan {
	plan := Plan{Resource: r}
	if !r.Unknown.MayHavePods() {
		return plan
	}
	if options.Steps {
		plan.Steps = e.skippedSteps(r.Subject())
	}
	if !r.Skipped && e.appliesTo(r.Subject()) {
		plan.Findings = finding.List{unknownKind(r)}
	}
	return plan
}

func unknownKind(r *workload.Resource) finding.Finding {
	if versions := r.Unknown.Versions; len(versions) > 0 {
		return r.Locate(tree.Keys("apiVersion")).Finding(finding.UnknownKind,
			"podplace knows this kind only in %s, and left it alone. "+
				"Adapt the entry from podplace kinds %s.%s, and add it to spec.kinds.",
			strings.Join(versions, " and "), r.ID.Kind, r.Group)
	}
	components := r.Unknown.Components
	entry := manifest.Flow(typed.Encode(v1alpha1.Kind{Group: r.Group, Kind: r.ID.Kind, Components: components}))
	path, _ := tree.ParsePath(cmp.Or(components[0].PodSpec, components[0].Tolerations))
	return r.Locate(path).Finding(finding.UnknownKind,
		"this kind seems to place pods, but podplace does not know it and left it alone. "+
			"If it does, add this entry to spec.kinds: %s", entry)
}
