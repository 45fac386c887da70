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
	return lists[T]{
		append(l.findings, more.findings...), append(l.values, more.values...), append(l.toFit, more.toFit...),
	}
}

// total adds up the results of documents, which come in any order.
type total[T any] struct {
	result    Result
	documents int
	// applied says for each rule whether it applied to any pod.
	applied []bool
	// hasResources has an entry for each document.
	hasResources []bool
	// byDocument holds the lists that are not empty.
	byDocument map[int]lists[T]
}

func newTotal[T any](job Job) *total[T] {
	return &total[T]{
		applied:      make([]bool, len(job.Config.spec.Rules)),
		hasResources: make([]bool, len(job.Documents)),
		byDocument:   map[int]lists[T]{},
	}
}

func (t *total[T]) add(document int, r documentResult[T]) {
	t.documents++
	t.result.Pods += r.pods
	t.result.Changed += r.changed
	t.hasResources[document] = r.hasResources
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

func (t *total[T]) emptyFiles(documents []source.Document) map[*source.File]bool {
	empty := map[*source.File]bool{}
	for i, d := range documents {
		if !t.hasResources[i] {
			empty[d.File] = true
		}
	}
	for i, d := range documents {
		if t.hasResources[i] {
			delete(empty, d.File)
		}
	}
	return empty
}
