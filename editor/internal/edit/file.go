package edit

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/skein/skein/internal/platform/safefile"
	"github.com/skein/skein/scene"
)

const emptyScene = `{"format": "skein scene", "version": 1}`

func isSceneName(name string) bool { return strings.EqualFold(filepath.Ext(name), ".json") }

// source returns the name of the file to start from.
func (c *Config) source() string {
	if c.Recover {
		return c.autosaveName()
	}
	return c.File
}

// read returns the text of the scene and its asset root. A file that does not exist is an empty scene.
func (c *Config) read() (text []byte, root string, err error) {
	if c.File != "" && !isSceneName(c.File) {
		return nil, "", fmt.Errorf("%s is no scene, whose name ends in .json; scene import makes one from a model",
			c.File)
	}
	if _, err := os.Stat(c.source()); c.source() == "" || errors.Is(err, fs.ErrNotExist) {
		return []byte(emptyScene), cmp.Or(c.Assets, filepath.Dir(c.File)), nil
	}
	root, _, err = scene.Locate(c.source(), c.Assets)
	if err != nil {
		return nil, "", err
	}
	text, err = os.ReadFile(c.source())
	return text, root, err
}

// Title returns the name of the file.
func (d *Document) Title() string {
	if d.File == "" {
		return "untitled"
	}
	return filepath.Base(d.File)
}

// Save writes the scene, which from then on has that name. If it fails, any old file stays.
func (d *Document) Save(name string) error {
	d.Commit()
	if d.Playing() {
		return errors.New("stop playing first, as play changes the scene")
	}
	if !isSceneName(name) {
		return fmt.Errorf("%q is no name for a scene; end it in .json", name)
	}
	if err := d.checkNewName(name); err != nil {
		return err
	}
	if err := d.write(name); err != nil {
		return err
	}
	d.DropAutosave()
	if name != d.File {
		d.File = name
		d.original = nil
	}
	d.saved = d.version()
	return nil
}

// write gives a scene that has no standing edits its original bytes, so that a file written by hand keeps its layout.
func (d *Document) write(name string) error {
	if len(d.done) > 0 || d.original == nil || name != d.File {
		return d.Scenes.Save(name)
	}
	return safefile.Write(name, func(w io.Writer) error {
		_, err := w.Write(d.original)
		return err
	})
}

// autosaveName starts with a dot, so that the file is not taken for an asset.
func (c *Config) autosaveName() string {
	base := strings.TrimPrefix(filepath.Base(c.File), ".")
	return filepath.Join(filepath.Dir(c.File), "."+base+".autosave.json")
}

// Autosave keeps unsaved work beside the file.
func (d *Document) Autosave() error {
	if d.Playing() || d.version() == d.autosaved {
		return nil
	}
	d.autosaved = d.version()
	if !d.Dirty() {
		d.DropAutosave()
		return nil
	}
	return d.Scenes.Save(d.autosaveName())
}

// HasAutosave reports whether unsaved work has been left behind.
func (d *Document) HasAutosave() bool {
	_, err := os.Stat(d.autosaveName())
	return err == nil
}

// DropAutosave removes that work, if there is any.
func (d *Document) DropAutosave() { _ = os.Remove(d.autosaveName()) }
