package gltf

import (
	"fmt"
	"slices"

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
	r.warnOfRange("baseColorFactor", base...)
	metal := vec.Clamp(valueOr(from.PBR.MetallicFactor, 1), 0, 1)
	rough := vec.Clamp(valueOr(from.PBR.RoughnessFactor, 1), 0.15, 1)
	if from.PBR.MetallicRoughnessTexture != nil { // then the factors are only upper bounds
		metal = 0
		rough = 0.7 * rough
	}
	m.Unlit = from.Extensions.Unlit != nil
	if m.Unlit {
		// An unlit material has these only for readers that lack the extension.
		metal = 0
		emissive = []float32{0, 0, 0}
	} else {
		r.warnOfMaps(from)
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

// warnOfRange names a colour that is far from 0 to 1, as one from 0 to 255 is. It would be drawn white.
func (r *reader) warnOfRange(name string, channels ...float32) {
	if slices.Min(channels) < -0.01 || slices.Max(channels) >= 2 {
		r.warnAs("range of "+name, fmt.Sprintf("its %s is outside 0 to 1, and is used as it is", name))
	}
}

// warnOfMaps names those that Blinn-Phong has no place for.
func (r *reader) warnOfMaps(from *material) {
	if from.NormalTexture != nil {
		r.warn("its normalTexture is ignored, as there are no normal maps")
	}
	if from.OcclusionTexture != nil {
		r.warn("its occlusionTexture is ignored, as there are no occlusion maps")
	}
	if from.PBR.MetallicRoughnessTexture != nil {
		r.warn("its metallicRoughnessTexture is ignored, so it is drawn evenly rough and with no metal")
	}
}
