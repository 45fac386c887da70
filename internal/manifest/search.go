package manifest

import (
	"bytes"
	"strings"
)

// Mentions reports whether the document's text contains word.
func (d *Document) Mentions(word string) bool {
	// A search is quickest from a byte that is rare, and a slash is rarer than a letter.
	if slash := strings.IndexByte(word, '/'); slash > 0 && !d.Mentions(word[slash:]) {
		return false
	}
	return bytes.Contains(d.text, []byte(word))
}

// HasKey reports whether key stands before a colon anywhere in the document's text.
func (d *Document) HasKey(key string) bool {
	return d.Mentions(key+":") || d.WordsAfter(key) != nil
}

// WordsAfter returns each word that may be the value of key, anywhere in the document's text.
func (d *Document) WordsAfter(key string) []string {
	var words []string
	for text := d.text; ; {
		_, rest, found := bytes.Cut(text, []byte(key))
		if !found {
			return words
		}
		text = rest
		if value, ok := bytes.CutPrefix(bytes.TrimLeft(text, `"' `), []byte(":")); ok {
			value = bytes.TrimLeft(value, "\"' \t\r\n")
			if end := bytes.IndexAny(value, "\"' \t\r\n,}"); end >= 0 {
				value = value[:end]
			}
			words = append(words, string(value))
		}
	}
}

// CRDKind is the kind of a CustomResourceDefinition.
const CRDKind = "CustomResourceDefinition"

// IsCRD reports whether the document has exactly one top-level kind key, which says that it is a CRD.
// It does not parse the text, so it may miss unusual formatting.
func (d *Document) IsCRD() bool {
	if isJSON(d.text[skipSpace(d.text, 0):]) {
		at := jsonField(d.text, "kind")
		return at >= 0 && bytes.HasPrefix(d.text[at:], []byte(`"`+CRDKind+`"`))
	}
	return isMarker(bytes.TrimLeft(d.kindText(), " "), CRDKind)
}

// kindText returns what follows a block document's only top-level kind key on its line, or nil.
func (d *Document) kindText() (value []byte) {
	indent := 0
	if d.blockItem {
		indent = skipSpace(d.text, skipSpace(d.text, 0)+1)
	}
	// A search for the key is much quicker than one for the line end before it.
	lineHead := []byte("\n" + pad(indent))
	for rest := d.text; ; {
		_, after, found := bytes.Cut(rest, []byte("kind:"))
		if !found {
			return value
		}
		before := d.text[:len(d.text)-len(after)-len("kind:")]
		if len(before) == indent || bytes.HasSuffix(before, lineHead) {
			if value != nil {
				return nil
			}
			value = after[:lineEndAt(after, 0)]
		}
		rest = after
	}
}
