// Package inplace writes edited files back.
package inplace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"golang.org/x/sync/errgroup"

	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/source"
)

// Replace writes each file's new text beside it, and only when all
// of that has worked, renames them into place. It leaves no temporary file.
func Replace(files []*source.File) error {
	// A signal stops the first phase, and waits for the second.
	interrupted, stop := signal.NotifyContext(context.Background(),
		os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()

	temporary := make([]string, len(files))
	defer func() {
		for _, name := range temporary {
			if name != "" {
				_ = os.Remove(name)
			}
		}
	}()
	// Syncing waits for the disk, so several files are written at once.
	const writers = 16
	group, failed := errgroup.WithContext(interrupted)
	group.SetLimit(writers)
	for i, f := range files {
		group.Go(func() (err error) {
			if failed.Err() != nil {
				return nil
			}
			if temporary[i], err = writeTemporary(f); err != nil {
				return fmt.Errorf("cannot write %s, so no file was changed: %w", f.Name, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if interrupted.Err() != nil {
		return errors.New("interrupted; no file was changed")
	}
	for i, f := range files {
		if err := os.Rename(temporary[i], f.Target); err != nil {
			return fmt.Errorf("cannot replace %s; the %d files before it were changed, and a second run does the rest: %w",
				f.Name, i, err)
		}
		temporary[i] = ""
	}
	return nil
}

// writeTemporary writes a file's new text to one like it. It returns that one's name even if it fails.
func writeTemporary(f *source.File) (name string, err error) {
	info, err := os.Stat(f.Target)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", errors.New("it is not a regular file")
	}
	file, err := os.CreateTemp(filepath.Dir(f.Target), ".podplace-*.tmp")
	if err != nil {
		return "", err
	}
	keepOwner(file, info)
	err = manifest.Write(file, f.Stream.Chunks())
	return file.Name(), errors.Join(err, file.Chmod(info.Mode()), file.Sync(), file.Close())
}
