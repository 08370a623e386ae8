package gltf

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/vec"
)

func (r *reader) readMaterials() {
	r.model.Images = make([]*gfx.Texture, len(r.Images))
	for i := 0; i < len(r.Materials) && r.err == nil; i++ {
		r.enter("materials", i)
		r.model.Materials = append(r.model.Materials, r.material(&r.Materials[i]))
	}
}

// material approximates metallic-roughness with Blinn-Phong. With nothing around to mirror, a metal keeps half of
// its diffuse colour.
func (r *reader) material(from *material) (m importer.Material) {
	base := r.numbers("baseColorFactor", from.PBR.BaseColorFactor, 1, 1, 1, 1)
	emissive := r.numbers("emissiveFactor", from.EmissiveFactor, 0, 0, 0)
	metal := vec.Clamp(valueOr(from.PBR.MetallicFactor, 1), 0, 1)
	rough := vec.Clamp(valueOr(from.PBR.RoughnessFactor, 1), 0.15, 1)
	if from.PBR.MetallicRoughnessTexture != nil { // then the factors are only upper bounds
		metal = 0
		rough = 0.7 * rough
	}
	m.Unlit = from.Extensions.Unlit != nil
	if m.Unlit {
		metal = 0
	}

	m.Shininess = vec.Clamp(2/(rough*rough*rough*rough)-2, 2, 2048)
	specular := func(i int) float32 { return (0.04 + metal*(base[i]-0.04)) * min((m.Shininess+2)/16, 8) }
	// Red stays above 0, since a colour that is all zero would mean white.
	m.Color = gfx.Color{R: max(base[0], 1e-9), G: base[1], B: base[2], A: base[3]}.Scale(1 - metal/2)
	m.Specular = gfx.Color{R: specular(0), G: specular(1), B: specular(2), A: 1}
	strength := valueOr(from.Extensions.Emissive.EmissiveStrength, 1)
	m.Emission = gfx.Color{R: emissive[0], G: emissive[1], B: emissive[2], A: 1}.Scale(strength)
	m.TwoSided = from.DoubleSided

	m.DiffuseMap, m.Images[0] = r.texture(from.PBR.BaseColorTexture)
	m.Images[1] = importer.None
	if metal > 0.5 {
		m.SpecularMap = m.DiffuseMap
		m.Images[1] = m.Images[0]
	}
	m.EmissionMap, m.Images[2] = r.texture(from.EmissiveTexture)
	m.EmissionMap.SecondUV = true

	switch from.AlphaMode {
	case "MASK":
		m.Blend = gfx.Masked
		m.Cutoff = valueOr(from.AlphaCutoff, 0.5)
	case "BLEND":
		m.Blend = gfx.Blended
	case "OPAQUE", "":
	default:
		r.fail("there is no alphaMode %.20q", from.AlphaMode)
	}
	return m
}

func (r *reader) texture(info *textureInfo) (m gfx.Map, image int) {
	if info == nil {
		return m, importer.None
	}
	t := pick(r, "textures", r.Textures, info.Index)
	if t.Sampler != nil {
		const nearest, clamp, mirror = 9728, 33071, 33648
		s := pick(r, "samplers", r.Samplers, *t.Sampler)
		wraps := map[whole]gfx.Wrap{clamp: gfx.Clamp, mirror: gfx.Mirror}
		m = gfx.Map{WrapU: wraps[s.WrapS], WrapV: wraps[s.WrapT], Nearest: s.MagFilter == nearest}
	}
	if t.Source == nil {
		return m, importer.None
	}
	r.loadImage(*t.Source)
	return m, int(*t.Source)
}

func (r *reader) loadImage(i whole) {
	image := pick(r, "images", r.Images, i)
	if r.err != nil || r.tried[i] {
		return
	}
	r.tried[i] = true
	var data []byte
	var err error
	if image.BufferView != nil {
		data, _ = r.view(*image.BufferView)
	} else {
		data, err = r.fetch(image.URI)
	}
	if err == nil {
		r.model.Images[i], err = importer.DecodeImage(data)
	}
	if errors.Is(err, fs.ErrNotExist) {
		r.Warn(fmt.Sprintf("%v; a placeholder stands in for it", err))
	} else if err != nil {
		r.fail("images[%d]: %w", i, err)
	}
}
