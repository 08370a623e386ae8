package obj

import (
	"slices"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

// triangulate clips ears, since modellers' polygons need not be convex. What has no ear, as
// it crosses itself, becomes a fan.
func triangulate(m *gfx.Mesh, corners []uint32) {
	at := func(i int) vec.Vec3 { return m.Vertices[corners[i%len(corners)]].Position }
	var normal vec.Vec3
	for i := 2; i < len(corners); i++ {
		normal = normal.Add(at(i - 1).Sub(at(0)).Cross(at(i).Sub(at(0))))
	}
	turn := func(a, b, c vec.Vec3) float32 { return b.Sub(a).Cross(c.Sub(a)).Dot(normal) }
	isEar := func(i int) bool {
		a, b, c := at(i), at(i+1), at(i+2)
		for j := i + 3; j < i+len(corners); j++ {
			if p := at(j); p != a && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 {
				return false
			}
		}
		return turn(a, b, c) > 0
	}
	misses := 0                // corners tried since the last ear
	budget := 8 * len(corners) // bounds the time that one polygon can take
	for i := 0; len(corners) > 3 && misses < len(corners) && budget > 0; i = (i + 1) % len(corners) {
		budget--
		if !isEar(i) {
			misses++
			continue
		}
		tip := (i + 1) % len(corners)
		m.Indices = append(m.Indices, corners[i], corners[tip], corners[(i+2)%len(corners)])
		corners = slices.Delete(corners, tip, tip+1)
		misses = 0
	}
	for i := 2; i < len(corners); i++ {
		m.Indices = append(m.Indices, corners[0], corners[i-1], corners[i])
	}
}
