package carrier

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/helm"
	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/overlay"
	"podplace.dev/podplace/internal/patch"
	"podplace.dev/podplace/internal/pipeline"
	"podplace.dev/podplace/internal/source"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// Job asks for the patches of the carriers in an input.
type Job struct {
	Spec   v1alpha1.Spec
	Reader source.Reader
	// Into holds the carriers. Name, if set, picks one.
	Into *source.Input
	Name string
	// Manifests are those of the one carrier. If they are nil, each carrier's are rendered with Helm or built.
	Manifests []byte
	Helm      helm.Options
}

// Component returns the text of a kustomize Component that makes the rules' edits to manifests.
func Component(spec v1alpha1.Spec, reader source.Reader, input *source.Input) (string, pipeline.Result) {
	config, manifests := pipeline.Compile(spec), Manifests(input)
	b := build{recipe: overlay.Recipe{Folder: source.Resolve("."), Manifests: manifests}, rendered: manifests}
	d, err := derive(overlay.Read(input, reader, config.Catalog()), spec, b, "")
	if err != nil {
		d.add(finding.New(finding.InvalidInput, "kustomize cannot patch these manifests: %s", overlay.Cause(err)))
	}
	const head = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"
	component, err := manifest.EditText(head, func(root *yaml.Node) *yaml.Node {
		return tree.Apply(root, []tree.Edit{{Path: tree.Keys("patches"), New: tree.List(patch.Encode(d.patches)...)}})
	})
	if err != nil {
		d.add(finding.New(finding.InvalidInput, "%v", err))
	}
	_, result := pipeline.Conclude(pipeline.Job{Config: config}, d.pass)
	return component, result
}

// Manifests returns an input's as one stream. From a folder, it takes no patches and no other kind of file.
func Manifests(input *source.Input) []byte {
	var streams [][][]byte
	for _, f := range input.Files {
		if !f.Found || f.Role != source.Patch && !source.IsKustomization(f.Name) &&
			slices.ContainsFunc(f.Stream.Documents, isResource) {
			streams = append(streams, f.Stream.Chunks())
		}
	}
	return append([]byte{}, slices.Concat(manifest.Join(streams)...)...)
}

// HasResources reports whether there is any in manifests.
func HasResources(manifests []byte) bool {
	return slices.ContainsFunc(manifest.Split("", manifests).Documents, isResource)
}

func isResource(d *manifest.Document) bool { return d.HasKey("kind") && d.HasKey("metadata") }

// Run edits the carriers. If the result's findings hold an error, the edits must not be used.
func Run(job Job) (pipeline.Result, error) {
	config := pipeline.Compile(job.Spec)
	kustomizations := overlay.Read(job.Into, job.Reader, config.Catalog())
	carriers, failures := find(job.Into)
	if failures != nil {
		return pipeline.Result{}, failures
	}
	tasks, err := job.tasks(kustomizations, carriers)
	if err != nil {
		return pipeline.Result{}, err
	}
	all := pipeline.Pass[struct{}]{Applied: make([]bool, len(job.Spec.Rules))}
	for i, t := range tasks {
		if job.Helm.Progress != nil {
			job.Helm.Progress(i, len(tasks), "carriers")
		}
		d := job.patch(kustomizations, t)
		all.Parts, all.Result.Pods = append(all.Parts, d.pass.Parts...), all.Result.Pods+d.pass.Result.Pods
		for rule := range all.Applied {
			// A rule may be meant for the pods that could not be seen.
			all.Applied[rule] = all.Applied[rule] || d.pass.Applied == nil || d.pass.Applied[rule]
		}
	}
	_, result := pipeline.Conclude(pipeline.Job{Config: config}, all)
	return result, nil
}

// A task is a carrier, and where its manifests are or why they cannot be patched.
type task struct {
	carrier carrier
	origin  origin
	// hooks are the manifests that the host does not patch.
	hooks   []byte
	problem string
}

func (job Job) patch(kustomizations *overlay.Tree, t task) (d derivation) {
	c := t.carrier
	if problem := cmp.Or(c.takesNoPatches(t.origin.folder), t.problem); problem != "" {
		d.add(c.location.Finding(finding.Unreached, "%s", problem))
		return d
	}
	b, err := c.newBuild(kustomizations, t.origin)
	if err == nil {
		d, err = derive(kustomizations, job.Spec, b, c.document.File.Name)
	}
	if err == nil && c.kind == kustomizationFile && t.origin.manifests != nil {
		err = job.checkAgainstItsResources(kustomizations, c, d)
	}
	if err != nil {
		d = derivation{}
		d.add(c.location.Finding(finding.Unreached, "%s. It was left as it is.", job.explain(c, err)))
		return d
	}
	d.add(c.unpatchedHooks(job.Spec, b.namespace, t.hooks)...)
	// While any pod is out of reach, the carrier goes on being named.
	stamped := &job.Spec
	if slices.ContainsFunc(d.findings(), job.leavesPodsOut) {
		stamped = nil
	}
	if err := c.write(d.patches, stamped); err != nil {
		d.add(c.document.Locate(manifest.LineOf(err)).Finding(finding.InvalidInput, "%v", err))
	}
	return d
}

// checkAgainstItsResources catches manifests that are not a kustomization's own, where those can be built.
func (job Job) checkAgainstItsResources(kustomizations *overlay.Tree, c carrier, given derivation) error {
	b, err := c.newBuild(kustomizations, origin{})
	if err != nil {
		return err
	}
	if own, err := derive(kustomizations, job.Spec, b, ""); err == nil && !reflect.DeepEqual(own.patches, given.patches) {
		return errors.New("the manifests are not those that its resources give; use --render")
	}
	return nil
}

func (job Job) explain(c carrier, err error) string {
	if c.kind == kustomizationFile && job.Manifests == nil {
		return fmt.Sprintf("%s. Without --render, its resources can be piped in", overlay.Cause(err))
	}
	return overlay.Cause(err)
}

func (job Job) leavesPodsOut(f finding.Finding) bool {
	return (f.Code == finding.Unreached || f.Code == finding.UnknownKind) && !slices.Contains(job.Spec.Ignore, f.Code)
}
