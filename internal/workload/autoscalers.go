package workload

import (
	"cmp"
	"strconv"
	"strings"

	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/source"
	"podplace.dev/podplace/internal/tree"
)

// autoscalerKinds name the resource that they scale in spec.scaleTargetRef.
var autoscalerKinds = []struct {
	group, kind string
	// maximum is the key in spec for the most replicas. The defaults apply if it, or the reference's kind, is absent.
	maximum, defaultMaximum, defaultKind string
}{
	{group: "autoscaling", kind: "HorizontalPodAutoscaler", maximum: "maxReplicas"},
	{group: "keda.sh", kind: "ScaledObject", maximum: "maxReplicaCount", defaultMaximum: "100", defaultKind: "Deployment"},
}

// autoscalers holds those of the input, by the kind and name of what they scale.
type autoscalers map[[2]string][]autoscaler

type autoscaler struct {
	namespace string
	// group is that of the scaled resource, or "" for any.
	group   string
	maximum int
}

func (x *Index) findAutoscalers() autoscalers {
	found := autoscalers{}
	for _, k := range autoscalerKinds {
		for _, r := range x.ofKind(k.group, k.kind) {
			spec := tree.Get(r.Node, "spec")
			ref := tree.Get(spec, "scaleTargetRef")
			a := autoscaler{namespace: r.ID.Namespace}
			a.group, _ = manifest.SplitAPIVersion(tree.TextAt(ref, "apiVersion"))
			a.maximum, _ = strconv.Atoi(cmp.Or(tree.TextAt(spec, k.maximum), k.defaultMaximum))
			key := [2]string{cmp.Or(tree.TextAt(ref, "kind"), k.defaultKind), tree.TextAt(ref, "name")}
			found[key] = append(found[key], a)
		}
	}
	return found
}

// most returns the most replicas that any autoscaler allows a resource, or 0.
func (all autoscalers) most(r *Resource) int {
	most := 0
	// kustomize corrects references to a renamed resource only after its transformers have run.
	earlier := strings.Split(tree.TextAt(r.metadata, "annotations", source.PreviousNames), ",")
	for _, name := range append(earlier, r.name) {
		for _, a := range all[[2]string{r.ID.Kind, name}] {
			if r.index.mayBeSameNamespace(a.namespace, r.ID.Namespace) && (a.group == "" || a.group == r.Group) {
				most = max(most, a.maximum)
			}
		}
	}
	return most
}
