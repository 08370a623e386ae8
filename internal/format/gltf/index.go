package gltf

import (
	"slices"

	"github.com/skein/skein/gfx"
)

// The modes of a primitive.
const points, lines, loop, lineStrip, triangles, strip, fan = 0, 1, 2, 3, 4, 5, 6

// indices returns the vertices to read, of so many, and a primitive's indices into those.
//
// Some exporters give all the primitives of a mesh one large list of vertices. Each then takes only those that it
// uses, or the cost would be that of the list times the primitives.
func (r *reader) indices(p *primitive, vertices int) (used selection, indices []uint32) {
	used.count = vertices
	if p.Indices == nil {
		return used, nil
	}
	values := r.read("indices", *p.Indices, 1)
	indices = make([]uint32, len(values))
	for i, x := range values {
		indices[i] = uint32(r.index("it", x, vertices))
	}
	if len(indices) < vertices {
		used.only = slices.Clone(indices)
		slices.Sort(used.only)
		used.only = slices.Compact(used.only)
		for i, index := range indices {
			place, _ := used.find(int(index))
			indices[i] = uint32(place)
		}
	}
	return used, indices
}

// inOrder returns the indices of a primitive that has none.
func inOrder(vertices int) []uint32 {
	indices := make([]uint32, vertices)
	for i := range indices {
		indices[i] = uint32(i)
	}
	return indices
}

// assemble turns strips, loops and fans into plain lists.
func (r *reader) assemble(m *gfx.Mesh, in []uint32, mode whole) {
	switch mode {
	case points:
		m.Topology = gfx.Points
		m.Indices = in
	case lines:
		m.Topology = gfx.Lines
		m.Indices = r.wholePrimitives(in, 2)
	case loop, lineStrip:
		m.Topology = gfx.Lines
		if mode == loop && len(in) > 1 {
			in = append(in, in[0])
		}
		for i := 1; i < len(in); i++ {
			m.Indices = append(m.Indices, in[i-1], in[i])
		}
	case triangles:
		m.Indices = r.wholePrimitives(in, 3)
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
	if len(m.Indices) == 0 {
		r.warn("it draws nothing, as it has %d indices", len(in))
	}
}

// wholePrimitives drops the indices at the end that are too few for a line or a triangle.
func (r *reader) wholePrimitives(indices []uint32, corners int) []uint32 {
	spare := len(indices) % corners
	if spare > 0 && len(indices) > corners {
		r.warn("its %d indices are no multiple of %d, so the rest are left out", len(indices), corners)
	}
	return indices[:len(indices)-spare]
}
