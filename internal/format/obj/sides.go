package obj

// OBJ has no rule for the back of a face, so both sides are drawn. The exception is a file that has each face twice,
// back to back, as SketchUp writes them to give each side its own material. Drawn from both sides, they would fight
// for the same pixels.

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/skein/skein/gfx"
)

// An outline is hashes of a face's edges, which do not depend on the corner that it starts from. The back of one face
// equals the front of another that lies on it and faces the other way.
type outline struct{ front, back uint64 }

func outlineOf(points []mgl64.Vec3) (o outline) {
	from := hashPoint(points[len(points)-1])
	for _, p := range points {
		to := hashPoint(p)
		o.front += mix(mix(from) + to)
		o.back += mix(mix(to) + from)
		from = to
	}
	return o
}

func hashPoint(p mgl64.Vec3) (hash uint64) {
	for _, x := range p {
		hash = mix(hash + math.Float64bits(x+0)) // Adding zero makes -0 into 0.
	}
	return hash
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// frontsOf returns the fronts of all faces.
func frontsOf(groups []*group) map[uint64]struct{} {
	fronts := map[uint64]struct{}{}
	for _, g := range groups {
		for _, o := range g.outlines {
			fronts[o.front] = struct{}{}
		}
	}
	return fronts
}

// hasOwnBacks reports whether most of a group's faces have another face for their back.
func (g *group) hasOwnBacks(fronts map[uint64]struct{}) bool {
	backed := 0
	for _, o := range g.outlines {
		if _, ok := fronts[o.back]; ok && o.back != o.front {
			backed++
		}
	}
	return 2*backed > len(g.outlines)
}

// windByNormals turns over the triangles whose normals all point behind them, as mirroring a model leaves them. The
// back of a triangle is lit with its normals reversed, so those would be dark from both sides.
func windByNormals(m *gfx.Mesh) {
	for triangle := range slices.Chunk(m.Indices, 3) {
		a, b, c := &m.Vertices[triangle[0]], &m.Vertices[triangle[1]], &m.Vertices[triangle[2]]
		front := b.Position.Sub(a.Position).Cross(c.Position.Sub(a.Position))
		if max(a.Normal.Dot(front), b.Normal.Dot(front), c.Normal.Dot(front)) < 0 {
			slices.Reverse(triangle)
		}
	}
}
