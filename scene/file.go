package scene

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/skein/skein/internal/format/strict"
)

// Locate returns the asset root of a scene or a model, and the file's path from there with
// slashes. That root is the one given, or else the scene's "asset_root", or else the file's
// folder. The path begins with ".." if the file lies outside it.
func Locate(file, root string) (_, path string, err error) {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() {
		return "", "", fmt.Errorf("cannot read %s: there is no such file", file)
	}
	if strings.EqualFold(filepath.Ext(file), ".xml") {
		return "", "", fmt.Errorf("%s must be turned into a scene first, with: scene import %[1]s -o SCENE.json", file)
	}
	if root == "" {
		root = filepath.Dir(file)
		if named := filepath.FromSlash(namedRoot(file)); filepath.IsAbs(named) {
			root = named
		} else {
			root = filepath.Join(root, named)
		}
	}
	return root, relative(root, file), nil
}

// namedRoot leaves every error for the real reading of the file.
func namedRoot(name string) (root string) {
	file, err := os.Open(name)
	if err != nil || !strings.EqualFold(filepath.Ext(name), ".json") {
		return ""
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 1<<20))
	r := strict.NewReader(name, head)
	r.Object(func(key []byte) {
		if string(key) == "asset_root" {
			root = string(r.Text())
		} else {
			r.Skip()
		}
	})
	return root
}
