package engine

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/placement"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/internal/workload"
)

// A write is the edits that carry out a decision.
type write struct {
	edits []tree.Edit
	// after is what will be in force. It differs from the decision where a field cannot hold what the rules ask for.
	after    placement.Placement
	findings finding.List
}

// write returns the edits for one pod. body holds those of the pods before it, which it may inherit from.
func (e *Engine) write(pod *workload.Pod, d decision, body *yaml.Node) write {
	all := write{after: d.after}
	for _, f := range placement.Fields {
		if pod.Fields[f].Problem != nil || pod.Traits.Fixed[f] {
			continue
		}
		w := e.writeField(pod, f, d, body)
		all = write{append(all.edits, w.edits...), all.after.With(f, w.after), append(all.findings, w.findings...)}
	}
	all.findings = append(all.findings, warnIfStillTolerated(pod, d.applied, all.after)...)
	return all
}

func (e *Engine) writeField(pod *workload.Pod, f placement.Field, d decision, body *yaml.Node) write {
	fallback, _ := pod.FallbackIn(body, f)
	declared, emptied := pod.Declared.Has(f), !d.after.Has(f)
	switch {
	case declared && d.after.Same(f, pod.Placement), !declared && d.after.Same(f, fallback):
		return write{after: d.after}

	case declared && (emptied || isBackTo(fallback, pod, f, d)):
		w := write{edits: []tree.Edit{e.deleteField(pod, f, d.after)}, after: fallback}
		if f.SelectsNodes() && emptied && !fallback.Same(f, pod.Defaults()) {
			w.findings = finding.List{nowInherits(pod, f, e.titles(d.applied.rules()))}
		}
		return w

	case pod.Instance.Fields[f] == nil || emptied:
		w := write{after: fallback}
		if f.SelectsNodes() && len(d.applied) > 0 {
			w.findings = finding.List{cannotDiffer(pod, f, e.titles(d.applied.rules()), emptied)}
		}
		return w
	}
	w := write{edits: []tree.Edit{e.setField(pod, f, d.after)}, after: d.after}
	if pod.Hides(f, pod.Declared) && len(d.applied) > 0 {
		w.findings = finding.List{replacesUnknown(pod, f)}
	}
	return w
}

// isBackTo reports whether a removal has left field f as it would be if it were absent.
// A field that only repeated what it would inherit was written on purpose, and stays.
func isBackTo(fallback placement.Placement, pod *workload.Pod, f placement.Field, d decision) bool {
	return d.after.Same(f, fallback) && !pod.Placement.Same(f, pod.Fallback) &&
		slices.ContainsFunc(d.applied, func(a application) bool { return a.change.does.Removes(f) })
}

// setField changes only the entries of field f that differ, so that the others keep their text.
func (e *Engine) setField(pod *workload.Pod, f placement.Field, after placement.Placement) tree.Edit {
	old := pod.Fields[f].Node
	return tree.Edit{Path: pod.Instance.Fields[f], Old: old, New: f.Update(old, pod.Declared, after, e.renames)}
}

// deleteField deletes field f, but keeps any keys in it that podplace does not know.
func (e *Engine) deleteField(pod *workload.Pod, f placement.Field, after placement.Placement) tree.Edit {
	edit := e.setField(pod, f, after)
	for _, value := range tree.Entries(edit.New) {
		if !after.Has(f) && !tree.IsEmpty(value) {
			return edit
		}
	}
	edit.New, edit.Keep = nil, pod.Instance.Keep[f]
	return edit
}
