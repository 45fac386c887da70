package carrier

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/overlay"
	"podplace.dev/podplace/internal/patch"
	"podplace.dev/podplace/internal/pipeline"
	"podplace.dev/podplace/internal/source"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// Component returns the text of a kustomize Component that makes the rules' edits to manifests.
func Component(spec v1alpha1.Spec, reader source.Reader, input *source.Input) (string, pipeline.Result) {
	config, manifests := pipeline.Compile(spec), Manifests(input)
	b := build{recipe: overlay.Recipe{Folder: source.Resolve("."), Manifests: manifests}, rendered: manifests}
	d, err := derive(overlay.Read(input, reader, config), spec, b, "")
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
