package finding

import (
	"fmt"
	"strings"
)

// Resource identifies a Kubernetes resource. One that has only a generateName goes by that.
type Resource struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind,omitempty"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name,omitempty"`
}

func (r Resource) String() string {
	if r.Namespace != "" {
		return r.Kind + " " + r.Namespace + "/" + r.Name
	}
	return strings.TrimSpace(r.Kind + " " + r.Name)
}

// Location is where something is in the input, as far as that is known.
type Location struct {
	Resource         Resource
	Component, Field string
	File             string
	// Line counts from 1, and Index, the resource's place in its file, from 0.
	Line, Index int
}

// Finding returns a finding at l.
func (l Location) Finding(code Code, format string, args ...any) Finding {
	f := New(code, format, args...)
	f.Resource, f.Component, f.Field, f.File, f.Line, f.Index = l.Resource, l.Component, l.Field, l.File, l.Line, l.Index
	return f
}

// Title names the resource and its component.
func (l Location) Title() string {
	if l.Component == "" {
		return l.Resource.String()
	}
	return strings.TrimSpace(l.Resource.String() + " (" + l.Component + ")")
}

// Position returns the file and line, or whichever is known.
func (l Location) Position() string {
	switch {
	case l.Line == 0:
		return l.File
	case l.File == "":
		return fmt.Sprintf("line %d", l.Line)
	}
	return fmt.Sprintf("%s:%d", l.File, l.Line)
}

// PodJSON is how a report in JSON says which pod an entry is about.
type PodJSON struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Component string `json:"component"`
	File      string `json:"file"`
	Line      int    `json:"line"`
}

// PodJSON returns that of the pod at l.
func (l Location) PodJSON() PodJSON {
	return PodJSON{l.Resource.Kind, l.Resource.Namespace, l.Resource.Name, l.Component, l.File, l.Line}
}
