package gitops

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	k8syaml "sigs.k8s.io/yaml"

	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/tree"
)

// Options are those with which Flux and Argo CD change a kustomization.
type Options struct {
	Patches         []types.Patch     `json:"patches"`
	Components      []string          `json:"components"`
	Namespace       string            `json:"namespace"`
	TargetNamespace string            `json:"targetNamespace"`
	NamePrefix      string            `json:"namePrefix"`
	NameSuffix      string            `json:"nameSuffix"`
	CommonLabels    map[string]string `json:"commonLabels"`
	CommonMetadata  struct {
		Labels map[string]string `json:"labels"`
	} `json:"commonMetadata"`
	// These two are of older versions of Flux.
	PatchesStrategicMerge []json.RawMessage `json:"patchesStrategicMerge"`
	PatchesJSON6902       []json.RawMessage `json:"patchesJson6902"`
}

// ReadOptions returns those in n, which may be nil. It fails on patches of the older kinds.
func ReadOptions(n *yaml.Node) (o Options, err error) {
	if tree.IsNull(n) {
		return o, nil
	}
	// This reads a bare yes or 0x10 as Kubernetes does.
	err = k8syaml.Unmarshal([]byte(manifest.Flow(tree.Expand(n))), &o)
	if err == nil && len(o.PatchesStrategicMerge)+len(o.PatchesJSON6902) > 0 {
		err = errors.New("it has patchesStrategicMerge or patchesJson6902; move those to patches")
	}
	return o, err
}

// ApplyTo changes a kustomization as the options say.
func (o Options) ApplyTo(k *types.Kustomization) {
	k.Patches, k.Components = slices.Concat(k.Patches, o.Patches), slices.Concat(k.Components, o.Components)
	k.Namespace = cmp.Or(o.TargetNamespace, o.Namespace, k.Namespace)
	k.NamePrefix, k.NameSuffix = cmp.Or(o.NamePrefix, k.NamePrefix), cmp.Or(o.NameSuffix, k.NameSuffix)
	for _, labels := range []map[string]string{o.CommonLabels, o.CommonMetadata.Labels} {
		if len(labels) > 0 {
			k.Labels = append(slices.Clip(k.Labels), types.Label{Pairs: labels})
		}
	}
}
