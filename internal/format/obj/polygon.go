package obj

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// An earClipper cuts polygons into triangles. An ear is a convex corner whose triangle holds no other corner, and so
// can be cut off.
//
// A polygon need not be convex. OBJ has no statement for a hole in a face, so exporters join the hole to the outline
// by a bridge: an edge that the face goes along once in each direction. The ends of a bridge are corners twice over.
type earClipper struct {
	ring      []ringCorner
	triangles []int
}

// A ringCorner is a corner in the plane of its polygon, which goes anticlockwise there.
type ringCorner struct {
	at         mgl64.Vec2
	prev, next int // among the corners that are left
	isEar      bool
}

// triangulate returns three indices into points for each of len(points)-2 triangles. They are valid until the next
// call. What has no ear, as it crosses itself, becomes a fan.
func (e *earClipper) triangulate(points []mgl64.Vec3) []int {
	if len(points) == 3 {
		e.triangles = append(e.triangles[:0], 0, 1, 2)
		return e.triangles
	}
	e.triangles = e.triangles[:0]
	e.project(points)
	for i := range e.ring {
		e.ring[i].isEar = e.isEar(i)
	}
	tip := 1
	for left := len(points); left > 3; left-- {
		ear, ok := e.findEar(tip)
		if !ok {
			break
		}
		tip = e.clip(ear)
	}
	first := e.ring[tip].prev
	for ; e.ring[tip].next != first; tip = e.ring[tip].next {
		e.triangles = append(e.triangles, first, tip, e.ring[tip].next)
	}
	return e.triangles
}

// project fills the ring. It drops the axis that the polygon faces most, which unlike a rotation rounds nothing, so
// corners that are in line stay so.
func (e *earClipper) project(points []mgl64.Vec3) {
	var normal mgl64.Vec3
	for i := 2; i < len(points); i++ {
		normal = normal.Add(points[i-1].Sub(points[0]).Cross(points[i].Sub(points[0])))
	}
	facing := 0
	for axis := range normal {
		if math.Abs(normal[axis]) > math.Abs(normal[facing]) {
			facing = axis
		}
	}
	u, v := (facing+1)%3, (facing+2)%3
	if normal[facing] < 0 {
		u, v = v, u
	}
	n := len(points)
	e.ring = e.ring[:0]
	for i, p := range points {
		e.ring = append(e.ring, ringCorner{at: mgl64.Vec2{p[u], p[v]}, prev: (i + n - 1) % n, next: (i + 1) % n})
	}
}

// turn is positive if the way from a through b to c turns left, and zero if they are in line. Decimal coordinates that
// are in line are not quite so in binary, so it allows for their rounding.
func turn(a, b, c mgl64.Vec2) float64 {
	ab, ac := b.Sub(a), c.Sub(a)
	area := float64(ab[0]*ac[1]) - float64(ab[1]*ac[0])
	norm := func(p mgl64.Vec2) float64 { return math.Abs(p[0]) + math.Abs(p[1]) }
	length := norm(ab) + norm(ac)
	if math.Abs(area) <= 1e-15*length*(norm(a)+length) {
		return 0
	}
	return area
}

// isSliver reports whether a corner repeats its neighbour, or the outline doubles back at it. Cutting it off removes
// no area.
func (e *earClipper) isSliver(tip int) bool {
	a, b, c := e.ring[e.ring[tip].prev].at, e.ring[tip].at, e.ring[e.ring[tip].next].at
	return turn(a, b, c) == 0 && a.Sub(b).Dot(c.Sub(b)) >= 0
}

func (e *earClipper) isEar(tip int) bool {
	prev, next := e.ring[tip].prev, e.ring[tip].next
	a, b, c := e.ring[prev].at, e.ring[tip].at, e.ring[next].at
	if turn(a, b, c) <= 0 {
		return e.isSliver(tip)
	}
	for i := e.ring[next].next; i != prev; i = e.ring[i].next {
		p := e.ring[i].at
		isOwn := p == a || p == b || p == c // the other end of a bridge
		if !isOwn && turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 {
			return false
		}
	}
	return true
}

// findEar returns the first ear from a corner on. Slivers go before all others, as the corners beside one can look
// convex when they are not.
func (e *earClipper) findEar(from int) (ear int, ok bool) {
	for i := from; ; i = e.ring[i].next {
		switch {
		case !e.ring[i].isEar:
		case e.isSliver(i):
			return i, true
		case !ok:
			ear, ok = i, true
		}
		if e.ring[i].next == from {
			return ear, ok
		}
	}
}

// clip cuts off an ear, and returns the corner after it. That changes whether only its two neighbours are ears.
func (e *earClipper) clip(tip int) int {
	prev, next := e.ring[tip].prev, e.ring[tip].next
	e.triangles = append(e.triangles, prev, tip, next)
	e.ring[prev].next = next
	e.ring[next].prev = prev
	e.ring[prev].isEar = e.isEar(prev)
	e.ring[next].isEar = e.isEar(next)
	return next
}
