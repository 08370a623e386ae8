package gltf

import (
	"fmt"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/vec"
)

func (r *reader) readMeshes() {
	morphs := false
	r.parts = make([][]importer.Part, len(r.Meshes))
	for i, mesh := range r.Meshes {
		for j := 0; j < len(mesh.Primitives) && r.err == nil; j++ {
			r.enter(fmt.Sprintf("meshes[%d].primitives", i), j)
			p := &mesh.Primitives[j]
			part := importer.Part{Mesh: len(r.model.Meshes), Material: importer.None}
			mat := new(material)
			if p.Material != nil {
				mat = pick(r, "materials", r.Materials, *p.Material)
				part.Material = int(*p.Material)
			}
			r.parts[i] = append(r.parts[i], part)
			shape, influences := r.primitive(p, mat)
			r.model.Meshes = append(r.model.Meshes, shape)
			r.model.Influences = append(r.model.Influences, influences)
			morphs = morphs || len(p.Targets) > 0
		}
	}
	r.model.Counts.Primitives = len(r.model.Meshes)
	if morphs {
		r.Warn("morph targets are not supported, so their meshes stay in the rest pose")
	}
}

func (r *reader) primitive(p *primitive, mat *material) (*gfx.Mesh, []gfx.Influence) {
	m := &gfx.Mesh{Facing: r.facing}
	place, ok := p.Attributes["POSITION"]
	if !ok { // the specification says to skip it
		return m, nil
	}
	positions, _ := r.read("POSITION", place, 3)
	m.Vertices = make([]gfx.Vertex, len(positions)/3)
	for i := range m.Vertices {
		m.Vertices[i] = gfx.Vertex{Position: vec3(positions[3*i:]), Color: gfx.White}
		if at := m.Vertices[i].Position; at.Sub(at) != (vec.Vec3{}) {
			r.fail("vertex %d is at %v, which is not finite", i, at)
		}
	}
	hasNormals := r.attribute(p, m, "NORMAL", func(v *gfx.Vertex, x []float64) { v.Normal = vec3(x) }, 3)
	m.Colored = r.attribute(p, m, "COLOR_0", func(v *gfx.Vertex, x []float64) {
		v.Color.R, v.Color.G, v.Color.B = float32(x[0]), float32(x[1]), float32(x[2])
		if len(x) == 4 {
			v.Color.A = float32(x[3])
		}
	}, 3, 4)
	// Each of the two maps that we use gets coordinates of its own, with its transform applied.
	name, transformed := r.coordinates(mat.PBR.BaseColorTexture)
	r.attribute(p, m, name, func(v *gfx.Vertex, x []float64) { v.UV = transformed(x) }, 2)
	name, transformed = r.coordinates(mat.EmissiveTexture)
	r.attribute(p, m, name, func(v *gfx.Vertex, x []float64) { v.UV2 = transformed(x) }, 2)

	influences := r.influences(p, len(m.Vertices))
	r.assemble(m, r.indices(p, len(m.Vertices)), valueOr(p.Mode, 4))
	if !hasNormals && m.Topology == gfx.Triangles && r.spend(3*len(m.Indices)) {
		influences = byCorner(influences, m.Indices)
		importer.Facet(m)
	}
	return m, influences
}

// byCorner does to influences, which may be nil, what [importer.Facet] does to vertices.
func byCorner(influences []gfx.Influence, indices []uint32) (corners []gfx.Influence) {
	for i := 0; i < len(indices) && influences != nil; i++ {
		corners = append(corners, influences[indices[i]])
	}
	return corners
}

func vec3(x []float64) vec.Vec3 {
	return vec.Vec3{X: float32(x[0]), Y: float32(x[1]), Z: float32(x[2])}
}

// attribute calls set for each vertex with its element of an attribute, and reports whether it could.
func (r *reader) attribute(
	p *primitive, m *gfx.Mesh, name string, set func(v *gfx.Vertex, x []float64), widths ...int,
) bool {
	index, ok := p.Attributes[name]
	if !ok {
		return false
	}
	values, width := r.read(name, index, widths...)
	if len(values) != width*len(m.Vertices) {
		r.fail("%s has %d elements, and POSITION has %d", name, len(values)/width, len(m.Vertices))
		return false
	}
	for i := range m.Vertices {
		set(&m.Vertices[i], values[i*width:][:width])
	}
	return true
}

// coordinates returns the attribute that a texture follows, and what to do to its values.
func (r *reader) coordinates(info *textureInfo) (string, func(x []float64) vec.Vec2) {
	t := valueOr(info, textureInfo{})
	offset := []float32{0, 0}
	scale := []float32{1, 1}
	var angle float32
	if change := t.Extensions.Transform; change != nil {
		t.TexCoord = valueOr(change.TexCoord, t.TexCoord)
		offset = r.numbers("offset", change.Offset, 0, 0)
		scale = r.numbers("scale", change.Scale, 1, 1)
		angle = change.Rotation
	}
	sin, cos := vec.SinCos(angle)
	return fmt.Sprint("TEXCOORD_", t.TexCoord), func(x []float64) vec.Vec2 {
		u, v := float32(x[0])*scale[0], float32(x[1])*scale[1]
		return vec.Vec2{X: offset[0] + cos*u + sin*v, Y: offset[1] - sin*u + cos*v}
	}
}

func (r *reader) indices(p *primitive, vertices int) (indices []uint32) {
	if p.Indices == nil {
		for i := range uint32(vertices) {
			indices = append(indices, i)
		}
		return indices
	}
	values, _ := r.read("indices", *p.Indices, 1)
	indices = make([]uint32, len(values))
	for i, x := range values {
		indices[i] = uint32(r.index("it", x, vertices))
	}
	return indices
}

// assemble turns strips, loops and fans into plain lists.
func (r *reader) assemble(m *gfx.Mesh, in []uint32, mode whole) {
	const points, lines, loop, lineStrip, triangles, strip, fan = 0, 1, 2, 3, 4, 5, 6
	switch mode {
	case points:
		m.Topology = gfx.Points
		m.Indices = in
	case lines:
		m.Topology = gfx.Lines
		m.Indices = in[:len(in)/2*2]
	case loop, lineStrip:
		m.Topology = gfx.Lines
		if mode == loop && len(in) > 1 {
			in = append(in, in[0])
		}
		for i := 1; i < len(in); i++ {
			m.Indices = append(m.Indices, in[i-1], in[i])
		}
	case triangles:
		m.Indices = in[:len(in)/3*3]
	case strip:
		for i := range len(in) - 2 {
			m.Indices = append(m.Indices, in[i], in[i+1+i%2], in[i+2-i%2])
		}
	case fan:
		for i := range len(in) - 2 {
			m.Indices = append(m.Indices, in[i+1], in[i+2], in[0])
		}
	default:
		r.fail("there is no mode %d", mode)
	}
}
