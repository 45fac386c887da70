package source

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"podplace.dev/podplace/internal/finding"
)

// listFiles returns each file at or below paths, once. They are not read yet.
func listFiles(paths []string) ([]*File, error) {
	var files []*File
	seen := map[string]bool{}
	add := func(path, target string, found bool) {
		if !seen[target] {
			seen[target] = true
			files = append(files, &File{Name: path, Found: found, Target: target})
		}
	}
	for _, root := range paths {
		target := resolve(root)
		if info, err := os.Stat(root); root == Stdin || err != nil || !info.IsDir() {
			add(root, target, false)
			continue
		}
		// The walk cleans its paths, and link/.. is not the folder that holds the link.
		if resolve(filepath.Clean(root)) != target {
			root = target
		}
		// The separator makes the walk enter a root that is a link.
		start := root + string(filepath.Separator)
		err := filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return unreadable(finding.InvalidInput, path, err)
			case entry.IsDir() && path != start && strings.HasPrefix(entry.Name(), "."):
				return filepath.SkipDir
			case !isManifestFile(path, entry):
			case entry.Type().IsRegular():
				below, _ := filepath.Rel(root, path)
				add(path, filepath.Join(target, below), true)
			default:
				add(path, resolve(path), true)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func isManifestFile(path string, entry fs.DirEntry) bool {
	extension := strings.ToLower(filepath.Ext(path))
	if !slices.Contains([]string{".yaml", ".yml", ".json"}, extension) && !isKustomization(path) {
		return false
	}
	if entry.Type()&fs.ModeSymlink != 0 {
		info, err := os.Stat(path)
		return err == nil && info.Mode().IsRegular()
	}
	return entry.Type().IsRegular()
}

// RelativePath returns the file's path past any link and, if it lies below the working folder, from there.
func (f *File) RelativePath() string {
	if relative, err := filepath.Rel(resolve("."), f.Target); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return f.Name
}

// resolve returns the absolute path of the file that path leads to, or path if there is none.
// Links go before any .. does, those in the working folder's own path too.
func resolve(path string) string {
	target, err := filepath.EvalSymlinks(path)
	if err != nil || path == Stdin {
		return path
	}
	if strings.HasPrefix(target, "..") {
		return filepath.Join(resolve("."), target)
	}
	if target, err = filepath.Abs(target); err == nil {
		target, err = filepath.EvalSymlinks(target)
	}
	if err != nil {
		return path
	}
	return target
}
