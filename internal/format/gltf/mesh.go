package gltf

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/vec"
)

// A shape is what a primitive decodes to.
type shape struct {
	mesh       gfx.Mesh
	influences []gfx.Influence
}

// A vertexSource is a primitive, and which of its vertices are read.
type vertexSource struct {
	*primitive
	used selection
}

func (r *reader) readMeshes() {
	r.parts = make([][]importer.Part, len(r.Meshes))
	for i := 0; i < len(r.Meshes) && r.err == nil; i++ {
		mesh := &r.Meshes[i]
		r.enter("meshes", i)
		weights := r.morphWeights(mesh)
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
			s := r.sharedShape(p, r.mappings(p, mat), weights[:min(len(weights), len(p.Targets))])
			r.model.Meshes = append(r.model.Meshes, &s.mesh)
			r.model.Influences = append(r.model.Influences, s.influences)
		}
	}
	r.model.Counts.Primitives = len(r.model.Meshes)
}

// sharedShape decodes a primitive, unless an earlier one is the same. Exporters repeat a mesh for each material that
// its copies have.
func (r *reader) sharedShape(p *primitive, mappings [2]mapping, weights []float32) shape {
	key := fmt.Sprintf("%#v %d %d %v %s %v",
		p.Attributes, valueOr(p.Indices, importer.None), valueOr(p.Mode, triangles), mappings, p.Targets, weights)
	s, known := r.shapes[key]
	if known {
		r.spend(len(s.mesh.Vertices) + len(s.mesh.Indices)/4) // It is still checked and drawn on its own.
		return s
	}
	s = r.shape(p, mappings, weights)
	r.shapes[key] = s
	return s
}

func (r *reader) shape(p *primitive, mappings [2]mapping, weights []float32) (s shape) {
	m := &s.mesh
	m.Facing = r.facing
	place, ok := p.Attributes["POSITION"]
	if !ok {
		r.warn("it has no POSITION, so it is not drawn")
		return s
	}
	r.warnOfAttributes(p)
	used, indices := r.indices(p, int(pick(r, "accessors", r.Accessors, place).Count))
	from := vertexSource{primitive: p, used: used}
	m.Vertices = r.positions(from)
	if r.err != nil {
		return s
	}
	hasNormals := r.attribute(from, m, "NORMAL", func(v *gfx.Vertex, x []float64) { v.Normal = vec3(x) }, 3)
	m.Colored = r.attribute(from, m, "COLOR_0", setColor, 3, 4)
	r.warnOfVertexColors(m)
	// Each of the two maps that we use gets coordinates of its own, with its transform applied.
	r.attribute(from, m, mappings[0].name, func(v *gfx.Vertex, x []float64) { v.UV = mappings[0].apply(x) }, 2)
	r.attribute(from, m, mappings[1].name, func(v *gfx.Vertex, x []float64) { v.UV2 = mappings[1].apply(x) }, 2)
	r.attempt("its morph targets are left out", func() { r.morph(from, m, weights) })
	r.attempt("it is not skinned, and stays at rest", func() { s.influences = r.influences(from) })

	if p.Indices == nil {
		indices = inOrder(len(m.Vertices))
	}
	r.assemble(m, indices, valueOr(p.Mode, triangles))
	switch {
	case m.Topology != gfx.Triangles || r.err != nil:
	case hasNormals:
		r.mendNormals(m)
	case r.spend(3 * len(m.Indices)):
		s.influences = byCorner(s.influences, m.Indices)
		importer.Facet(m)
	}
	return s
}

// expectedAttribute matches those that are read, or that only serve a map, which has a warning of its own.
var expectedAttribute = regexp.MustCompile(`^(POSITION|NORMAL|TANGENT|COLOR_0|(TEXCOORD|JOINTS|WEIGHTS)_\d+)$`)

func (r *reader) warnOfAttributes(p *primitive) {
	ignored := slices.DeleteFunc(slices.Sorted(maps.Keys(p.Attributes)), expectedAttribute.MatchString)
	if len(ignored) > 0 {
		r.warn("the attributes %.40q are ignored", ignored[:min(len(ignored), 20)])
	}
}

func (r *reader) positions(from vertexSource) []gfx.Vertex {
	positions, _ := r.attributeValues(from, "POSITION", from.Attributes["POSITION"], 3)
	vertices := make([]gfx.Vertex, len(positions)/3)
	for i := range vertices {
		vertices[i] = gfx.Vertex{Position: vec3(positions[3*i:]), Color: gfx.White}
		if at := vertices[i].Position; !importer.Finite(at) {
			r.fail("vertex %d is at %v, which is not finite", from.used.element(i), at)
		}
	}
	return vertices
}

func setColor(v *gfx.Vertex, x []float64) {
	v.Color = gfx.Color{R: float32(x[0]), G: float32(x[1]), B: float32(x[2]), A: 1}
	if len(x) == 4 {
		v.Color.A = float32(x[3])
	}
}

func (r *reader) warnOfVertexColors(m *gfx.Mesh) {
	var least, most float32
	for _, v := range m.Vertices {
		least = min(least, v.Color.R, v.Color.G, v.Color.B, v.Color.A)
		most = max(most, v.Color.R, v.Color.G, v.Color.B, v.Color.A)
	}
	r.warnOfRange("COLOR_0", least, most)
}

// mendNormals gives a vertex whose normal is zero that of a triangle, as it would otherwise not be lit.
func (r *reader) mendNormals(m *gfx.Mesh) {
	mended := false
	for corners := range slices.Chunk(m.Indices, 3) {
		for _, i := range corners {
			if v := &m.Vertices[i]; v.Normal == (vec.Vec3{}) {
				a, b, c := &m.Vertices[corners[0]], &m.Vertices[corners[1]], &m.Vertices[corners[2]]
				v.Normal = b.Position.Sub(a.Position).Normalize().Cross(c.Position.Sub(a.Position)).Normalize()
				mended = mended || v.Normal != vec.Vec3{}
			}
		}
	}
	if mended {
		r.warn("some normals are zero, so those of their triangles are used")
	}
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

// attributeValues reads an accessor that has an element for each vertex.
func (r *reader) attributeValues(from vertexSource, name string, i whole, widths ...int) (values []float64, width int) {
	a := pick(r, "accessors", r.Accessors, i)
	if int(a.Count) != from.used.count {
		r.fail("%s has %d elements, and POSITION has %d", name, a.Count, from.used.count)
	}
	return r.readSome(name, a, from.used, widths...)
}

// attribute calls set for each vertex with its element of an attribute, and reports whether it could.
func (r *reader) attribute(
	from vertexSource, m *gfx.Mesh, name string, set func(v *gfx.Vertex, x []float64), widths ...int,
) bool {
	index, ok := from.Attributes[name]
	if !ok {
		return false
	}
	values, width := r.attributeValues(from, name, index, widths...)
	if r.err != nil {
		return false
	}
	sound := true
	for i := range m.Vertices {
		element := values[i*width:][:width]
		if slices.ContainsFunc(element, func(x float64) bool { return !fits(x) }) {
			clear(element)
			sound = false
		}
		set(&m.Vertices[i], element)
	}
	if !sound {
		r.warnAs(name, name+" has elements that are not finite, which count as 0")
	}
	return true
}
