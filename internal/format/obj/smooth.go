package obj

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

// smoothNormals is the sums of the normals of the faces that meet at a position in a smoothing group. Seams between
// materials or in the texture coordinates do not part them.
type smoothNormals map[smoothKey]mgl64.Vec3

type smoothKey struct{ position, smoothing int32 }

// sumNormals weighs each triangle by its angle at the position, so the sum does not depend on how faces were cut up.
func (r *reader) sumNormals() smoothNormals {
	sums := smoothNormals{}
	for _, g := range r.groups {
		if g.topology != gfx.Triangles {
			continue
		}
		for triangle := range slices.Chunk(g.indices, 3) {
			at := func(i int) mgl64.Vec3 { return r.positions[g.corners[triangle[i%3]].position-1] }
			for i, index := range triangle {
				if c := g.corners[index]; c.smoothing != 0 {
					sums.add(c, at(i+1).Sub(at(i)), at(i+2).Sub(at(i)))
				}
			}
		}
	}
	return sums
}

// add takes a triangle by its two edges from a corner.
func (s smoothNormals) add(c corner, first, second mgl64.Vec3) {
	normal := first.Cross(second)
	length, along := normal.Len(), first.Dot(second)
	if length <= 1e-9*math.Abs(along) { // Its corners are in line, so its normal is only rounding.
		return
	}
	key := smoothKey{position: c.position, smoothing: c.smoothing}
	s[key] = s[key].Add(normal.Mul(math.Atan2(length, along) / length))
}

// at returns the normal of a corner, or zero if its faces cancel out.
func (s smoothNormals) at(c corner) vec.Vec3 {
	sum := s[smoothKey{position: c.position, smoothing: c.smoothing}]
	if sum.Len() < 1e-6 {
		return vec.Vec3{}
	}
	return narrow(sum.Normalize())
}
