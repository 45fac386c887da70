package cli

import (
	"errors"
	"slices"

	"podplace.dev/podplace/internal/pipeline"
	"podplace.dev/podplace/internal/source"
	"podplace.dev/podplace/internal/terminal"
)

func readsStdin(paths []string) bool {
	return len(paths) == 0 || slices.Contains(paths, source.Stdin)
}

// readManifests returns the files at paths, or standard input if there are none.
func readManifests(reader source.Reader, flags *ruleFlags, paths []string) ([]*source.File, error) {
	switch {
	case !readsStdin(paths):
		return reader.Manifests(paths)
	case slices.Contains(flags.configs, source.Stdin):
		return nil, badFlags("standard input cannot hold both the config and the manifests; name a file for one")
	case len(paths) == 0 && terminal.Is(reader.Stdin):
		return nil, errors.New("there is no input; name files or folders, or pipe manifests in")
	case len(paths) == 0:
		paths = []string{source.Stdin}
	}
	return reader.Manifests(paths)
}

// collect is pipeline.Collect, with progress on a terminal.
func collect[T any](p *program, job pipeline.Job, read pipeline.Reader[T]) ([]T, pipeline.Result) {
	progress := terminal.NewProgress(p.stderr)
	defer progress.Clear()
	job.Progress = progress.Update
	return pipeline.Collect(job, read)
}

// edit reads the rules and the manifests, and returns the files with their edits.
func (p *program) edit(reader source.Reader, flags *ruleFlags, paths []string, changedOnly bool) (
	[]*source.File, pipeline.Result, error,
) {
	spec, err := flags.spec(reader)
	if err == nil && len(spec.Rules)+len(spec.Nodes) == 0 {
		err = badFlags("no rule was given; " +
			"pass --config FILE, or flags such as --preset hypershift or --tolerate key:NoSchedule")
	}
	if err != nil {
		return nil, pipeline.Result{}, err
	}
	files, err := readManifests(reader, flags, paths)
	if err != nil {
		return nil, pipeline.Result{}, err
	}
	job := pipeline.Job{Config: pipeline.Compile(spec), Documents: source.Documents(files...), Edit: true, ChangedOnly: changedOnly}
	changes, result := collect(p, job, flags.results.changeReader())
	return files, result, p.report(flags, result, changes...)
}
