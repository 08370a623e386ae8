// Package paint turns rectangles, sprites and text into textured triangles.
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
	Texture      asset.UUID // or Glyphs
	Clip         image.Rectangle
	First, Count int // of the indices
}

// Glyphs stands for the list's own atlas.
var Glyphs = asset.UUID{15: 1}

// List is the triangles of one frame. It has no exported fields, so that package gfx can
// offer it under other methods.
type List struct {
	bounds   image.Rectangle
	scale    float32
	vertices []Vertex
	indices  []uint32
	parts    []Part
	atlas    atlas
	text     []byte
}

// Reset empties the list, for a picture with scale pixels to a unit.
func (l *List) Reset(size image.Point, scale float32) {
	l.bounds, l.scale = image.Rectangle{Max: size}, scale
	l.vertices, l.indices, l.parts = l.vertices[:0], l.indices[:0], l.parts[:0]
	l.atlas.makeRoom()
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

func (l *List) quad(lo, hi, uvLo, uvHi vec.Vec2, texture asset.UUID, c color.NRGBA) {
	corner := vec.Vec2{X: float32(l.bounds.Min.X), Y: float32(l.bounds.Min.Y)}
	lo, hi = lo.Add(corner), hi.Add(corner)
	base := l.AddVertices(Vertex{lo, uvLo, c}, Vertex{vec.Vec2{X: hi.X, Y: lo.Y}, vec.Vec2{X: uvHi.X, Y: uvLo.Y}, c},
		Vertex{hi, uvHi, c}, Vertex{vec.Vec2{X: lo.X, Y: hi.Y}, vec.Vec2{X: uvLo.X, Y: uvHi.Y}, c})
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
