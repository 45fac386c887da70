package repository

import (
	"reflect"
	"slices"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/gitops"
	"podplace.dev/podplace/internal/pipeline"
)

// noticesOptions reports whether the rules look at anything that a host's options can change, besides placement.
func (r run[T]) noticesOptions() bool {
	rules := r.job.Pipeline.Config.Engine
	return rules.ReadsResource() || rules.ReadsTemplate()
}

// withHostBuilds adds what only shows once Flux or Argo CD has given a folder's pods other namespaces, images and the like.
func (r run[T]) withHostBuilds(pass pipeline.Pass[T]) pipeline.Pass[T] {
	if !r.noticesOptions() {
		return pass
	}
	said := map[findingKey]bool{}
	for _, part := range pass.Parts {
		for _, f := range part.Findings {
			said[keyOf(f, "", f.Resource.Name)] = true
		}
	}
	// A host is seen in its file, and again in each overlay that lists that.
	built := map[string][]gitops.Options{}
	for _, h := range r.gitOps.seen() {
		folder := h.source.Folder
		isSame := func(other gitops.Options) bool { return reflect.DeepEqual(other, h.options) }
		if !h.reached || h.source.Tool != gitops.Kustomize || h.options.IsZero() || slices.ContainsFunc(built[folder], isSame) {
			continue
		}
		built[folder] = append(built[folder], h.options)
		findings, applied := r.checkHost(h)
		markApplied(pass.Applied, applied)
		findings = slices.DeleteFunc(findings, func(f finding.Finding) bool { return said[keyOf(f, "", f.Resource.Name)] })
		pass.Parts = append(pass.Parts, pipeline.Part[T]{File: h.file, Findings: findings})
	}
	return pass
}

// checkHost builds a folder with a host's options. It returns what is wrong with the pods, and which rules applied to any.
func (r run[T]) checkHost(h host) (findings finding.List, applied []bool) {
	o := r.tree.Applied(h.file, h.source.Folder, h.options.ApplyTo)
	if !r.mayPickOthers(o) || !o.HasResource(r.seen.hasPodsIn) {
		return nil, nil
	}
	// Its pods are judged in their files, or in the folder's own build.
	r.job.AsBuilt = false
	build, _ := r.check(o)
	for _, part := range build.Parts {
		for _, f := range part.Findings {
			findings = append(findings, ofHost(h.location, f))
		}
	}
	return findings, build.Applied
}
