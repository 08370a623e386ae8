package soft

import (
	"image"
	"math"
)

// Corners snap to this many places in a pixel, so coverage is exact and leaves no seams.
const subpixels = 256

type fixedPoint struct{ x, y int64 }

func snap(x, y float32) fixedPoint {
	return fixedPoint{int64(math.Floor(float64(x)*subpixels + 0.5)), int64(math.Floor(float64(y)*subpixels + 0.5))}
}

// area returns twice that of a triangle, which is positive if it goes anticlockwise.
func area(a, b, c fixedPoint) int64 { return (b.x-a.x)*(c.y-a.y) - (b.y-a.y)*(c.x-a.x) }

// pixels returns those that a triangle may cover.
func pixels(a, b, c fixedPoint) image.Rectangle {
	return image.Rectangle{
		Min: image.Pt(int(min(a.x, b.x, c.x)>>8), int(min(a.y, b.y, c.y)>>8)),
		Max: image.Pt(int(max(a.x, b.x, c.x)>>8)+1, int(max(a.y, b.y, c.y)>>8)+1),
	}
}

// An edge is a function of a place that is not negative inside an anticlockwise triangle.
// Over twice the area, it is the weight of the opposite corner.
type edge struct{ perX, perY, base int64 }

func newEdge(from, to fixedPoint) edge {
	e := edge{perX: from.y - to.y, perY: to.x - from.x}
	e.base = -e.perX*from.x - e.perY*from.y
	if e.perX < 0 || e.perX == 0 && e.perY < 0 { // what lies on a shared edge belongs to one side
		e.base--
	}
	return e
}

// at returns the value at the middle of a pixel.
func (e *edge) at(x, y int) int64 {
	return e.base + e.perX*(int64(x)*subpixels+subpixels/2) + e.perY*(int64(y)*subpixels+subpixels/2)
}
