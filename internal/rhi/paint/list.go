// Package paint turns rectangles, sprites and text into textured triangles.
//
// A [List] has one buffer of vertices and one of indices. Consecutive triangles with the same texture and clipping
// rectangle form a [Part], which is one draw call:
//
//	vertices  [ panel ][ glyph ][ glyph ][ sprite ]
//	indices   [ 6     ][ 6     ][ 6     ][ 6      ]
//	parts     [ the glyph atlas         ][ texture]
//
// Callers measure in units, and vertices are in pixels. A unit is a pixel on a screen of ordinary density.
package paint

import (
	"image"
	"image/color"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/vec"
)

// Vertex is a corner of a triangle.
type Vertex struct {
	Position vec.Vec2 // in pixels, from the top left
	UV       vec.Vec2
	Color    color.NRGBA
}

// Part is triangles that share a texture and a clipping rectangle.
type Part struct {
	Texture      asset.UUID      // or Glyphs
	Clip         image.Rectangle // in pixels
	First, Count int             // of the indices
}

// Glyphs stands for the list's own atlas.
var Glyphs = asset.UUID{15: 1}

// List is the triangles of one frame, in the order in which they are drawn.
type List struct {
	bounds   image.Rectangle // the part of the picture that is drawn in, in pixels
	scale    float32         // pixels to a unit
	vertices []Vertex
	indices  []uint32 // three for each triangle
	parts    []Part
	atlas    atlas  // outlives the frame
	text     []byte // scratch space, so that drawing a string allocates nothing
}

// Reset empties the list, for a picture with scale pixels to a unit.
func (l *List) Reset(size image.Point, scale float32) {
	l.bounds = image.Rectangle{Max: size}
	l.scale = scale
	l.vertices = l.vertices[:0]
	l.indices = l.indices[:0]
	l.parts = l.parts[:0]
	l.atlas.discardIfFull()
}

// Confine makes a part of the picture stand for the whole, until the next Reset.
func (l *List) Confine(area image.Rectangle) { l.bounds = area }

// Size returns the size of the picture in units.
func (l *List) Size() vec.Vec2 {
	return vec.Vec2{X: float32(l.bounds.Dx()) / l.scale, Y: float32(l.bounds.Dy()) / l.scale}
}

// Contents returns what has been drawn.
func (l *List) Contents() ([]Vertex, []uint32, []Part) { return l.vertices, l.indices, l.parts }

// Atlas returns the image of the glyphs, and a number that changes when that does.
func (l *List) Atlas() (*image.NRGBA, int) { return l.atlas.image, l.atlas.version }

// AddVertices adds vertices for AddTriangles, and returns the index of the first.
func (l *List) AddVertices(vertices ...Vertex) uint32 {
	l.vertices = append(l.vertices, vertices...)
	return uint32(len(l.vertices) - len(vertices))
}

// AddTriangles adds triangles whose indices count from base.
func (l *List) AddTriangles(texture asset.UUID, clip image.Rectangle, base uint32, indices []uint16) {
	if n := len(l.parts); n == 0 || l.parts[n-1].Texture != texture || l.parts[n-1].Clip != clip {
		l.parts = append(l.parts, Part{Texture: texture, Clip: clip, First: len(l.indices)})
	}
	for _, i := range indices {
		l.indices = append(l.indices, base+uint32(i))
	}
	l.parts[len(l.parts)-1].Count += len(indices)
}

// quad adds a rectangle whose corners are in pixels from the top left of the bounds.
func (l *List) quad(lo, hi, uvLo, uvHi vec.Vec2, texture asset.UUID, c color.NRGBA) {
	corner := vec.Vec2{X: float32(l.bounds.Min.X), Y: float32(l.bounds.Min.Y)}
	lo, hi = lo.Add(corner), hi.Add(corner)
	base := l.AddVertices(
		Vertex{Position: lo, UV: uvLo, Color: c},
		Vertex{Position: vec.Vec2{X: hi.X, Y: lo.Y}, UV: vec.Vec2{X: uvHi.X, Y: uvLo.Y}, Color: c},
		Vertex{Position: hi, UV: uvHi, Color: c},
		Vertex{Position: vec.Vec2{X: lo.X, Y: hi.Y}, UV: vec.Vec2{X: uvLo.X, Y: uvHi.Y}, Color: c},
	)
	l.AddTriangles(texture, l.bounds, base, []uint16{0, 1, 2, 0, 2, 3})
}

// pixel returns the corner of a pixel that is nearest to a place in units.
func (l *List) pixel(p vec.Vec2) vec.Vec2 {
	return vec.Vec2{X: vec.Floor(p.X*l.scale + 0.5), Y: vec.Floor(p.Y*l.scale + 0.5)}
}

// Rect fills a rectangle. It uses the atlas, so that it shares a draw call with text.
func (l *List) Rect(corner, size vec.Vec2, c color.NRGBA) {
	l.atlas.init()
	l.quad(l.pixel(corner), l.pixel(corner.Add(size)), solid, solid, Glyphs, c)
}

// Sprite stretches a texture over a rectangle.
func (l *List) Sprite(corner, size vec.Vec2, texture asset.UUID, c color.NRGBA) {
	l.quad(l.pixel(corner), l.pixel(corner.Add(size)), vec.Vec2{}, vec.Vec2{X: 1, Y: 1}, texture, c)
}
