package workload

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/admission"
	"podplace.dev/podplace/internal/catalog"
	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/source"
	"podplace.dev/podplace/internal/tree"
)

// Spec returns the mapping that is laid out as a pod spec, or nil.
func (p *Pod) Spec() *yaml.Node { return p.at(p.Instance.Template().Spec) }

// NamespaceName returns the namespace that the pod runs in, or "" if its resource does not show that.
func (p *Pod) NamespaceName() string {
	r := p.Resource
	if r.Entry.PodNamespace != "" || r.Entry.ClusterScoped {
		return r.Entry.PodNamespace
	}
	return cmp.Or(r.ID.Namespace, r.index.defaultNamespace, "default")
}

// RuntimeClassName returns the pod's, or "".
func (p *Pod) RuntimeClassName() string { return tree.TextAt(p.Spec(), "runtimeClassName") }

// OS returns the operating system that the pod is for, or "".
func (p *Pod) OS() string {
	if name := tree.TextAt(p.Spec(), "os", "name"); name == "linux" || name == "windows" {
		return name
	}
	return ""
}

// Admission returns what the input's Namespace and RuntimeClass say about the pod, and why one cannot be read, if so.
func (p *Pod) Admission() (_ admission.Request, unreadable *finding.Finding) {
	x, file, className := p.Resource.index, p.Resource.File().Target, p.RuntimeClassName()
	namespace, class := x.admitter(admitterKey{namespace: p.NamespaceName()}, file), admitter{}
	if className != "" {
		class = x.admitter(admitterKey{class: className}, file)
	}
	return admission.Request{
		Namespace: namespace.namespace, RuntimeClass: class.class, NamesClass: className != "", PerNode: p.Traits.PerNode,
	}, cmp.Or(namespace.problem, class.problem)
}

// An admitter is a Namespace or a RuntimeClass of the input.
type admitter struct {
	file      string
	namespace *admission.Namespace
	class     *admission.RuntimeClass
	problem   *finding.Finding
}

// An admitterKey holds the name of one or the other.
type admitterKey struct{ namespace, class string }

// admitter looks one up for a pod in a file. A repository may have one for each of its clusters,
// so of several it takes the nearest, and of those the last, which is in force once they are applied.
func (x *Index) admitter(key admitterKey, file string) admitter {
	load, _ := x.byKind.LoadOrStore("admitters", sync.OnceValue(x.findAdmitters))
	var nearest admitter
	for _, a := range load.(func() map[admitterKey][]admitter)()[key] {
		if sharedSteps(a.file, file) >= sharedSteps(nearest.file, file) {
			nearest = a
		}
	}
	return nearest
}

// sharedSteps counts the names with which two paths start alike.
func sharedSteps(a, b string) int {
	as, bs, n := strings.Split(filepath.ToSlash(a), "/"), strings.Split(filepath.ToSlash(b), "/"), 0
	for n < min(len(as), len(bs)) && as[n] == bs[n] {
		n++
	}
	return n
}

func (x *Index) findAdmitters() map[admitterKey][]admitter {
	found := map[admitterKey][]admitter{}
	for _, d := range x.documents {
		if !mayHoldAdmitter(d) {
			continue
		}
		root, _ := d.Content.Parse() // The run reports a document that does not parse.
		for o := range manifest.Objects(root, d.List) {
			var (
				a        = admitter{file: d.File.Target}
				key      admitterKey
				problems []tree.Problem
			)
			switch group, _ := manifest.SplitAPIVersion(o.APIVersion); {
			case admission.IsNamespace(group, o.Kind):
				a.namespace, problems = admission.ReadNamespace(o.Node)
				key.namespace = a.namespace.Name
			case admission.IsRuntimeClass(group, o.Kind):
				a.class, problems = admission.ReadRuntimeClass(o.Node)
				key.class = a.class.Name
			default:
				continue
			}
			r := x.newResource(d, o)
			if len(problems) > 0 {
				a.problem = new(r.Locate(problems[0].Path).Finding(finding.InvalidInput, "%s", problems[0].Message))
			}
			if !r.Local && !r.InPatch && r.name != "" {
				found[key] = append(found[key], a)
			}
		}
	}
	return found
}

// mayHoldAdmitter saves parsing most documents.
func mayHoldAdmitter(d source.Document) bool {
	kinds := []string{"Namespace", "Project", "RuntimeClass"}
	isOne := func(kind string) bool { return slices.Contains(kinds, strings.TrimSuffix(kind, "List")) }
	if isOne(tree.TextAt(d.List, "kind")) {
		return true
	}
	return slices.ContainsFunc(kinds, d.Content.Mentions) && d.File.Unrendered == "" &&
		!d.Content.IsKind(catalog.CRDKind) && slices.ContainsFunc(d.Content.WordsAfter("kind"), isOne)
}
