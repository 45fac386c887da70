package repository

import (
	"slices"
	"sync"

	"podplace.dev/podplace/internal/engine"
	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/overlay"
	"podplace.dev/podplace/internal/pipeline"
)

// A resourceSet holds the kind and name of each resource that has pods and is no patch.
type resourceSet struct{ members sync.Map }

func (s *resourceSet) add(plan engine.Plan) {
	if len(plan.Pods) > 0 && !plan.Pods[0].Pod.IsPatch {
		s.members.Store([2]string{plan.Resource.ID.Kind, plan.Resource.ID.Name}, true)
	}
}

func (s *resourceSet) has(r finding.Resource) bool {
	_, ok := s.members.Load([2]string{r.Kind, r.Name})
	return ok
}

// withoutHarmlessPatches drops patch-skipped for each patch that cannot undo an edit unnoticed.
func (r run[T]) withoutHarmlessPatches(
	parts []pipeline.Part[T], overlays, built []*overlay.Overlay, bases *resourceSet,
) []pipeline.Part[T] {
	for i, part := range parts {
		if !part.Findings.Has(finding.PatchSkipped) {
			continue
		}
		path := part.File.Target
		users := slices.DeleteFunc(slices.Clone(overlays), func(o *overlay.Overlay) bool { return !o.Patches[path] })
		isUnchecked := func(o *overlay.Overlay) bool {
			return !slices.Contains(built, o) && (o.Placing[path] || !r.isInInput(o) || r.obstacleThatMatters(o) != nil)
		}
		checked := len(users) > 0 && !slices.ContainsFunc(users, isUnchecked)
		harmless := !checked && !r.tree.CouldPlace(part.File.Stream.Text, nil)
		parts[i].Findings = slices.DeleteFunc(part.Findings, func(f finding.Finding) bool {
			return f.Code == finding.PatchSkipped && (checked || harmless && bases.has(f.Resource))
		})
	}
	return parts
}
