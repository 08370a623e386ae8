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
	manifest unity.Manifest
	dir      string                // of the manifest, or else of the scene
	texts    map[unityAsset]string // how the output refers to each asset that has been looked for
	err      error                 // the first reference that could not be resolved
}

// A unityAsset is an asset as a Unity scene names it.
type unityAsset struct {
	kind string // "model", "texture" or "sound"
	name string
}

func readSource(name string) ([]byte, error) {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxUnitySize {
		return nil, fmt.Errorf("cannot read %s: it is missing, or is no plain file of at most 1 GiB", name)
	}
	return os.ReadFile(name)
}

func (im *importing) warn(message string) { im.Log.Warn(message) }

// unity writes the scene that the XML of a Unity scene describes.
func (im *importing) unity(out io.Writer, assetRoot string) error {
	data, err := readSource(im.source)
	if err != nil {
		return err
	}
	level, err := unity.Read(im.source, data, im.LeftHanded, im.warn)
	if err != nil {
		return err
	}
	a := &unityAssets{importing: im, dir: filepath.Dir(im.source), texts: map[unityAsset]string{}}
	if err := a.readManifest(); err != nil {
		return err
	}
	for name := range level.Materials {
		gfx.Materials.MustAdd(a.store, name, new(gfx.Material)) // The store then spells it by its name.
	}

	w := newWriter(out, a.store, assetRoot)
	w.openObject("modules")
	if slices.ContainsFunc(level.Objects, func(o unity.Object) bool { return o.Source != nil || o.Listener != nil }) {
		put(w, "audio", struct{}{})
	}
	w.close()

	w.openArray("entities")
	for i, o := range level.Objects {
		w.beginEntity(uint64(i+1), o.Name, uint64(o.Parent+1))
		a.writeObject(w, o)
		w.endEntity()
	}
	w.close()

	w.openObject("materials")
	for _, name := range slices.Sorted(maps.Keys(level.Materials)) {
		m := level.Materials[name]
		for i, use := range []*gfx.Map{&m.DiffuseMap, &m.SpecularMap, &m.EmissionMap} {
			texture := m.Textures[i]
			use.Texture = resolve[gfx.Texture](a, a.find("texture", texture, a.manifest.Textures[texture]))
		}
		put(w, name, m.Material)
	}
	w.close() // the materials
	w.close() // the file
	return cmp.Or(a.err, w.Err)
}

func (a *unityAssets) writeObject(w *writer, o unity.Object) {
	w.place(o.Pose, o.Camera, o.Light)
	model := a.find("model", o.Mesh, a.manifest.Models[o.Mesh])
	switch extension := strings.ToLower(path.Ext(model)); {
	case extension == ".gltf" || extension == ".glb":
		put(w, "prefab", resolve[Scene](a, model))
	case model != "" || o.Material != "":
		mesh := resolve[gfx.Mesh](a, model)
		put(w, "renderable", visibility.Renderable{Mesh: mesh, Material: gfx.Materials.Named(o.Material)})
	}
	if o.Source != nil {
		o.Source.Sound = a.find("sound", o.Source.Sound, a.soundFile(o.Source.Sound))
		put(w, "audio source", *o.Source)
	}
	if o.Listener != nil {
		put(w, "audio listener", *o.Listener)
	}
}

// soundFile returns where a sound should be. Manifests list no sounds, and a scene may leave out ".wav" or ".ogg".
func (a *unityAssets) soundFile(name string) string {
	file := path.Join("Sounds", path.Base(strings.ReplaceAll(name, `\`, "/")))
	if matches, _ := filepath.Glob(filepath.Join(a.dir, file+".[wo][ag][vg]")); matches != nil {
		file += filepath.Ext(matches[0])
	}
	return file
}

func resolve[T any](a *unityAssets, text string) asset.Ref[T] {
	id, err := a.store.Resolve(reflect.TypeFor[asset.Ref[T]](), text)
	a.err = cmp.Or(a.err, err)
	return asset.RefTo[T](id)
}

func (a *unityAssets) readManifest() error {
	name, err := a.findManifest()
	if err != nil || name == "" {
		return err
	}
	data, err := readSource(name)
	if err != nil {
		return err
	}
	a.dir = filepath.Dir(name)
	a.manifest, err = unity.ReadManifest(name, data, a.warn)
	return err
}

// findManifest returns the manifest that the options name, or else the one beside or above the scene, or nothing.
func (a *unityAssets) findManifest() (string, error) {
	if a.Manifest != "" {
		return a.Manifest, nil
	}
	own := strings.TrimSuffix(filepath.Base(a.source), filepath.Ext(a.source)) + ".asset"
	for _, dir := range []string{a.dir, filepath.Join(a.dir, "..")} {
		entries, _ := os.ReadDir(dir) // A folder that cannot be read has no manifest.
		var manifests []string
		for _, entry := range entries {
			if strings.EqualFold(entry.Name(), own) {
				return filepath.Join(dir, entry.Name()), nil
			}
			if strings.EqualFold(filepath.Ext(entry.Name()), ".asset") {
				manifests = append(manifests, entry.Name())
			}
		}
		if len(manifests) > 1 {
			return "", fmt.Errorf("%s has several .asset files; choose one with --manifest", dir)
		}
		if len(manifests) == 1 {
			return filepath.Join(dir, manifests[0]), nil
		}
	}
	return "", nil
}

// unityBuiltins is our own assets that stand in for those that come with Unity, by their names in lower case.
var unityBuiltins = map[unityAsset]string{
	{kind: "model", name: "cube"}:           "cube",
	{kind: "model", name: "sphere"}:         "sphere",
	{kind: "model", name: "plane"}:          "plane",
	{kind: "texture", name: "blacktexture"}: "black",
}

// find returns the text that refers to an asset, given the file that the manifest has for it.
// For one that is missing, that is its name, which will show as a placeholder.
func (a *unityAssets) find(kind, name, file string) string {
	key := unityAsset{kind: kind, name: name}
	if text, ok := a.texts[key]; ok || name == "" {
		return text
	}
	text, err := a.adoptListed(file)
	if err != nil {
		text = unityBuiltins[unityAsset{kind: kind, name: strings.ToLower(name)}]
		if text == "" {
			a.warn(fmt.Sprintf("the %s %.60q is missing: %v", kind, name, err))
			text = strings.NewReplacer("/", " ", `\`, " ", ".", " ").Replace(name) // It must not pass for a path.
		}
	}
	a.texts[key] = text
	return text
}

// adoptListed brings a file into the asset root, given its path from the manifest, and returns its path there.
func (a *unityAssets) adoptListed(file string) (string, error) {
	readable := []string{".gltf", ".glb", ".obj", ".png", ".jpg", ".jpeg", ".wav", ".ogg"}
	switch extension := strings.ToLower(path.Ext(file)); {
	case file == "":
		return "", errors.New("no manifest lists it")
	case !filepath.IsLocal(file):
		return "", fmt.Errorf("%s is outside the folder of the manifest", file)
	case extension == ".fbx":
		return "", fmt.Errorf("%s is FBX, which cannot be read; convert it to glTF", file)
	case !slices.Contains(readable, extension):
		return "", fmt.Errorf("%s is no file that can be read; convert it to glTF, PNG, JPEG, WAV or Ogg", file)
	}
	// The manifest was written on a system that ignores case, so a name that differs only in that will do.
	found := a.dir
	for name := range strings.SplitSeq(file, "/") {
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
