package pipeline

import (
	"maps"
	"slices"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/fit"
	"podplace.dev/podplace/internal/source"
)

// lists are the parts of a result that keep the input's order.
type lists[T any] struct {
	findings finding.List
	values   []T
	// toFit are the pods to check against the config's nodes.
	toFit []fit.Pod
}

func (l lists[T]) join(more lists[T]) lists[T] {
	return lists[T]{append(l.findings, more.findings...), append(l.values, more.values...), append(l.toFit, more.toFit...)}
}

// total adds up the results of documents, which come in any order.
type total[T any] struct {
	result    Result
	documents int
	// applied says for each rule whether it applied to any pod.
	applied []bool
	// byDocument holds the lists that are not empty.
	byDocument map[int]lists[T]
}

func newTotal[T any](rules int) *total[T] {
	return &total[T]{
		result:  Result{HasResources: map[*source.File]bool{}},
		applied: make([]bool, rules), byDocument: map[int]lists[T]{},
	}
}

func (t *total[T]) add(document int, file *source.File, r documentResult[T]) {
	t.documents++
	t.result.Pods += r.pods
	t.result.Changed += r.changed
	if r.hasResources {
		t.result.HasResources[file] = true
	}
	for _, rule := range r.applied {
		t.applied[rule] = true
	}
	if len(r.lists.findings)+len(r.lists.values)+len(r.lists.toFit) > 0 {
		t.byDocument[document] = r.lists
	}
}

func (t *total[T]) ordered() lists[T] {
	var all lists[T]
	for _, document := range slices.Sorted(maps.Keys(t.byDocument)) {
		all = all.join(t.byDocument[document])
	}
	return all
}
