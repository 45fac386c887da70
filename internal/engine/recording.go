package engine

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/catalog"
	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/record"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/internal/workload"
)

// Recording says whether edits are noted in each resource, and under which name.
type Recording struct {
	On bool
	// Name is empty for rules from flags, which take back their edits only in the resources that they target.
	Name string
}

// planRecorded takes back the edits that were recorded under the engine's name, applies the rules, and records that.
func (e *Engine) planRecorded(r *workload.Resource, options Options) Plan {
	plan := e.planRules(r, options)
	hasRecord := record.Has(r.Node) && r.SkipReason() == "" && (e.recording.Name != "" || e.targets(plan))
	if !hasRecord && (len(plan.Edits) == 0 || plan.Findings.Failed()) {
		return plan
	}
	current := plan
	edit := func(base, previous *yaml.Node) (record.Edited, error) {
		if base != r.Node {
			plan = e.planRules(r.With(base), options)
		}
		edited, err := e.inOrderOf(r, previous, tree.Apply(base, plan.Edits))
		return record.Edited{Resource: edited, Paths: plan.paths, Defaults: endedDefaults(plan)}, err
	}
	result, err := record.Replace(r.Node, e.recording.Name, edit)
	// Where a later config has undone these rules, the last to run wins, as it does without a record.
	if result.Covered && !plan.Findings.Failed() && len(e.planRules(r.With(result.Resource), Options{}).Edits) > 0 {
		result, err = record.ReplaceOnTop(r.Node, e.recording.Name, edit)
	}
	return e.conclude(current, plan, result, err)
}

// endedDefaults returns what pods got without a field of their own, and no longer do once a plan has created it.
func endedDefaults(plan Plan) []record.Default {
	var defaults []record.Default
	for _, p := range plan.Pods {
		in, body := &p.Pod.Instance, plan.Resource.Entry.EmbeddedPath
		for _, f := range p.Pod.Read {
			if p.Pod.Declared.Has(f) || !p.Pod.Placement.Has(f) || in.Fields[f] == nil || catalog.TextFormat(in.Component, f) != nil {
				continue
			}
			d := record.Default{Path: body.Join(in.Fields[f]...), Value: f.Encode(p.Pod.Placement)}
			if p.Pod.Defaults.Has(f) && !p.Final.Defaults.Has(f) && in.DefaultsUntil != nil {
				d.Until = body.Join(in.DefaultsUntil...)
			} else if !p.Final.Declared.Has(f) || !p.Final.Declared.Same(f, p.Final.Placement) {
				continue
			}
			defaults = append(defaults, d)
		}
	}
	return defaults
}

// targets reports whether any rule's own targets pick one of a plan's pods, whatever its preset does.
func (e *Engine) targets(plan Plan) bool {
	return slices.ContainsFunc(e.Rules, func(rule Rule) bool {
		if len(plan.Pods) == 0 {
			return rule.Scope.Match(new(plan.Resource.Subject())).Applies()
		}
		return slices.ContainsFunc(plan.Pods, func(p PodPlan) bool {
			return rule.Scope.Match(new(p.Pod.Subject(p.Pod.Placement))).Applies()
		})
	})
}

// inOrderOf returns edited, but with previous's own fields where the two differ only in an order that has no effect.
func (e *Engine) inOrderOf(r *workload.Resource, previous, edited *yaml.Node) (*yaml.Node, error) {
	if !record.Has(r.Node) {
		return edited, nil
	}
	var paths []tree.Path
	old := e.podsIn(r, previous)
	for id, pod := range e.podsIn(r, edited) {
		for _, f := range pod.Read {
			if was := old[id]; was != nil && pod.Declared.Has(f) && pod.Declared.Same(f, was.Declared) && pod.Instance.Fields[f] != nil {
				paths = append(paths, r.Entry.EmbeddedPath.Join(pod.Instance.Fields[f]...))
			}
		}
	}
	return record.Copy(edited, previous, paths)
}

// podsIn returns the pods of another version of a resource.
func (e *Engine) podsIn(r *workload.Resource, version *yaml.Node) map[workload.Identity]*workload.Pod {
	pods := map[workload.Identity]*workload.Pod{}
	if r = r.With(version); r.Entry != nil {
		// A body that cannot be read has none, and the plan reports it.
		_, _ = r.EditBody(func(body *yaml.Node) []tree.Edit {
			for _, pod := range slices.Backward(r.Pods(body, e.edits)) {
				pods[pod.Identity()] = &pod
			}
			return nil
		})
	}
	return pods
}

// conclude returns a plan that leads from the resource as it is, which current is about, to result.
// It takes what the rules did and found from plan, which may be about another version.
func (e *Engine) conclude(current, plan Plan, result record.Result, err error) Plan {
	r := current.Resource
	if plan.Resource, plan.Edits = r, nil; err != nil {
		plan.Findings = finding.List{r.Locate(record.Path).Finding(finding.InvalidInput, "%v.", err)}
		return plan
	}
	plan.Edits = topLevelEdits(r.Node, result.Resource)
	if record.Has(r.Node) {
		plan.Pods = between(current.Pods, plan.Pods, e.podsIn(r, result.Resource))
	}
	if len(plan.Edits) == 0 {
		plan = plan.WithoutEdits()
	}
	for _, path := range result.Stale {
		plan.Findings = append(plan.Findings, r.Locate(path).Finding(finding.RecordStale,
			"this was changed after podplace recorded its edit, and the two cannot be told apart, "+
				"so the edit was not taken back. Check the field by hand."))
	}
	return plan
}

// between corrects the plans of pods that were read from another version, to lead from the current ones to the final.
func between(current, plans []PodPlan, final map[workload.Identity]*workload.Pod) []PodPlan {
	now := map[workload.Identity]*workload.Pod{}
	for _, p := range slices.Backward(current) {
		now[p.Pod.Identity()] = p.Pod
	}
	plans = slices.Clone(plans)
	for i, p := range plans {
		id := p.Pod.Identity()
		if now[id] == nil || final[id] == nil {
			continue
		}
		if p.Pod.Parents == nil {
			p.After = final[id].Placement
		}
		unchanged := p.After.Equivalent(now[id].Placement)
		p.TakenBack = !unchanged && !p.Pod.Placement.Equivalent(now[id].Placement)
		p.Pod, p.Final, p.Steps = now[id], final[id], slices.Clone(p.Steps)
		for j, step := range p.Steps {
			if unchanged && step.Outcome == Changed {
				p.Steps[j].Outcome, p.Steps[j].Changes, p.Steps[j].Warnings = Unchanged, nil, nil
			}
		}
		plans[i] = p
	}
	return plans
}

// topLevelEdits returns an edit for each key of a resource whose value differs in after.
func topLevelEdits(before, after *yaml.Node) []tree.Edit {
	var edits []tree.Edit
	for key, value := range tree.Entries(after) {
		if old := tree.Get(before, tree.Text(key)); old != tree.Resolve(value) {
			edits = append(edits, tree.Edit{Path: tree.Keys(tree.Text(key)), Old: old, New: value})
		}
	}
	for key, value := range tree.Entries(before) {
		if tree.Get(after, tree.Text(key)) == nil {
			edits = append(edits, tree.Edit{Path: tree.Keys(tree.Text(key)), Old: value})
		}
	}
	return edits
}
