package scene

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/unity"
	"github.com/skein/skein/systems/visibility"
)

const maxUnitySize = 1 << 30

// unityAssets finds the files that a Unity scene names.
type unityAssets struct {
	*importing
	unity.Manifest
	dir   string // of the manifest
	texts map[[2]string]string
	err   error
}

func readSource(name string) ([]byte, error) {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxUnitySize {
		return nil, fmt.Errorf("cannot read %s: it is missing, or is no plain file of at most 1 GiB", name)
	}
	return os.ReadFile(name)
}

func (im *importing) warn(message string) { im.Log.Warn(message) }

func (im *importing) unity(out io.Writer, assetRoot string) error {
	data, err := readSource(im.source)
	if err != nil {
		return err
	}
	level, err := unity.Read(im.source, data, im.LeftHanded, im.warn)
	if err != nil {
		return err
	}
	a := &unityAssets{importing: im, dir: filepath.Dir(im.source), texts: map[[2]string]string{}}
	if err := a.readManifest(); err != nil {
		return err
	}
	w := newWriter(out, a.store, assetRoot)
	if w.section("modules", '{'); slices.ContainsFunc(level.Objects, func(o unity.Object) bool { return o.Source != nil || o.Listener != nil }) {
		put(w, "audio", struct{}{})
	}
	w.close()
	w.section("entities", '[')
	for name := range level.Materials {
		gfx.Materials.MustAdd(a.store, name, new(gfx.Material)) // so that it is spelt by its name
	}
	for i, o := range level.Objects {
		w.beginEntity(uint64(i+1), o.Name, uint64(o.Parent+1))
		a.writeObject(w, o)
		w.endEntity()
	}
	w.close()
	w.section("materials", '{')
	for _, name := range slices.Sorted(maps.Keys(level.Materials)) {
		m := level.Materials[name]
		for i, use := range []*gfx.Map{&m.DiffuseMap, &m.SpecularMap, &m.EmissionMap} {
			use.Texture = resolve[gfx.Texture](a, a.find("texture", m.Textures[i], a.Textures[m.Textures[i]]))
		}
		put(w, name, m.Material)
	}
	w.close()
	w.close()
	return cmp.Or(a.err, w.Err)
}

func (a *unityAssets) writeObject(w *writer, o unity.Object) {
	w.place(o.Pose, o.Camera, o.Light)
	file := a.Models[o.Mesh]
	switch text := a.find("model", o.Mesh, file); strings.ToLower(path.Ext(text)) {
	case ".gltf", ".glb":
		put(w, "prefab", resolve[Scene](a, text))
	default:
		if text != "" || o.Material != "" {
			put(w, "renderable", visibility.Renderable{Mesh: resolve[gfx.Mesh](a, text), Material: gfx.Materials.Named(o.Material)})
		}
	}
	if o.Source != nil {
		sound := path.Join("Sounds", path.Base(strings.ReplaceAll(o.Source.Sound, `\`, "/")))
		if matches, _ := filepath.Glob(filepath.Join(a.dir, sound+".[wo][ag][vg]")); matches != nil {
			sound += filepath.Ext(matches[0])
		}
		o.Source.Sound = a.find("sound", o.Source.Sound, sound)
		put(w, "audio source", *o.Source)
	}
	if o.Listener != nil {
		put(w, "audio listener", *o.Listener)
	}
}

func resolve[T any](a *unityAssets, text string) asset.Ref[T] {
	id, err := a.store.Resolve(reflect.TypeFor[asset.Ref[T]](), text)
	a.err = cmp.Or(a.err, err)
	return asset.RefTo[T](id)
}

func (a *unityAssets) readManifest() error {
	name := a.ImportOptions.Manifest
	for _, dir := range []string{a.dir, filepath.Join(a.dir, "..")} {
		entries, _ := os.ReadDir(dir) // then it has no manifest
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !strings.EqualFold(filepath.Ext(e.Name()), ".asset") })
		own := strings.TrimSuffix(filepath.Base(a.source), filepath.Ext(a.source)) + ".asset"
		switch i := slices.IndexFunc(entries, func(e os.DirEntry) bool { return strings.EqualFold(e.Name(), own) }); {
		case name != "" || len(entries) == 0:
		case i >= 0 || len(entries) == 1:
			name = filepath.Join(dir, entries[max(i, 0)].Name())
		default:
			return fmt.Errorf("%s has several .asset files; choose one with --manifest", dir)
		}
	}
	if name == "" {
		return nil
	}
	data, err := readSource(name)
	if a.dir = filepath.Dir(name); err == nil {
		a.Manifest, err = unity.ReadManifest(name, data, a.warn)
	}
	return err
}

var unityBuiltins = map[[2]string]string{{"model", "cube"}: "cube", {"model", "sphere"}: "sphere", {"model", "plane"}: "plane", {"texture", "blacktexture"}: "black"}

// find returns the text that refers to an asset, given the file that the manifest has for it.
// For one that is missing, that is its name, which will show as a placeholder.
func (a *unityAssets) find(kind, name, file string) string {
	key := [2]string{kind, name}
	if text, ok := a.texts[key]; ok || name == "" {
		return text
	}
	text, err := a.adoptListed(file)
	if builtin := unityBuiltins[[2]string{kind, strings.ToLower(name)}]; err != nil && builtin != "" {
		text = builtin
	} else if err != nil {
		a.warn(fmt.Sprintf("the %s %.60q is missing: %v", kind, name, err))
		text = strings.NewReplacer("/", " ", `\`, " ", ".", " ").Replace(name)
	}
	a.texts[key] = text
	return text
}

func (a *unityAssets) adoptListed(file string) (string, error) {
	switch {
	case file == "":
		return "", errors.New("no manifest lists it")
	case !filepath.IsLocal(file):
		return "", fmt.Errorf("%s is outside the folder of the manifest", file)
	case strings.EqualFold(path.Ext(file), ".fbx"):
		return "", fmt.Errorf("%s is FBX, which cannot be read; convert it to glTF", file)
	case !slices.Contains(strings.Fields(".gltf .glb .obj .png .jpg .jpeg .wav .ogg"), strings.ToLower(path.Ext(file))):
		return "", fmt.Errorf("%s is no file that can be read; convert it to glTF, PNG, JPEG, WAV or Ogg", file)
	}
	found := a.dir
	for name := range strings.SplitSeq(file, "/") { // it was written where case did not matter
		entries, _ := os.ReadDir(found)
		i := slices.IndexFunc(entries, func(e os.DirEntry) bool { return e.Name() == name })
		if i < 0 {
			i = slices.IndexFunc(entries, func(e os.DirEntry) bool { return strings.EqualFold(e.Name(), name) })
		}
		if i < 0 {
			return "", fmt.Errorf("there is no %s", filepath.Join(a.dir, file))
		}
		found = filepath.Join(found, entries[i].Name())
	}
	return a.adopt(found, a.dir)
}
