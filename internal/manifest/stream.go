// Package manifest splits a stream into documents and splices edits into their
// bytes. What was not edited is never serialised again: it is copied.
//
// A stream's documents are independent, so they may be parsed and edited at the
// same time. The items of a large List count as documents, for the same reason.
package manifest

import (
	"bufio"
	"bytes"
	"io"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/tree"
)

// Stream is the text of one file or pipe.
type Stream struct {
	// Name is the file's path, or "" for a pipe.
	Name      string
	Text      []byte
	Documents []*Document
	// tail is what follows the last document.
	tail []byte
	eol  string
}

// Split finds the documents in text.
func Split(name string, text []byte) *Stream {
	s := &Stream{Name: name, Text: text, eol: lineEnd(text, "\n")}
	s.split()
	for _, d := range s.Documents {
		d.splitItems()
	}
	return s
}

// Parts returns the documents, with each large List replaced by its items.
func (s *Stream) Parts() []*Document {
	parts := make([]*Document, 0, len(s.Documents))
	for _, d := range s.Documents {
		if d.items == nil {
			parts = append(parts, d)
		}
		parts = append(parts, d.items...)
	}
	return parts
}

// Changed reports whether any document was edited.
func (s *Stream) Changed() bool {
	for _, d := range s.Documents {
		if d.changed() {
			return true
		}
	}
	return false
}

// Chunks returns the stream's text with its edits, in pieces to be written in order.
func (s *Stream) Chunks() [][]byte {
	chunks := make([][]byte, 0, 4*len(s.Documents)+1)
	for _, d := range s.Documents {
		chunks = d.appendTo(append(chunks, d.prefix), false)
	}
	return append(chunks, s.tail)
}

// ChangedChunks is Chunks for the edited documents and List items only.
func (s *Stream) ChangedChunks() [][]byte {
	var chunks [][]byte
	// droppedMarker is true if a document marker was dropped along with an unchanged document.
	// Consecutive JSON objects share one marker.
	droppedMarker := false
	for _, d := range s.Documents {
		prefix, separated := d.prefix, len(d.prefix) > 0 || isMarker(d.text, "---")
		if !d.changed() {
			droppedMarker = droppedMarker || separated
			continue
		}
		if len(chunks) > 0 {
			if droppedMarker && !separated {
				prefix = []byte("---" + s.eol)
			}
			if (droppedMarker || separated) && !endsInLineBreak(chunks) {
				chunks = append(chunks, []byte(s.eol))
			}
			chunks = append(chunks, prefix)
		}
		chunks, droppedMarker = d.appendTo(chunks, true), false
	}
	return chunks
}

func endsInLineBreak(chunks [][]byte) bool {
	for _, chunk := range slices.Backward(chunks) {
		if len(chunk) > 0 {
			return isBreak(chunk[len(chunk)-1])
		}
	}
	return true
}

// An Edit is the new text of the part of a stream's Text from Start up to End.
type Edit struct {
	Start, End int
	Text       []byte
}

// Edits returns the edited Parts, in order. Those that share a line are one Edit.
func (s *Stream) Edits() []Edit {
	var edits []Edit
	for _, d := range s.Parts() {
		if d.change == nil {
			continue
		}
		end := d.start + len(d.text)
		if n := len(edits); n > 0 && !bytes.ContainsAny(s.Text[edits[n-1].End-1:d.start], "\r\n") {
			last := &edits[n-1]
			last.Text, last.End = append(append(last.Text, s.Text[last.End:d.start]...), d.edited()...), end
		} else {
			edits = append(edits, Edit{d.start, end, d.edited()})
		}
	}
	return edits
}

// EditedSize returns the length of the stream's text with its edits.
func (s *Stream) EditedSize() int {
	size := 0
	for _, chunk := range s.Chunks() {
		size += len(chunk)
	}
	return size
}

// Bytes returns the stream's text with its edits.
func (s *Stream) Bytes() []byte {
	return bytes.Join(s.Chunks(), nil)
}

// Roots returns the tree of each document that parses, and is not empty.
func (s *Stream) Roots() []*yaml.Node {
	var roots []*yaml.Node
	for _, d := range s.Documents {
		if root, err := d.Parse(); err == nil && !tree.IsNull(root) {
			roots = append(roots, root)
		}
	}
	return roots
}

// Write writes chunks in order.
func Write(w io.Writer, chunks [][]byte) error {
	out := bufio.NewWriterSize(w, 64<<10)
	for _, chunk := range chunks {
		_, _ = out.Write(chunk) // Flush reports any error.
	}
	return out.Flush()
}

// Join returns the chunks of several streams as those of one. It reuses their slices.
func Join(streams [][][]byte) [][]byte {
	size := 0
	for i := range streams {
		streams[i] = slices.DeleteFunc(streams[i], func(chunk []byte) bool { return len(chunk) == 0 })
		size += 1 + len(streams[i])
	}
	all := make([][]byte, 0, size)
	for _, chunks := range streams {
		if len(all) > 0 && len(chunks) > 0 {
			all = append(all, separator(all[len(all)-1], chunks[0]))
		}
		all = append(all, chunks...)
	}
	return all
}

func separator(before, after []byte) []byte {
	var text []byte
	eol := lineEnd(after, "\n")
	if !isBreak(before[len(before)-1]) {
		text = append(text, eol...)
	}
	switch {
	case after[0] == '%':
		return append(text, "..."+eol...)
	case isMarker(after, "---") || isSeparator(after):
		return text
	}
	return append(text, "---"+eol...)
}
