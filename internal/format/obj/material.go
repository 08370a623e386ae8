package obj

import (
	"slices"
	"strings"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/vec"
)

var black = gfx.Color{A: 1}

// makeMaterial turns a definition into a material, and sets its mappings.
func (r *reader) makeMaterial(d *definition) importer.Material {
	m := importer.Material{
		Material: gfx.Material{
			Color:     d.color(diffuse, gfx.White),
			Emission:  d.color(emission, gfx.Color{}),
			Shininess: d.exponent(),
			Unlit:     d.illum == illumConstant,
		},
		Images: [3]int{importer.None, importer.None, importer.None},
	}
	// MeshLab and photogrammetry tools write a white Ks with an Ns of 0, which taken literally would bleach the model.
	if isDull := d.shininess != nil && *d.shininess <= 0; d.illum > illumMatt && !isDull {
		m.Specular = d.color(specular, gfx.Color{})
	}
	maps := d.maps
	for which, source := range maps {
		if source != nil {
			m.Images[which] = r.withLevels(source)
		}
	}
	isMasked := d.opacityMap != nil && r.applyOpacityMap(d, &m)
	if isMasked && maps[diffuse] == nil {
		maps[diffuse] = d.opacityMap
	}
	if opacity := d.overallOpacity(isMasked); opacity < 1 {
		m.Color.A = max(opacity, 1e-9) // A colour that is all zero would mean white.
		m.Blend = gfx.Blended
	}
	d.mappings = r.setSampling(&m.Material, maps)
	r.checkAmbient(d)
	return m
}

// color returns one of the three colours. A map multiplies its colour, so one that is absent is white beside a map.
// So is black, which Maya writes for any colour that a texture drives.
func (d *definition) color(which int, otherwise gfx.Color) gfx.Color {
	c := d.colors[which]
	switch {
	case d.maps[which] != nil && (c == nil || *c == black):
		return gfx.White
	case c == nil:
		return otherwise
	}
	return *c
}

// exponent returns the shininess, or 0 for the default.
func (d *definition) exponent() float32 {
	switch {
	case d.shininess != nil:
		return vec.Clamp(*d.shininess, 1, 4096)
	case d.roughness != nil: // This is the Ns that Blender writes for a roughness.
		smoothness := vec.Clamp(1-*d.roughness, 0, 1)
		return max(1, 1000*smoothness*smoothness)
	}
	return 0
}

// overallOpacity returns d, or else the opposite of Tr. Exporters disagree on Tr, and MeshLab writes "Tr 1" for what is
// opaque; a d of 0 beside a map_d likewise means that the map alone decides.
func (d *definition) overallOpacity(isMasked bool) float32 {
	switch {
	case d.opacity != nil && *d.opacity == 0 && isMasked:
		return 1
	case d.opacity != nil:
		return *d.opacity
	case d.transparency != nil && *d.transparency < 1:
		return 1 - *d.transparency
	}
	return 1
}

// applyOpacityMap puts map_d into the alpha of the diffuse image, and reports whether it could.
func (r *reader) applyOpacityMap(d *definition, m *importer.Material) bool {
	source := d.opacityMap
	how := recipe{levels: plainLevels, mask: r.mask(source), channel: source.channel, maskLevels: source.levels}
	if how.mask == nil {
		return false
	}
	if colors := d.maps[diffuse]; colors != nil {
		how.colors = r.model.Images[colors.image]
		how.levels = colors.levels
		if how.colors == nil { // The placeholder should be seen whole.
			return false
		}
		if source.mapping != colors.mapping || source.clamp != colors.clamp {
			r.ignored.add("-o, -s and -clamp of map_d, which follows map_Kd", source.place)
		}
	}
	made, ok := r.derive(how, source)
	if !ok {
		return false
	}
	m.Images[diffuse] = made.index
	m.Blend = made.blend
	if made.blend == gfx.Masked {
		m.Cutoff = 0.5
	}
	return true
}

// withLevels returns the index of a colour map's image after its -mm.
func (r *reader) withLevels(m *textureMap) int {
	colors := r.model.Images[m.image]
	if m.levels == plainLevels || colors == nil {
		return m.image
	}
	if made, ok := r.derive(recipe{colors: colors, levels: m.levels}, m); ok {
		return made.index
	}
	return m.image
}

// setSampling says how each map is read, and returns the mappings of a vertex's two sets of texture coordinates. The
// first set stays as the file has it unless both are needed, so a mesh still suits another material.
func (r *reader) setSampling(m *gfx.Material, sources [3]*textureMap) [2]mapping {
	var wanted []mapping
	for _, source := range sources {
		if source != nil && !slices.Contains(wanted, source.mapping) {
			wanted = append(wanted, source.mapping)
		}
	}
	sets := plainMappings
	copy(sets[:], wanted)
	if sets[1] == plainMapping {
		slices.Reverse(sets[:])
	}
	for which, to := range []*gfx.Map{&m.DiffuseMap, &m.SpecularMap, &m.EmissionMap} {
		source := sources[which]
		if source == nil {
			continue
		}
		if source.clamp {
			to.WrapU, to.WrapV = gfx.Clamp, gfx.Clamp
		}
		set := slices.Index(sets[:], source.mapping)
		if set < 0 {
			r.ignored.add("-o and -s of a material's third map", source.place)
		}
		to.SecondUV = set == 1
	}
	return sets
}

// clampCutOuts stops an opacity map from repeating where no face needs it to. Filtering would otherwise bring a line of
// its opposite edge into what is cut out.
func (r *reader) clampCutOuts() {
	repeats := make([]bool, len(r.model.Materials))
	for _, part := range r.model.Nodes[0].Parts {
		if part.Material == importer.None || r.definitions[part.Material].opacityMap == nil {
			continue
		}
		isSecond := r.model.Materials[part.Material].DiffuseMap.SecondUV
		isOutside := func(v gfx.Vertex) bool {
			uv := v.UV
			if isSecond {
				uv = v.UV2
			}
			return min(uv.X, uv.Y) < 0 || max(uv.X, uv.Y) > 1
		}
		if slices.ContainsFunc(r.model.Meshes[part.Mesh].Vertices, isOutside) {
			repeats[part.Material] = true
		}
	}
	for i, d := range r.definitions {
		if to := &r.model.Materials[i].DiffuseMap; d.opacityMap != nil && !repeats[i] {
			to.WrapU, to.WrapV = gfx.Clamp, gfx.Clamp
		}
	}
}

// checkAmbient names the ambient statements that ask for something else than what is drawn, which is that ambient light
// falls on the diffuse colour. Blender says so with a white Ka, and others repeat the diffuse colour or map.
func (r *reader) checkAmbient(d *definition) {
	for _, s := range d.ambient {
		var follows bool
		if strings.EqualFold(s.keyword, "map_Ka") {
			follows = d.maps[diffuse] != nil && d.maps[diffuse].rest == s.rest
		} else if c, err := r.parseColor(s); err == nil {
			follows = c == nil || *c == gfx.White || d.colors[diffuse] != nil && *c == *d.colors[diffuse]
		}
		if !follows {
			r.ignored.add(s.keyword, s.place)
		}
	}
}
