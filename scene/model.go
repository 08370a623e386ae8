package scene

// A model becomes a scene by way of a scene's own text, so that it loads by the same code as any other. Its meshes,
// materials and textures become parts of its file in the asset store, and so does a gfx.Model of the whole of it.

import (
	"bytes"
	"fmt"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/systems/visibility"
)

// A modelReader is the Read function of package gltf or obj.
type modelReader func(name string, data []byte, source importer.Source) (*importer.Model, error)

func modelFormat(read modelReader, extensions ...string) asset.Format[Scene] {
	return asset.Format[Scene]{
		Extensions: extensions,
		Parts:      []string{"mesh", "material", "texture", "model"},
		Read: func(f *asset.File) (*Scene, error) {
			model, err := read(f.Name, f.Data, f)
			if err != nil {
				return nil, err
			}
			return modelScene(f, model)
		},
	}
}

// modelScene makes an entity of each node. An entity draws one mesh, so a node's further parts become its children.
func modelScene(f *asset.File, model *importer.Model) (*Scene, error) {
	merged, isMerged := model.Merge(f)
	parts, err := addParts(f, model)
	if err == nil && isMerged {
		err = parts.addModel(f, merged)
	}
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	w := newWriter(&text, fileAssets{File: f}, "")
	w.openArray("entities")
	lastID := uint64(len(model.Nodes))
	for i, node := range model.Nodes {
		id := uint64(i + 1)
		w.beginEntity(id, node.Name, uint64(node.Parent+1))
		w.place(node.Pose, node.Camera, node.Light)
		if len(node.Parts) > 0 {
			put(w, "renderable", parts.renderable(node.Parts[0]))
		}
		w.endEntity()
		for j := 1; j < len(node.Parts); j++ {
			lastID++
			w.beginEntity(lastID, fmt.Sprintf("%s, part %d", node.Name, j+1), id)
			put(w, "renderable", parts.renderable(node.Parts[j]))
			w.endEntity()
		}
	}
	w.close() // the entities
	w.close() // the file
	if w.Err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, w.Err)
	}
	return Parse(f.Name, text.Bytes())
}

// modelParts is the references to a model's parts, by their indices in the model.
type modelParts struct {
	textures  []asset.Ref[gfx.Texture]
	materials []asset.Ref[gfx.Material]
	meshes    []asset.Ref[gfx.Mesh]
}

func (p *modelParts) renderable(part importer.Part) visibility.Renderable {
	return visibility.Renderable{Mesh: p.meshes[part.Mesh], Material: optional(p.materials, part.Material)}
}

// addModel adds the form of the model that one entity draws.
func (p *modelParts) addModel(f *asset.File, merged []importer.Part) error {
	model := new(gfx.Model)
	for _, part := range merged {
		look := p.renderable(part)
		model.Parts = append(model.Parts, gfx.Part{Mesh: look.Mesh, Material: look.Material})
	}
	_, err := gfx.Models.AddPart(f, 0, model)
	return err
}

// optional returns the reference at an index that may be [importer.None].
func optional[T any](refs []asset.Ref[T], i int) asset.Ref[T] {
	if i == importer.None {
		return asset.Ref[T]{}
	}
	return refs[i]
}

// addParts adds a model's textures, materials and meshes to its file.
func addParts(f *asset.File, model *importer.Model) (*modelParts, error) {
	var parts modelParts
	for i, image := range model.Images {
		if image == nil {
			parts.textures = append(parts.textures, gfx.Textures.Named("missing"))
			continue
		}
		ref, err := gfx.Textures.AddPart(f, i, image)
		if err != nil {
			return nil, err
		}
		parts.textures = append(parts.textures, ref)
	}
	for i := range model.Materials {
		m := &model.Materials[i]
		m.DiffuseMap.Texture = optional(parts.textures, m.Images[0])
		m.SpecularMap.Texture = optional(parts.textures, m.Images[1])
		m.EmissionMap.Texture = optional(parts.textures, m.Images[2])
		ref, err := gfx.Materials.AddPart(f, i, &m.Material)
		if err != nil {
			return nil, err
		}
		parts.materials = append(parts.materials, ref)
	}
	for i, mesh := range model.Meshes {
		ref, err := gfx.Meshes.AddPart(f, i, mesh)
		if err != nil {
			return nil, err
		}
		parts.meshes = append(parts.meshes, ref)
	}
	return &parts, nil
}
