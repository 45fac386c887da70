package workload

import (
	"cmp"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/catalog"
	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/placement"
	"podplace.dev/podplace/internal/target"
	"podplace.dev/podplace/internal/tree"
)

// maxFieldSize bounds the work on one field, whose entries are compared with each other.
const maxFieldSize = 10_000

// Pod is a pod template, or a component of a custom resource.
type Pod struct {
	Resource *Resource
	Instance catalog.Instance
	// Names are those that a target's component may match: the pod's own, and those of the components it inherits from.
	Names []string
	// IsPatch says that the pod spec is part of a kustomize patch.
	IsPatch bool
	Traits  placement.Traits
	Fields  placement.ByField[Field]

	// Declared is what the pod's own fields hold, and Fallback what applies to those that are absent.
	Declared, Fallback placement.Placement
	// Placement is the two together: what is in force, apart from what the operator always adds.
	Placement placement.Placement
}

// Field is the state of one of a pod's own placement fields.
type Field struct {
	// Node is nil if the field is absent.
	Node *yaml.Node
	// Problem is why the field, or the one that it inherits, cannot be read.
	Problem *tree.Problem
	// Dropped says that the input's CRD lacks the field, so the API server would drop it.
	Dropped bool
}

// Pods returns the pods in body, which is what EditBody gives, or an edited copy of that.
func (r *Resource) Pods(body *yaml.Node) []Pod {
	instances := r.Entry.Instances(body)
	pods := make([]Pod, len(instances))
	for i, in := range instances {
		pods[i] = Pod{Resource: r, Instance: in}
		pods[i].read(body, pods[:i])
	}
	return pods
}

func (p *Pod) read(body *yaml.Node, earlier []Pod) {
	r, in := p.Resource, &p.Instance
	p.Traits = placement.Traits{PerNode: in.Component.PerNode, KeepsEmptyAffinity: in.Component.KeepEmptyAffinity}
	p.Names = slices.DeleteFunc([]string{in.Component.Name, in.Name}, func(name string) bool { return name == "" })
	p.IsPatch = r.InPatch ||
		r.Entry.Builtin && in.Component.PodSpec != "" && in.Problem == nil && tree.IsEmpty(tree.Get(in.Node, "containers"))
	for _, f := range placement.Fields {
		field, parent := &p.Fields[f], p.parent(f, earlier)
		if parent != nil {
			p.Names = append(p.Names, parent.Names...)
		}
		field.Dropped = in.Fields[f] != nil && r.crd != nil && r.crd.Drops(r.Version, in.Fields[f])
		p.Traits.Fixed[f] = in.Fields[f] == nil && parent == nil || field.Dropped

		var declared placement.Placement
		declared, field.Node, field.Problem = p.readField(body, in.Fields[f], f)
		fallback, problem := p.FallbackIn(body, f)
		field.Problem = cmp.Or(field.Problem, problem)
		p.Declared, p.Fallback = p.Declared.With(f, declared), p.Fallback.With(f, fallback)
		if !declared.Has(f) {
			declared = fallback
		}
		p.Placement = p.Placement.With(f, declared)
	}
	p.Names = finding.Unique(p.Names)
}

// parent returns the pod whose field f this one inherits, or nil.
func (p *Pod) parent(f placement.Field, earlier []Pod) *Pod {
	if inherited := p.Instance.Inherited[f]; inherited != nil {
		for i := range earlier {
			if slices.Equal(earlier[i].Instance.Fields[f], inherited) {
				return &earlier[i]
			}
		}
	}
	return nil
}

// readField decodes the node at path, which may be nil, as field f.
func (p *Pod) readField(body *yaml.Node, path tree.Path, f placement.Field) (
	value placement.Placement, n *yaml.Node, problem *tree.Problem,
) {
	if path == nil || p.Instance.Problem != nil {
		return value, nil, p.Instance.Problem
	}
	if n, problem = tree.Lookup(body, path); problem != nil || tree.IsNull(n) {
		return value, n, problem
	}
	if tree.Size(n) > maxFieldSize {
		return value, n, &tree.Problem{Path: path, Message: fmt.Sprintf("the field has more than %d entries", maxFieldSize)}
	}
	decoded, problems := f.Decode(n, path)
	// Charts often default a list to {}, or a map to [].
	if len(problems) > 0 && !tree.IsEmpty(n) {
		return value, n, &problems[0]
	}
	decoded.EmptyAffinity = p.Traits.KeepsEmptyAffinity
	return value.With(f, decoded), n, nil
}

// FallbackIn returns a placement whose field f is what the pod inherits in body, or else its default.
func (p *Pod) FallbackIn(body *yaml.Node, f placement.Field) (placement.Placement, *tree.Problem) {
	inherited, _, problem := p.readField(body, p.Instance.Inherited[f], f)
	if !inherited.Has(f) {
		inherited = p.Defaults()
	}
	return inherited, problem
}

// Defaults returns what the operator uses for a field that is neither declared nor inherited.
func (p *Pod) Defaults() placement.Placement {
	return placement.FromValues(p.Instance.Component.Defaults)
}

// Always returns what the operator adds to the pod's fields.
func (p *Pod) Always() placement.Placement {
	return placement.FromValues(p.Instance.Component.Always)
}

// Effective returns all that the running pod gets, if its fields say own.
func (p *Pod) Effective(own placement.Placement) placement.Placement {
	if p.Instance.Component.Always == nil {
		return own
	}
	return own.And(p.Always())
}

// Hides reports whether writing field f over own would replace a value that the resource does not show.
func (p *Pod) Hides(f placement.Field, own placement.Placement) bool {
	return slices.Contains(p.Instance.Component.Hides, f.String()) && !own.Has(f)
}

// HasUnknown reports whether a pod with own has a value of field f that neither the resource nor the catalog shows.
func (p *Pod) HasUnknown(f placement.Field, own placement.Placement) bool {
	// An empty affinity among the defaults says that there is no default.
	defaults := p.Instance.Component.Defaults
	stated := p.Defaults().Has(f) || f == placement.NodeAffinity && defaults != nil && defaults.NodeAffinity != nil
	return p.Hides(f, own) && !stated
}

// Subject returns what targets can match in the pod, if its fields say own.
func (p *Pod) Subject(own placement.Placement) target.Subject {
	s := p.Resource.Subject()
	s.Components, s.PerNode, s.Placement = p.Names, p.Traits.PerNode, p.Effective(own)
	s.PlacementUnknown = slices.ContainsFunc(placement.Fields[:], func(f placement.Field) bool {
		return f.SelectsNodes() && p.Fields[f].Problem != nil
	})
	return s
}

// SkipReason says why the rules leave the pod alone, or is empty.
func (p *Pod) SkipReason() string {
	if reason := p.Resource.SkipReason(); reason != "" || !p.IsPatch {
		return reason
	}
	return "the pod spec has no containers, so this looks like a patch"
}

// Locate returns the location of the field at path in the resource's body.
func (p *Pod) Locate(path tree.Path) finding.Location {
	var at finding.Location
	if embedded := p.Resource.Entry.EmbeddedPath; embedded == nil {
		at = p.Resource.Locate(path)
	} else if at = p.Resource.Locate(embedded); len(path) > 0 {
		at.Field += " > " + path.String()
	}
	at.Component = p.Instance.Name
	return at
}

// Location returns that of the pod as a whole.
func (p *Pod) Location() finding.Location {
	return p.Locate(p.Instance.Root)
}

// LocateField returns the location of field f or, if the pod has no such field, of the pod.
func (p *Pod) LocateField(f placement.Field) finding.Location {
	if path := p.Instance.Fields[f]; path != nil {
		return p.Locate(path)
	}
	return p.Location()
}

// Unreadable returns the error for a field that has a Problem.
func (p *Pod) Unreadable(f placement.Field) finding.Finding {
	problem := p.Fields[f].Problem
	return p.Locate(problem.Path).Finding(finding.InvalidInput,
		"%s. Fix the field, or exclude this resource.", problem.Message)
}
