package gfx

import (
	"image"
	"image/color"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// DrawList is all that one frame shows. Reusing one allocates nothing.
type DrawList struct {
	Size        image.Point     // of the picture, in pixels
	Viewport    image.Rectangle // the part of it that shows the world
	View        View
	Environment Environment
	Time        float32 // in seconds, for shaders
	Lights      []PlacedLight
	Runs        []Run
	Lines       []Line
	Canvas      Canvas // drawn over all else

	// Guides asks for what helps in debugging, such as the cells of a grid.
	Guides bool

	// Live says that the list goes to a window, so that someone is there to hear sounds.
	Live bool

	// Identify is set by whoever will draw the list, to ask those who fill it for [Run.Entities]. Colouring by a field
	// needs that.
	Identify bool
}

// Reset empties the list, for a picture of a size with scale pixels to a unit of the canvas.
func (l *DrawList) Reset(size image.Point, scale float32) {
	l.Size, l.Viewport = size, image.Rectangle{Max: size}
	l.Lights, l.Runs, l.Lines = l.Lights[:0], l.Runs[:0], l.Lines[:0]
	l.Canvas.list().Reset(size, scale)
}

// Aspect returns the width of the viewport over its height.
func (l *DrawList) Aspect() float32 {
	return float32(max(1, l.Viewport.Dx())) / float32(max(1, l.Viewport.Dy()))
}

// Run is any number of objects that look alike. The renderer joins runs that differ only
// in their objects. Its slices must stay as they are until the list has been drawn.
type Run struct {
	Mesh      asset.Ref[Mesh]
	Material  asset.Ref[Material]
	Mirrored  bool // the instances' matrices have negative determinants
	Instances []Instance
	Points    []Point
	Facing    Facing // if set, it overrides that of the mesh

	// Poses is for a mesh with a [Skeleton], and has one for each object: the instances first, and then the points.
	// Without it they are at rest.
	Poses []Pose

	// Entities says whose each object is: the instances first, and then the points. It is needed only if
	// [DrawList.Identify] is set. A run without it keeps its look when others are coloured by a field.
	Entities []soa.Entity
}

// Instance is an object with a whole pose.
type Instance struct {
	Matrix vec.Affine
	Tint   color.NRGBA // multiplies the material's colour and emission
}

// Point is an object that takes less room and less work than an [Instance].
type Point struct {
	Position vec.Vec3
	Scale    float32
	Heading  vec.Vec3 // where its front points, upright in the environment; zero leaves it unturned
	Tint     color.NRGBA
}

// Line is a line in the world, a pixel wide, and neither lit nor fogged.
type Line struct {
	From, To vec.Vec3
	Color    color.NRGBA
}

// Line adds a line.
func (l *DrawList) Line(from, to vec.Vec3, c color.NRGBA) {
	l.Lines = append(l.Lines, Line{from, to, c})
}

// Box adds the twelve edges between eight corners. Bits 0, 1 and 2 of a corner's number
// say on which side of each axis it lies.
func (l *DrawList) Box(corners [8]vec.Vec3, c color.NRGBA) {
	for i, from := range corners {
		for axis := 1; axis < 8; axis *= 2 {
			if i&axis == 0 {
				l.Line(from, corners[i|axis], c)
			}
		}
	}
}
