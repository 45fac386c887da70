// Package repository runs a job on files as they are deployed: through the
// overlays that kustomize builds from them, and the folders that Flux and Argo CD apply.
package repository

import (
	"slices"

	"podplace.dev/podplace/internal/engine"
	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/overlay"
	"podplace.dev/podplace/internal/pipeline"
	"podplace.dev/podplace/internal/source"
	"podplace.dev/podplace/internal/workload"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// Job is a pipeline's job, whose documents are those of Input.
type Job struct {
	Pipeline pipeline.Job
	Input    *source.Input
	// Reader reads the files that the kustomizations list, but that the input lacks.
	Reader source.Reader
	// AsBuilt gives the reader the pods of each overlay's build, in place of those of its files.
	AsBuilt bool
}

// A run holds what the steps of one job share.
type run[T any] struct {
	job    Job
	read   pipeline.Reader[T]
	tree   *overlay.Tree
	gitOps gitOps
	// crds are the input's. They count in every build, as they do in a cluster.
	crds *workload.CRDs
	// reported holds the findings about the files, which a build need not repeat.
	reported map[findingKey]bool
}

// Collect is pipeline.Collect, with the overlays built and checked.
func Collect[T any](job Job, read pipeline.Reader[T]) ([]T, pipeline.Result) {
	r := run[T]{job: job, read: read, tree: overlay.Read(job.Input, job.Reader, job.Pipeline.Config.Catalog())}
	r.gitOps = newGitOps(job.Input, r.tree)
	overlays, bases := r.tree.TopLevel(), &resourceSet{}

	files := job.Pipeline
	files.Documents, files.Edit = source.Documents(job.Input.Files...), files.Edit || len(overlays) > 0
	files.CRDs = workload.NewCRDs(files.Documents, nil)
	r.crds = files.CRDs
	// A build needs the whole of each List.
	if files.ChangedOnly && len(overlays) > 0 {
		files.ChangedOnly = false
		defer editAgain(job)
	}
	files.Adjust = func(plan engine.Plan) engine.Plan {
		if len(overlays) > 0 {
			bases.add(plan)
		}
		return r.gitOps.withoutReached(plan)
	}
	pass := pipeline.Gather(files, read)
	// After an error the edits are not whole, so a build would show nothing true.
	if slices.ContainsFunc(pass.Parts, func(p pipeline.Part[T]) bool { return p.Findings.Failed() }) {
		return pipeline.Conclude(files, pass)
	}
	r.reported = keysOf(pass.Parts)

	toBuild := slices.DeleteFunc(slices.Clone(overlays), func(o *overlay.Overlay) bool { return !r.needsBuild(o) })
	var (
		built  []*overlay.Overlay
		builds []pipeline.Pass[T]
	)
	for i, o := range toBuild {
		if files.Progress != nil {
			files.Progress(i, len(toBuild), "overlays")
		}
		build, ok := r.check(o)
		if builds = append(builds, build); ok {
			built = append(built, o)
		}
	}
	pass.Parts = r.withoutBuilt(pass.Parts, built)
	pass.Parts = r.withoutHarmlessPatches(pass.Parts, overlays, built, bases)
	for _, build := range builds {
		pass.Parts = append(pass.Parts, build.Parts...)
		for i, applied := range build.Applied {
			pass.Applied[i] = pass.Applied[i] || applied
		}
		if job.AsBuilt {
			pass.Result.Pods += build.Result.Pods
		}
	}
	return pipeline.Conclude(files, pass)
}

// editAgain drops the edits to the input, and makes them as the job asks.
func editAgain(job Job) {
	for _, f := range job.Input.Files {
		f.Stream = manifest.Split(f.Name, f.Stream.Text)
	}
	job.Pipeline.Documents, job.Pipeline.Progress = source.Documents(job.Input.Files...), nil
	pipeline.Run(job.Pipeline)
}

func (r run[T]) spec() v1alpha1.Spec { return r.job.Pipeline.Config.Spec() }

func (r run[T]) needsBuild(o *overlay.Overlay) bool {
	return r.job.AsBuilt || len(r.spec().Nodes) > 0 || r.differsFromFiles(o)
}

// differsFromFiles reports whether a build could give another answer than the input's files do.
func (r run[T]) differsFromFiles(o *overlay.Overlay) bool {
	return len(o.Placing) > 0 || o.Renames && hasTargets(r.spec().Rules) || r.obstacleThatMatters(o) != nil ||
		!r.isInInput(o)
}

// hasTargets reports whether any rule picks pods by what an overlay can rename or label.
func hasTargets(rules []v1alpha1.Rule) bool {
	return slices.ContainsFunc(rules, func(rule v1alpha1.Rule) bool {
		return slices.ContainsFunc(rule.Targets, func(t v1alpha1.Target) bool {
			return t.Name+t.Namespace+t.LabelSelector+t.AnnotationSelector != ""
		})
	})
}

// obstacleThatMatters returns one that could add or move pods, or nil. With no rules, the function's are unknown.
func (r run[T]) obstacleThatMatters(o *overlay.Overlay) *overlay.Obstacle {
	for _, obstacle := range o.Obstacles {
		if obstacle.Effect == overlay.Any || obstacle.Effect == overlay.RunsRules && len(r.spec().Rules) == 0 {
			return &obstacle
		}
	}
	return nil
}

// isInInput reports whether each of an overlay's resources is in the input, or was left out on purpose.
func (r run[T]) isInInput(o *overlay.Overlay) bool {
	for path := range o.Resources {
		if r.job.Input.File(path) == nil && !r.job.Input.Excludes(path) {
			return false
		}
	}
	return true
}

// withoutBuilt drops the pods of the files that went into a build, whose own pods take their place.
func (r run[T]) withoutBuilt(parts []pipeline.Part[T], built []*overlay.Overlay) []pipeline.Part[T] {
	used := map[string]bool{}
	for _, o := range built {
		for _, files := range []map[string]bool{o.Resources, o.Patches} {
			for path := range files {
				used[path] = true
			}
		}
	}
	for i, part := range parts {
		if used[part.File.Target] {
			if parts[i].ToFit = nil; r.job.AsBuilt {
				parts[i].Values = nil
			}
		}
	}
	return parts
}

// A findingKey is the same for a finding about a file, and for that finding about what is built from it.
type findingKey struct {
	code                         finding.Code
	file, kind, component, field string
}

func keyOf(f finding.Finding, file string) findingKey {
	return findingKey{f.Code, file, f.Resource.Kind, f.Component, f.Field}
}

func keysOf[T any](parts []pipeline.Part[T]) map[findingKey]bool {
	keys := map[findingKey]bool{}
	for _, part := range parts {
		for _, f := range part.Findings {
			keys[keyOf(f, part.File.Target)] = true
		}
	}
	return keys
}
