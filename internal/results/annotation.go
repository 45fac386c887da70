package results

import (
	"slices"
	"strings"

	"podplace.dev/podplace/internal/finding"
)

// An annotation is a finding as a reviewer sees it.
type annotation struct {
	severity finding.Severity
	code     finding.Code
	text     string
	// path is from the top of the repository, or "" if the finding is in no file of it. Then line is 0 too.
	path string
	line int
}

func annotate(findings finding.List, folder string) []annotation {
	repo := findRepository(folder)
	annotations := make([]annotation, len(findings))
	for i, f := range findings {
		a := annotation{severity: f.Severity, code: f.Code, text: f.Message}
		at := finding.Location{Resource: f.Resource, Component: f.Component, File: f.File, Line: f.Line}
		words := []string{at.Position(), at.Title(), f.Field}
		if a.path = repo.path(f.File); a.path != "" {
			a.line, words = f.Line, words[1:]
		}
		if words = slices.DeleteFunc(words, func(word string) bool { return word == "" }); len(words) > 0 {
			a.text = strings.Join(words, " ") + ": " + a.text
		}
		a.text = finding.Printable(a.text)
		annotations[i] = a
	}
	return annotations
}
