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
	im.Assets, im.Log = cmp.Or(im.Assets, filepath.Dir(output)), cmp.Or(im.Log, slog.Default())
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
		return safefile.Write(output, func(w io.Writer) error {
			_, err := text.WriteTo(w)
			return err
		})
	}
	return fmt.Errorf("cannot import %s; give a .gltf, .glb or .obj model, or the .xml of a Unity scene", source)
}

type importing struct {
	ImportOptions
	source string
	store  *asset.Store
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
		return append([]string{file}, slices.DeleteFunc(store.Sources(ref.ID()), func(other string) bool { return other == file })...), err
	}
	return []string{file}, nil
}

// copyIn puts files in the first folder, named after the source, that has nothing else under
// their names.
func (im *importing) copyIn(root string, files []string) (first string, err error) {
	contents := make([][]byte, len(files))
	for i, file := range files {
		if contents[i], err = os.ReadFile(filepath.Join(root, file)); err != nil {
			return "", err
		}
	}
	stem := strings.TrimLeft(strings.TrimSuffix(filepath.Base(im.source), filepath.Ext(im.source)), ".") + " assets"
	folder := stem
	for n, i := 1, 0; i < len(files); i++ {
		if there, err := os.ReadFile(filepath.Join(im.Assets, folder, files[i])); err == nil && !bytes.Equal(there, contents[i]) {
			n++
			folder, i = fmt.Sprint(stem, " ", n), -1
		}
	}
	for i := 0; i < len(files) && err == nil; i++ {
		name := filepath.Join(im.Assets, folder, files[i])
		if err = os.MkdirAll(filepath.Dir(name), 0o777); err == nil {
			err = safefile.Write(name, func(w io.Writer) error {
				_, err := w.Write(contents[i])
				return err
			})
		}
	}
	return path.Join(folder, files[0]), err
}
