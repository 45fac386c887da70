package carrier

import (
	"slices"
	"strings"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/gitops"
	"podplace.dev/podplace/internal/helm"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// namespaceFields say where each kind of carrier names the namespace of its pods.
var namespaceFields = map[gitops.Kind]string{
	gitops.HelmRelease: "metadata.namespace", gitops.Kustomization: "spec.targetNamespace",
	gitops.Application: "spec.destination.namespace",
}

// namespaceDoubt says why the rules cannot tell which of a carrier's pods they are for, or is empty.
// namespaces are those of the pods, with "" for none.
func (job Job) namespaceDoubt(c carrier, namespaces []string) string {
	// A kustomization.yaml only draws rewrite's warning. To ignore the warning is to accept the guess.
	if c.kind == kustomizationFile || !slices.ContainsFunc(job.Spec.Rules, goesByNamespace) ||
		slices.Contains(job.Spec.Ignore, finding.NoNamespace) {
		return ""
	}
	const lead = "the rules go by namespace, but that of its pods is "
	if slices.ContainsFunc(namespaces, func(name string) bool { return strings.Contains(name, "${") }) {
		return lead + "a variable, so it was not patched. Write the namespace out, or pick the pods by name."
	}
	isUnknown, more := slices.Contains(namespaces, ""), ""
	if c.kind == gitops.HelmRelease && helm.Namespace(c.node) == "" && job.Spec.DefaultNamespace == "" {
		// Helm writes "default" into the manifests when it is given none.
		isUnknown = isUnknown || job.Manifests == nil && len(namespaces) > 0 || slices.Contains(namespaces, "default")
		if job.Manifests != nil {
			more = " Give Helm that namespace too."
		}
	}
	if !isUnknown {
		return ""
	}
	return lead + "not known, so it was not patched. Set its " + namespaceFields[c.kind] +
		", or patch it alone with --namespace (defaultNamespace in a config)." + more
}

func goesByNamespace(rule v1alpha1.Rule) bool {
	return slices.ContainsFunc(slices.Concat(rule.Targets, rule.Exclude), func(t v1alpha1.Target) bool {
		return t.Namespace != ""
	})
}
