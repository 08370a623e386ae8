package scene

import (
	"fmt"
	"reflect"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/gltf"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/internal/format/jsonfile"
	"github.com/skein/skein/internal/format/obj"
	"github.com/skein/skein/internal/format/schemajson"
	"github.com/skein/skein/internal/format/text"
)

// AddFormats lets a store read scenes (.json), models (.gltf, .glb, .obj), images (.png, .jpg),
// materials (.material), models with levels of detail (.model) and shaders (.glsl). Installing [Module] does so too.
func AddFormats(s *asset.Store) {
	gfx.Register(s)
	Scenes.AddFormat(s, asset.Format[Scene]{Extensions: []string{".json"}, Sniff: looksLikeScene, Read: readScene})
	Scenes.AddFormat(s, modelFormat(gltf.Read, ".gltf", ".glb"))
	Scenes.AddFormat(s, modelFormat(obj.Read, ".obj"))
	gfx.Materials.AddFormat(s, JSONFormat[gfx.Material](".material"))
	gfx.Models.AddFormat(s, asset.Format[gfx.Model]{Extensions: []string{".model"}, Read: readModel})
	gfx.Shaders.AddFormat(s, asset.Format[gfx.Shader]{Extensions: []string{".glsl"}, Read: readShader})
	gfx.Textures.AddFormat(s, asset.Format[gfx.Texture]{
		Extensions: []string{".png", ".jpg", ".jpeg"},
		Read:       readTexture,
	})
}

func readScene(f *asset.File) (*Scene, error) { return Parse(f.Name, f.Data) }

func readShader(f *asset.File) (*gfx.Shader, error) {
	return &gfx.Shader{File: f.Name, Source: string(text.DecodeLegacy(f.Data))}, nil
}

func readTexture(f *asset.File) (*gfx.Texture, error) {
	texture, err := importer.DecodeImage(f.Data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	return texture, nil
}

// JSONFormat returns the format of files that hold one struct, which must be fit to be a
// component. A file is an object with "version": 1 and the fields, written as in a scene.
func JSONFormat[T any](extension string) asset.Format[T] {
	read := func(f *asset.File) (*T, error) {
		value := new(T)
		return value, readStruct(f, schemajson.Of(extension[1:], value))
	}
	return asset.Format[T]{Extensions: []string{extension}, Read: read}
}

func readStruct(f *asset.File, node *schemajson.Node) error {
	d := schemajson.Decoder{Reader: jsonfile.NewReader(f.Name, f.Data), Assets: fileAssets{File: f}}
	versioned := false
	d.Object(func(key []byte) {
		if string(key) == "version" {
			d.Version(1)
			versioned = true
		} else {
			d.Member(node, key)
		}
	})
	if !versioned {
		d.Fail(`it lacks "version": 1`)
	}
	return d.End()
}

// fileAssets resolves references on behalf of a file, which then keeps those assets loaded.
type fileAssets struct{ *asset.File }

func (f fileAssets) Spell(ref reflect.Type, id asset.UUID) string { return f.Store().Spell(ref, id) }
