package terminal

import (
	"bufio"
	"io"
	"strings"
	"unicode/utf8"

	"podplace.dev/podplace/internal/finding"
)

// Wrapper writes lines of a limited width.
type Wrapper struct {
	// BreakWords breaks a word that is wider than a line. Without it the word stays whole, to be copied.
	BreakWords bool

	out   *bufio.Writer
	width int
}

// NewWrapper returns a Wrapper, which must be flushed.
func NewWrapper(w io.Writer, width int) Wrapper {
	return Wrapper{out: bufio.NewWriter(w), width: width}
}

// Flush writes what is buffered, and reports any error so far.
func (w Wrapper) Flush() error { return w.out.Flush() }

// Line writes text as it is.
func (w Wrapper) Line(text string) {
	_, _ = w.out.WriteString(text + "\n")
}

// Wrap writes text after first, and breaks it between words onto lines that start with rest.
func (w Wrapper) Wrap(first, rest, text string) {
	line, fresh := first, true
	for word := range strings.FieldsSeq(finding.Printable(text)) {
		if !fresh && utf8.RuneCountInString(line)+1+utf8.RuneCountInString(word) > w.width {
			w.Line(line)
			line, fresh = rest, true
		}
		if !fresh {
			line += " "
		}
		runes := []rune(word)
		for room := w.room(line); w.BreakWords && len(runes) > room; room = w.room(line) {
			w.Line(line + string(runes[:room]))
			line, runes = rest, runes[room:]
		}
		line, fresh = line+string(runes), false
	}
	w.Line(line)
}

func (w Wrapper) room(line string) int {
	return max(w.width-utf8.RuneCountInString(line), 1)
}
