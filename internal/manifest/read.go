package manifest

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLarge is the error of Read for input past its limit.
var ErrTooLarge = errors.New("the input is too large")

// Read returns up to limit bytes of r as UTF-8. Like kubectl, it detects the encoding from a byte-order mark.
func Read(r io.Reader, limit int64) ([]byte, error) {
	// io.ReadAll would clear memory before filling it, and need twice the limit to find that it is exceeded.
	var pieces [][]byte
	limited := &io.LimitedReader{R: r, N: limit + 1}
	for size := 1 << 10; ; size = min(4*size, 256<<10) {
		piece := make([]byte, size)
		n, err := io.ReadFull(limited, piece)
		switch pieces = append(pieces, piece[:n]); {
		case limited.N == 0:
			return nil, ErrTooLarge
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return toUTF8(bytes.Join(pieces, nil))
		case err != nil:
			return nil, err
		}
	}
}

func toUTF8(text []byte) ([]byte, error) {
	// A byte-order mark starts with 0xef or more.
	if len(text) == 0 || text[0] < 0xef {
		return text, nil
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	return text, err
}
