package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/fit"
	"podplace.dev/podplace/internal/terminal"
)

var signs = notation{"y", ".", "+", "-", "?"}

const (
	signsKey = "y runs there, . does not, + gains the group, - loses it"
	// narrowestTitle is the least room that is left for the pods' names.
	narrowestTitle = 24
)

// layout is how a table fits its width.
type layout struct {
	notation notation
	names    []string
	widths   []int
	gap      string
	title    int
}

// Table writes the answer for a terminal of the given width.
func Table(w io.Writer, a fit.Answer, width int) error {
	out := terminal.NewWrapper(w, width)
	l := layOut(a, width)
	if heading := heading(a); heading != "" {
		out.Wrap("", "", heading)
		out.Line("")
	}
	if len(columns(a)) > 0 {
		writeLegend(a, out, l)
	}
	if len(a.Rows) > 0 {
		l.writeRow(out, "POD", l.names, "VERDICT")
	}
	var above []string
	for _, row := range a.Rows {
		cells := make([]string, len(l.widths))
		for i := range cells {
			cells[i] = l.notation.cell(row, i)
		}
		l.writeRow(out, finding.Printable(row.Pod.Location.Title()), cells, string(row.Verdict))
		notes := append(builtBy(row), rowNotes(a, row, l.names)...)
		if fix := a.Fix(row); fix != "" {
			notes = append(notes, "fix: "+fix)
		}
		if len(notes) > 1 && slices.Equal(notes, above) {
			out.Line("  as above")
			continue
		}
		for _, note := range notes {
			out.Wrap("  ", "    ", note)
		}
		above = notes
	}
	if len(a.Rows) > 0 {
		out.Line("")
	}
	out.Wrap("", "", summary(a))
	out.Wrap("", "", notCounted)
	return out.Flush()
}

// layOut returns the most readable layout that fits, or else the tightest.
func layOut(a fit.Answer, width int) layout {
	longest, verdict := len("POD"), len("VERDICT")
	for _, row := range a.Rows {
		longest = max(longest, utf8.RuneCountInString(finding.Printable(row.Pod.Location.Title())))
		verdict = max(verdict, len(row.Verdict))
	}
	var l layout
	for _, l = range []layout{
		{notation: words, names: groupNames(a), gap: "  "},
		{notation: words, names: letters(a), gap: "  "},
		{notation: signs, names: letters(a), gap: " "},
	} {
		room := width - verdict - len(l.gap)
		for i := range columns(a) {
			l.names[i] = finding.Printable(l.names[i])
			widest := utf8.RuneCountInString(l.names[i])
			for _, row := range a.Rows {
				widest = max(widest, utf8.RuneCountInString(l.notation.cell(row, i)))
			}
			l.widths, room = append(l.widths, widest), room-widest-len(l.gap)
		}
		l.title = min(longest, max(room, narrowestTitle))
		if room >= l.title {
			break
		}
	}
	return l
}

func writeLegend(a fit.Answer, out terminal.Wrapper, l layout) {
	widest := 0
	for _, name := range l.names {
		widest = max(widest, utf8.RuneCountInString(name))
	}
	for i, g := range a.Groups {
		out.Wrap(fmt.Sprintf("%-*s  ", widest, l.names[i]), strings.Repeat(" ", widest+2),
			fmt.Sprintf("%s (%s): %s", finding.Count(len(g.Nodes), "node"), g.Sample(), description(a, g)))
	}
	if l.notation == signs {
		out.Wrap("", "", signsKey)
	}
	out.Line("")
}

// writeRow gives a title that is too long for its column a line of its own.
func (l layout) writeRow(out terminal.Wrapper, title string, cells []string, verdict string) {
	if utf8.RuneCountInString(title) > l.title {
		out.Wrap("", "  ", title)
		title = ""
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%-*s", l.title, title)
	for i, width := range l.widths {
		fmt.Fprintf(&b, "%s%-*s", l.gap, width, cells[i])
	}
	out.Line(b.String() + l.gap + verdict)
}
