package main

import (
	"math"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

type shape struct{ gfx.Mesh }

func xyz(x, y, z float32) vec.Vec3 { return vec.Vec3{X: x, Y: y, Z: z} }

// lathe turns a profile of radii about the line from one point to another. Squash scales the
// two axes across that line.
func (s *shape) lathe(rgb uint32, from, to vec.Vec3, sides int, squash vec.Vec2, radii ...float32) {
	turn := vec.LookAlong(from.Sub(to), vec.Vec3{Y: 1})
	at := func(ring, side int) vec.Vec3 {
		sin, cos := vec.SinCos(2 * math.Pi * (float32(side%sides) + 0.5) / float32(sides))
		return from.Lerp(to, float32(ring)/float32(len(radii)-1)).Add(turn.Rotate(xyz(cos*squash.X, sin*squash.Y, 0).Scale(radii[ring])))
	}
	var first, last []vec.Vec3
	for side := range sides {
		for ring := range len(radii) - 1 {
			s.AddFace(gfx.Hex(rgb), at(ring, side), at(ring, side+1), at(ring+1, side+1), at(ring+1, side))
		}
		first, last = append(first, at(0, sides-side)), append(last, at(len(radii)-1, side))
	}
	if radii[0] > 0 {
		s.AddFace(gfx.Hex(rgb), first...)
	}
	if radii[len(radii)-1] > 0 {
		s.AddFace(gfx.Hex(rgb), last...)
	}
}

func (s *shape) rod(rgb uint32, from, to vec.Vec3, sides int, radii ...float32) {
	s.lathe(rgb, from, to, sides, vec.Vec2{X: 1, Y: 1}, radii...)
}

func (s *shape) box(rgb uint32, center, size vec.Vec3) {
	half := xyz(0, 0, size.Z/2)
	s.lathe(rgb, center.Sub(half), center.Add(half), 4, vec.Vec2{X: size.X, Y: size.Y}, math.Sqrt2/2, math.Sqrt2/2)
}
