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
	raw, err := io.ReadAll(io.LimitReader(r, limit+1))
	switch {
	case err != nil:
		return nil, err
	case int64(len(raw)) > limit:
		return nil, ErrTooLarge
	case hasByteOrderMark(raw):
		text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
		return text, err
	case cap(raw) > len(raw)+len(raw)/4:
		// A folder of small files would keep more spare room than text.
		return bytes.Clone(raw), nil
	}
	return raw, nil
}

func hasByteOrderMark(text []byte) bool {
	return bytes.HasPrefix(text, byteOrderMark) ||
		bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff"))
}
