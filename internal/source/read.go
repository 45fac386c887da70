// Package source finds, reads and writes the files of a run. It gives every
// host's input one form, and knows which files are kustomize patches.
package source

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/manifest"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// File is a file of manifests, or standard input.
type File struct {
	// Name is the path as the user would write it, or "" for standard input.
	Name string
	// Target is the file itself, past any links.
	Target string
	// Found says that the file was found in a folder, and not named by the user.
	Found  bool
	Stream *manifest.Stream
	// Raw is the text before it was decoded, if that differs and Reader.KeepRaw is set.
	Raw []byte
}

// Reader reads files. Its errors are of type finding.List.
type Reader struct {
	Stdin io.Reader
	// MaxMiB limits each file.
	MaxMiB  uint32
	KeepRaw bool
}

// Manifests returns the files at or below paths.
func (r Reader) Manifests(paths []string) ([]*File, error) {
	files, err := listFiles(paths)
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		var raw bytes.Buffer
		copyTo := io.Discard
		if r.KeepRaw {
			copyTo = &raw
		}
		if f.Stream, err = r.read(f.Name, finding.InvalidInput, copyTo); err != nil {
			return nil, err
		}
		if f.Name = f.Stream.Name; raw.Len() != len(f.Stream.Text) {
			f.Raw = raw.Bytes()
		}
	}
	// Many tools keep JSON with comments, which is not ours to complain about.
	return slices.DeleteFunc(files, func(f *File) bool {
		return f.Found && strings.EqualFold(filepath.Ext(f.Name), ".json") && !bytes.Contains(f.Stream.Text, []byte(`"kind"`))
	}), nil
}

// Stream returns the file at path, or standard input. A failure has the given code.
func (r Reader) Stream(path string, code finding.Code) (*manifest.Stream, error) {
	return r.read(path, code, io.Discard)
}

func (r Reader) read(path string, code finding.Code, raw io.Writer) (*manifest.Stream, error) {
	var (
		name   string
		reader io.Reader
	)
	if path == Stdin {
		// Each read of a pipe wakes its writer, so take all that it holds.
		reader = bufio.NewReaderSize(r.Stdin, 64<<10)
	} else {
		file, err := os.Open(path)
		if err != nil {
			return nil, unreadable(code, path, err)
		}
		defer func() { _ = file.Close() }()
		name, reader = path, file
	}
	text, err := manifest.Read(io.TeeReader(reader, raw), int64(r.MaxMiB)<<20)
	if errors.Is(err, manifest.ErrTooLarge) {
		code, err = finding.InvalidInput, fmt.Errorf("it is larger than %d MiB; split it, or raise --max-input", r.MaxMiB)
	}
	if err != nil {
		return nil, unreadable(code, name, err)
	}
	return manifest.Split(name, text), nil
}

func unreadable(code finding.Code, path string, err error) finding.List {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return finding.List{finding.New(code, "cannot read the input: %v", err).At(path, 0)}
}
