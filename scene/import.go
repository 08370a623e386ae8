package scene

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/internal/platform/safefile"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

// ImportOptions says how to [Import]. Zero fields mean defaults.
type ImportOptions struct {
	Assets     string // the asset root; the default is the folder of the output
	Manifest   string // of a scene from Unity; the default is the .asset file beside it or above it
	LeftHanded bool   // a scene from Unity has that program's own coordinates
	Log        *slog.Logger
}

// Import writes a scene file from a glTF or OBJ model, or from the XML of a Unity scene. The
// files that it needs get .meta files, and are first copied into the asset root if they lie
// outside. Nothing else is written, and no asset is overwritten.
func Import(source, output string, options ImportOptions) error {
	im := &importing{ImportOptions: options, source: source}
	im.Assets = cmp.Or(im.Assets, filepath.Dir(output))
	im.Log = cmp.Or(im.Log, slog.Default())
	if safefile.Resolve(source) == safefile.Resolve(output) {
		return fmt.Errorf("the output would replace %s; name another", source)
	}
	store, err := openStore(im.Assets, im.Log)
	if err := cmp.Or(safefile.Check(output), err); err != nil {
		return err
	}
	im.store = store
	m := Module.Use(systems.NewSchedule(soa.NewWorld(), systems.Config{Assets: store}))
	switch strings.ToLower(filepath.Ext(source)) {
	case ".gltf", ".glb", ".obj":
		return im.model(m, output)
	case ".xml":
		var text bytes.Buffer
		if err := im.unity(&text, relative(filepath.Dir(output), im.Assets)); err != nil {
			return err
		}
		return writeFile(output, text.Bytes())
	}
	return fmt.Errorf("cannot import %s; give a .gltf, .glb or .obj model, or the .xml of a Unity scene", source)
}

// importing is the state of one call of [Import].
type importing struct {
	ImportOptions              // with the defaults filled in
	source        string       // the file that is being imported
	store         *asset.Store // of the asset root
}

func openStore(root string, log *slog.Logger) (*asset.Store, error) {
	store := asset.NewStore(log)
	AddFormats(store)
	return store, store.Open(root)
}

func (im *importing) model(m *Manager, output string) error {
	path, err := im.adopt(im.source, filepath.Dir(im.source))
	if err != nil {
		return err
	}
	ref, _, err := Scenes.Load(im.store, path)
	if err == nil {
		_, err = m.Load(Scenes.Find(im.store, ref))
	}
	if err != nil {
		return err
	}
	return m.Save(output)
}

// adopt makes sure that a file is in the asset root with a .meta, and returns its path there.
// A file from outside may bring others along from within its own root.
func (im *importing) adopt(file, ownRoot string) (string, error) {
	own := relative(im.Assets, file)
	outside := !fs.ValidPath(own)
	if !outside {
		ownRoot = im.Assets
	}
	files, err := needed(ownRoot, relative(ownRoot, file))
	if err == nil && outside {
		own, err = im.copyIn(ownRoot, files)
	}
	if err == nil {
		_, err = im.store.Import(own)
	}
	return own, err
}

// needed checks a file, and returns its path and those of all that is read along with it.
func needed(root, file string) ([]string, error) {
	store, err := openStore(root, slog.New(slog.DiscardHandler))
	if err != nil {
		return nil, err
	}
	switch strings.ToLower(path.Ext(file)) {
	case ".gltf", ".glb", ".obj":
		ref, _, err := Scenes.Load(store, file)
		others := slices.DeleteFunc(store.Sources(ref.ID()), func(other string) bool { return other == file })
		return append([]string{file}, others...), err
	}
	return []string{file}, nil
}

// copyIn copies files from their own root into the asset root, and returns the new path of the first. They go in the
// first folder, named after the source, that has nothing else under their names.
func (im *importing) copyIn(root string, files []string) (first string, err error) {
	contents := make([][]byte, len(files))
	for i, file := range files {
		if contents[i], err = os.ReadFile(filepath.Join(root, file)); err != nil {
			return "", err
		}
	}
	stem := strings.TrimLeft(strings.TrimSuffix(filepath.Base(im.source), filepath.Ext(im.source)), ".") + " assets"
	folder := stem
	for n := 2; wouldOverwrite(filepath.Join(im.Assets, folder), files, contents); n++ {
		folder = fmt.Sprintf("%s %d", stem, n)
	}
	for i, file := range files {
		name := filepath.Join(im.Assets, folder, file)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return "", err
		}
		if err := writeFile(name, contents[i]); err != nil {
			return "", err
		}
	}
	return path.Join(folder, files[0]), nil
}

// wouldOverwrite reports whether a folder has any of the files already, with other contents.
func wouldOverwrite(folder string, files []string, contents [][]byte) bool {
	for i, file := range files {
		if there, err := os.ReadFile(filepath.Join(folder, file)); err == nil && !bytes.Equal(there, contents[i]) {
			return true
		}
	}
	return false
}

func writeFile(name string, data []byte) error {
	return safefile.Write(name, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}
