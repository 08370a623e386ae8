package scene

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/skein/skein/internal/format/jsonfile"
)

// maxFileSize is that of the asset store, which refuses a larger scene.
const maxFileSize = 2 << 30

// Locate returns the asset root of a scene or a model, and the file's path from there with
// slashes. That root is the one given, or else the scene's "asset_root", or else the file's
// folder. The path begins with ".." if the file lies outside it.
func Locate(file, root string) (_, path string, err error) {
	info, err := os.Stat(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", "", fmt.Errorf("cannot read %s: %w", file, errors.Unwrap(err))
	}
	if err != nil || !info.Mode().IsRegular() {
		return "", "", fmt.Errorf("cannot read %s: there is no such file", file)
	}
	if strings.EqualFold(filepath.Ext(file), ".xml") {
		return "", "", fmt.Errorf("%s must be turned into a scene first, with: scene import %[1]s -o SCENE.json", file)
	}
	if root == "" {
		root = filepath.Dir(file)
		if named := filepath.FromSlash(namedRoot(file, info.Size())); filepath.IsAbs(named) {
			root = named
		} else {
			root = filepath.Join(root, named)
		}
	}
	return root, relative(root, file), nil
}

// namedRoot returns the "asset_root" of a scene, if it has one. A tool that sorts keys or appends one may have put it
// anywhere. Every error is left for the real reading of the file.
func namedRoot(name string, size int64) (root string) {
	if !strings.EqualFold(filepath.Ext(name), ".json") || size > maxFileSize {
		return ""
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return ""
	}
	r := jsonfile.NewReader(name, data)
	r.Object(func(key []byte) {
		if string(key) == "asset_root" {
			root = string(r.Text())
		} else {
			r.Skip()
		}
	})
	return root
}

// relative returns the path of a file or a folder from a folder, with slashes. If there is none, as between two
// drives, it returns the absolute path.
func relative(from, to string) string {
	from, _ = filepath.Abs(from) // If this fails, so does Rel.
	absolute, _ := filepath.Abs(to)
	if path, err := filepath.Rel(from, absolute); err == nil {
		return filepath.ToSlash(path)
	}
	return absolute
}
