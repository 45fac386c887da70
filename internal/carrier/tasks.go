package carrier

import (
	"errors"
	"fmt"
	"slices"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/gitops"
	"podplace.dev/podplace/internal/helm"
	"podplace.dev/podplace/internal/overlay"
	"podplace.dev/podplace/internal/source"
	"podplace.dev/podplace/internal/tree"
)

// tasks picks the job's carriers, and gets their manifests.
func (job Job) tasks(kustomizations *overlay.Tree, all []carrier) ([]task, error) {
	carriers := slices.DeleteFunc(slices.Clone(all), func(c carrier) bool { return !job.picks(c) })
	releases := slices.DeleteFunc(slices.Clone(carriers), func(c carrier) bool { return c.kind != helmRelease })
	switch {
	case len(all) == 0:
		return nil, errors.New("--into holds no HelmRelease, Flux Kustomization, Application or kustomization.yaml")
	case len(carriers) == 0:
		return nil, fmt.Errorf("--carrier %s matches none of %s", job.Name, titles(all))
	case job.Manifests != nil && len(carriers) > 1:
		return nil, fmt.Errorf("the manifests can be those of only one of %s; pick it with --carrier", titles(carriers))
	case job.Manifests != nil && len(releases) == 1:
		return []task{ofRelease(releases[0], job.Manifests)}, nil
	case job.Manifests != nil:
		return []task{{carrier: carriers[0], origin: origin{manifests: job.Manifests}}}, nil
	case job.Helm.Chart != "" && len(releases) != 1:
		return nil, fmt.Errorf("--chart stands in for one HelmRelease's chart, and there are %d; pick one with --carrier", len(releases))
	case job.Helm.Chart != "":
		carriers = releases
	}
	tasks, err := job.render(releases)
	sources := gitops.NewSources(job.Into)
	for _, c := range carriers {
		if t, needed := job.locate(kustomizations, sources, c); needed {
			tasks = append(tasks, t)
		}
	}
	return tasks, err
}

// picks takes NAME, NAMESPACE/NAME or KIND/NAME.
func (job Job) picks(c carrier) bool {
	id := c.location.Resource
	return job.Name == "" || slices.Contains([]string{id.Name, id.Namespace + "/" + id.Name, id.Kind + "/" + id.Name}, job.Name)
}

func titles(carriers []carrier) string {
	var list []string
	for _, c := range carriers {
		list = append(list, c.location.Title())
	}
	return finding.FirstFew(list)
}

func (job Job) render(carriers []carrier) ([]task, error) {
	if len(carriers) == 0 {
		return nil, nil
	}
	releases := make([]helm.Release, len(carriers))
	for i, c := range carriers {
		releases[i] = helm.Release{Node: c.node, File: c.document.File.Target}
	}
	options := job.Helm
	options.Documents, options.DefaultNamespace = source.Documents(job.Into.Files...), job.Spec.DefaultNamespace
	rendered, err := helm.Render(releases, options)
	tasks := make([]task, len(rendered))
	for i, r := range rendered {
		if tasks[i] = ofRelease(carriers[i], slices.Concat(r.Manifests, []byte("\n---\n"), r.Hooks)); r.Err != nil {
			tasks[i].problem = fmt.Sprintf("it cannot be rendered: %v", r.Err)
		}
	}
	return tasks, err
}

// locate finds the folder of a carrier's manifests. needed is false if something else reaches its pods.
func (job Job) locate(kustomizations *overlay.Tree, sources gitops.Sources, c carrier) (t task, needed bool) {
	t, file := task{carrier: c}, c.document.File
	switch c.kind {
	case helmRelease:
		return t, false
	case kustomizationFile:
		o := kustomizations.At(file.Folder())
		isTopLevel := slices.Contains(kustomizations.TopLevel(func(string) bool { return false }), o)
		return t, !file.Found || isTopLevel && !job.holdsAllOf(o)
	case fluxKustomization:
		t.origin.folder = sources.FluxFolder(file.Target, tree.Get(c.node, "spec"))
	case application:
		_, s := c.argoSource()
		if gitops.UsesPlugin(s) {
			return t, false
		}
		t.origin.folder = sources.ArgoFolder(file.Target, s)
	}
	if t.origin.folder == "" {
		t.problem = "its manifests are not in this repository. Build them, and pipe them to podplace patch --into this file."
	}
	return t, !job.Into.Entered(t.origin.folder) || source.IsChart(t.origin.folder)
}

// holdsAllOf reports whether an overlay's manifests are all files of the job's folder, which are for rewrite to edit.
func (job Job) holdsAllOf(o *overlay.Overlay) bool {
	for path := range o.Resources {
		if job.Into.File(path) == nil {
			return false
		}
	}
	return !slices.ContainsFunc(o.Obstacles, func(obstacle overlay.Obstacle) bool { return obstacle.HidesPods })
}
