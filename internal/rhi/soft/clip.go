package soft

import (
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/vec"
)

// Primitives are cut this many half screens from the middle, which keeps fixed point in range.
const guardBand = 8

// A cut is a corner of a clipped primitive.
type cut struct {
	clipPoint
	weights vec.Vec3 // of the primitive's own vertices
}

const planes = 5

// inside returns a distance that is negative outside a plane. The first is the near one.
func (c *clipPoint) inside(plane int) float32 {
	switch plane {
	case 0:
		return c.w + c.z
	case 1:
		return guardBand*c.w + c.x
	case 2:
		return guardBand*c.w - c.x
	case 3:
		return guardBand*c.w + c.y
	}
	return guardBand*c.w - c.y
}

func (c *clipPoint) safe() bool {
	return c.z >= -c.w && vec.Abs(c.x) < guardBand*c.w && vec.Abs(c.y) < guardBand*c.w
}

// towards returns the point between c and d at which a distance that goes from a to b is 0.
func (c *cut) towards(d *cut, a, b float32) cut {
	t := a / (a - b)
	return cut{clipPoint{c.x + (d.x-c.x)*t, c.y + (d.y-c.y)*t, c.z + (d.z-c.z)*t, c.w + (d.w-c.w)*t}, c.weights.Lerp(d.weights, t)}
}

type polygon struct {
	cuts [3 + planes]cut
	n    int
}

// clip is Sutherland and Hodgman's. Each edge is cut from its inner end, so that two
// triangles that share it agree on the point. A NaN is outside.
func (p *polygon) clip() {
	for plane := range planes {
		var kept polygon
		for i := 0; i < p.n && kept.n < len(kept.cuts); i++ {
			from, to := &p.cuts[i], &p.cuts[(i+1)%p.n]
			a, b := from.inside(plane), to.inside(plane)
			if a >= 0 {
				kept.cuts[kept.n], kept.n = *from, kept.n+1
			}
			switch {
			case kept.n == len(kept.cuts) || p.n == 2 && i == 1: // a line has one edge
			case a >= 0 && b < 0:
				kept.cuts[kept.n], kept.n = from.towards(to, a, b), kept.n+1
			case a < 0 && b >= 0:
				kept.cuts[kept.n], kept.n = to.towards(from, b, a), kept.n+1
			}
		}
		*p = kept
	}
}

// A corner is a cut on the screen.
type corner struct {
	x, y    float32 // in pixels
	depth   float32
	weights vec.Vec3 // over w, which makes them linear on the screen
}

func (t *tile) project(c *cut) corner {
	over := 1 / c.w
	return corner{(c.x*over + 1) * float32(t.size.X) / 2, (c.y*over + 1) * float32(t.size.Y) / 2, c.z*over/2 + 0.5, c.weights.Scale(over)}
}

func (c corner) moved(by vec.Vec2) *corner {
	c.x, c.y = c.x+by.X, c.y+by.Y
	return &c
}

// draw draws primitives of the tile's object.
func (t *tile) draw(indices []uint32) {
	var p polygon
	for n := t.call.Topology.Corners(); len(indices) > 0; indices = indices[n:] {
		safe := true
		for i, index := range indices[:n] {
			p.cuts[i] = cut{t.clip(index), [3]vec.Vec3{{X: 1}, {Y: 1}, {Z: 1}}[i]}
			safe = safe && p.cuts[i].safe()
		}
		if p.n = n; !safe {
			p.clip()
		}
		if p.n >= n {
			t.primitive, t.ready = [3]uint32{indices[0], indices[min(1, n-1)], indices[n-1]}, false
			t.drawPolygon(&p)
		}
	}
}

func (t *tile) drawPolygon(p *polygon) {
	a := t.project(&p.cuts[0])
	switch t.call.Topology {
	case gfx.Triangles:
		for i := 2; i < p.n; i++ {
			b, c := t.project(&p.cuts[i-1]), t.project(&p.cuts[i])
			t.fill(&a, &b, &c)
		}
	case gfx.Lines:
		b := t.project(&p.cuts[1])
		t.fillBand(a, b, vec.Vec2{X: a.y - b.y, Y: b.x - a.x}.Normalize().Scale(0.5))
	case gfx.Points:
		const half = rhi.PointSize / 2.0
		t.fillBand(*a.moved(vec.Vec2{X: -half}), *a.moved(vec.Vec2{X: half}), vec.Vec2{Y: half})
	}
}

func (t *tile) fillBand(a, b corner, left vec.Vec2) {
	right := left.Scale(-1)
	t.fill(a.moved(right), b.moved(right), b.moved(left))
	t.fill(a.moved(right), b.moved(left), a.moved(left))
}
