package scene

import (
	"bytes"
	"fmt"
	"reflect"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/codec"
	"github.com/skein/skein/internal/format/gltf"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/internal/format/obj"
	"github.com/skein/skein/internal/format/strict"
	"github.com/skein/skein/internal/format/utf"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

// AddFormats lets a store read scenes (.json), models (.gltf, .glb, .obj), images (.png, .jpg),
// materials (.material) and shaders (.glsl). Installing [Module] does so too.
func AddFormats(s *asset.Store) {
	gfx.Register(s)
	parts := []string{"mesh", "material", "texture"}
	Scenes.AddFormat(s, asset.Format[Scene]{Extensions: []string{".json"}, Sniff: looksLikeScene, Read: func(f *asset.File) (*Scene, error) { return Parse(f.Name, f.Data) }})
	Scenes.AddFormat(s, asset.Format[Scene]{Extensions: []string{".gltf", ".glb"}, Parts: parts, Read: modelFormat(gltf.Read)})
	Scenes.AddFormat(s, asset.Format[Scene]{Extensions: []string{".obj"}, Parts: parts, Read: modelFormat(obj.Read)})
	gfx.Materials.AddFormat(s, JSONFormat[gfx.Material](".material"))
	gfx.Shaders.AddFormat(s, asset.Format[gfx.Shader]{Extensions: []string{".glsl"}, Read: func(f *asset.File) (*gfx.Shader, error) {
		return &gfx.Shader{File: f.Name, Source: string(utf.DecodeLegacy(f.Data))}, nil
	}})
	gfx.Textures.AddFormat(s, asset.Format[gfx.Texture]{Extensions: []string{".png", ".jpg", ".jpeg"}, Read: func(f *asset.File) (*gfx.Texture, error) {
		texture, err := importer.DecodeImage(f.Data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name, err)
		}
		return texture, nil
	}})
}

// fileAssets resolves references on behalf of a file.
type fileAssets struct{ *asset.File }

func (f fileAssets) Spell(ref reflect.Type, id asset.UUID) string { return f.Store().Spell(ref, id) }

// JSONFormat returns the format of files that hold one struct, which must be fit to be a
// component. A file is an object with "version": 1 and the fields, written as in a scene.
func JSONFormat[T any](extension string) asset.Format[T] {
	return asset.Format[T]{Extensions: []string{extension}, Read: func(f *asset.File) (*T, error) {
		value, versioned := new(T), false
		d, node := codec.Decoder{Reader: strict.NewReader(f.Name, f.Data), Assets: fileAssets{f}}, codec.Of(extension[1:], value)
		d.Object(func(key []byte) {
			if string(key) != "version" {
				d.Member(node, key)
				return
			}
			d.Version(1)
			versioned = true
		})
		if !versioned {
			d.Fail(`it lacks "version": 1`)
		}
		return value, d.End()
	}}
}

// modelFormat turns a model into the text of a scene that refers to its parts.
func modelFormat(read func(name string, data []byte, source importer.Source) (*importer.Model, error)) func(f *asset.File) (*Scene, error) {
	return func(f *asset.File) (*Scene, error) {
		model, err := read(f.Name, f.Data, f)
		if err != nil {
			return nil, err
		}
		meshes, materials, err := addParts(f, model)
		if err != nil {
			return nil, err
		}
		look := func(p importer.Part) visibility.Renderable {
			return visibility.Renderable{Mesh: meshes[p.Mesh], Material: materials[p.Material+1]}
		}
		var text bytes.Buffer
		w, extra := newWriter(&text, fileAssets{f}, ""), uint64(len(model.Nodes))
		w.section("entities", '[')
		for i, n := range model.Nodes {
			w.beginEntity(uint64(i+1), n.Name, uint64(n.Parent+1))
			if w.place(n.Pose, n.Camera, n.Light); len(n.Parts) > 0 {
				put(w, "renderable", look(n.Parts[0]))
			}
			w.endEntity()
			for j := 1; j < len(n.Parts); j++ {
				extra++
				w.beginEntity(extra, fmt.Sprintf("%s, part %d", n.Name, j+1), uint64(i+1))
				put(w, "renderable", look(n.Parts[j]))
				w.endEntity()
			}
		}
		w.close()
		if w.close(); w.Err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name, w.Err)
		}
		return Parse(f.Name, text.Bytes())
	}
}

// place writes what every importer gives an entity.
func (w *writer) place(pose transform.Pose, camera *gfx.Camera, light *gfx.Light) {
	w.key("position")
	w.b = codec.AppendFloats(w.b, pose.Position.X, pose.Position.Y, pose.Position.Z)
	w.key("rotation")
	w.b = codec.AppendFloats(w.b, pose.Rotation.X, pose.Rotation.Y, pose.Rotation.Z, pose.Rotation.W)
	if pose.Scale != (vec.Vec3{X: 1, Y: 1, Z: 1}) {
		put(w, "scale", pose.Scale)
	}
	if camera != nil {
		put(w, "camera", *camera)
	}
	if light != nil {
		put(w, "light", *light)
	}
}

// addParts returns the references to a model's meshes, and to its materials after one for none.
func addParts(f *asset.File, model *importer.Model) (meshes []asset.Ref[gfx.Mesh], materials []asset.Ref[gfx.Material], err error) {
	textures := make([]asset.Ref[gfx.Texture], len(model.Images)+1)
	for i := 0; i < len(model.Images) && err == nil; i++ {
		if textures[i+1] = gfx.Textures.Named("missing"); model.Images[i] != nil {
			textures[i+1], err = gfx.Textures.AddPart(f, i, model.Images[i])
		}
	}
	materials = make([]asset.Ref[gfx.Material], len(model.Materials)+1)
	for i := 0; i < len(model.Materials) && err == nil; i++ {
		m := &model.Materials[i]
		m.DiffuseMap.Texture, m.SpecularMap.Texture, m.EmissionMap.Texture = textures[m.Images[0]+1], textures[m.Images[1]+1], textures[m.Images[2]+1]
		materials[i+1], err = gfx.Materials.AddPart(f, i, &m.Material)
	}
	meshes = make([]asset.Ref[gfx.Mesh], len(model.Meshes))
	for i := 0; i < len(model.Meshes) && err == nil; i++ {
		meshes[i], err = gfx.Meshes.AddPart(f, i, model.Meshes[i])
	}
	return meshes, materials, err
}
