package report

import (
	"fmt"
	"io"
	"strings"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/fit"
)

// Markdown writes the answer for a pull request.
func Markdown(w io.Writer, a fit.Answer) error {
	var b strings.Builder
	names := groupNames(a)
	fmt.Fprintf(&b, "**%s**\n", summary(a))
	if heading := heading(a); heading != "" {
		fmt.Fprintf(&b, "\n%s\n", strings.ReplaceAll(heading, "_", `\_`))
	}
	if len(a.Rows) > 0 {
		header := []string{"Pod"}
		for i := range columns(a) {
			header = append(header, code(names[i]))
		}
		header = append(header, "Verdict", "Why")
		fmt.Fprintf(&b, "\n| %s |\n|%s\n", strings.Join(header, " | "), strings.Repeat("---|", len(header)))
	}
	for _, row := range a.Rows {
		cells := []string{code(row.Pod.Location.Title())}
		for i := range columns(a) {
			cells = append(cells, words.cell(row, i))
		}
		verdict := string(row.Verdict)
		if row.Stranded() {
			verdict = "**" + verdict + "**"
		}
		var why []string
		for _, note := range append(builtBy(row), rowNotes(a, row, names)...) {
			why = append(why, code(note))
		}
		if fix := a.Fix(row); fix != "" {
			why = append(why, "Fix: "+code(fix))
		}
		fmt.Fprintf(&b, "| %s |\n", strings.Join(append(cells, verdict, strings.Join(why, "<br>")), " | "))
	}
	if len(columns(a)) > 0 {
		b.WriteString("\n| Group | Nodes | Set apart by |\n|---|---|---|\n")
	}
	for i, g := range columns(a) {
		fmt.Fprintf(&b, "| %s | %d: %s | %s |\n", code(names[i]), len(g.Nodes), code(g.Sample()), code(description(a, g)))
	}
	fmt.Fprintf(&b, "\n%s\n", notCounted)
	_, err := io.WriteString(w, b.String())
	return err
}

// code returns text as a code span for a table's cell, the one place where
// GitHub turns nothing into a link, a mention or markup.
func code(text string) string {
	// A backslash would cancel the one that escapes a pipe after it, so the two are kept apart.
	text = strings.NewReplacer(`\|`, `\ \|`, "|", `\|`).Replace(finding.Printable(text))
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + text + fence
}
