package gfx

import (
	"image/color"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/internal/rhi/paint"
	"github.com/skein/skein/vec"
)

// Canvas is the flat layer of a [DrawList]. Its units start at the top left, and are
// pixels on a screen of ordinary density. Later calls cover earlier ones.
type Canvas struct{ triangles }

// triangles is what a canvas has drawn, which the renderer reads. The alias keeps the embedded field unexported.
type triangles = paint.Holder

func (c *Canvas) list() *paint.List { return paint.In(&c.triangles) }

// Size returns the width and the height.
func (c *Canvas) Size() vec.Vec2 { return c.list().Size() }

// Rect fills a rectangle.
func (c *Canvas) Rect(corner, size vec.Vec2, fill color.NRGBA) { c.list().Rect(corner, size, fill) }

// Sprite stretches a texture over a rectangle.
func (c *Canvas) Sprite(corner, size vec.Vec2, texture asset.Ref[Texture], tint color.NRGBA) {
	c.list().Sprite(corner, size, texture.ID(), tint)
}

// TextStyle says how text is set.
type TextStyle struct {
	Size  float32 // of the type, up to 256 pixels; the default is 14. Lines are 1.25 times as high
	Color color.NRGBA
	Align vec.Vec2 // the part of the text that is put in place: 0, 0 is its top left and 1, 1 its bottom right
}

// Text draws UTF-8 text, which may have several lines, in the font Go Regular. That has
// Latin, Greek and Cyrillic letters; others show as boxes.
func (c *Canvas) Text(at vec.Vec2, text string, style TextStyle) {
	c.list().Text(at, text, style.Size, style.Align, style.Color)
}

// TextBytes is [Canvas.Text] for text that is built in a reused buffer.
func (c *Canvas) TextBytes(at vec.Vec2, text []byte, style TextStyle) {
	c.list().TextBytes(at, text, style.Size, style.Align, style.Color)
}
