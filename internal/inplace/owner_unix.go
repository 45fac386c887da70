//go:build unix

package inplace

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives file the owner of the one it replaces, where the user may:
// root in a container must not take a checkout's files over.
func keepOwner(file *os.File, original fs.FileInfo) {
	if stat, ok := original.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}
