package manifest

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLarge is the error of Read for input past its limit.
var ErrTooLarge = errors.New("the input is too large")

// buffers take all that a pipe holds, as each read wakes its writer. A folder's many small files share them.
var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// Read returns up to limit bytes of r as UTF-8. Like kubectl, it detects the encoding from a byte-order mark.
func Read(r io.Reader, limit int64) ([]byte, error) {
	// io.ReadAll would clear memory before filling it, and need twice the limit to find that it is exceeded.
	var read pieces
	limited := &io.LimitedReader{R: r, N: limit + 1}
	buffer := buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buffer)
	_, err := io.CopyBuffer(&read, limited, buffer[:])
	switch {
	case limited.N == 0:
		return nil, ErrTooLarge
	case err != nil:
		return nil, err
	}
	return toUTF8(bytes.Join(read, nil))
}

type pieces [][]byte

func (p *pieces) Write(b []byte) (int, error) {
	*p = append(*p, bytes.Clone(b))
	return len(b), nil
}

func toUTF8(text []byte) ([]byte, error) {
	// A byte-order mark starts with 0xef or more.
	if len(text) == 0 || text[0] < 0xef {
		return text, nil
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	return text, err
}
