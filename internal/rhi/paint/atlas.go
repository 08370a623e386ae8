package paint

import (
	"image"
	"image/color"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/skein/skein/vec"
)

const (
	atlasSide = 1024 // in pixels
	solidSide = 4    // of the opaque square in the atlas's top left corner, which fills rectangles
)

// solid is the texture coordinate of the middle of that square.
var solid = vec.Vec2{X: solidSide / 2.0 / atlasSide, Y: solidSide / 2.0 / atlasSide}

var typeface = sync.OnceValue(func() *opentype.Font {
	f, _ := opentype.Parse(goregular.TTF) // it is part of the program
	return f
})

// An atlas holds each glyph at each size that has been drawn. It is packed in rows, from the top left.
type atlas struct {
	image   *image.NRGBA      // white, with the glyphs in its alpha; nil until it is needed
	version int               // grows whenever the image changes
	faces   map[int]font.Face // by size in pixels
	glyphs  map[glyphKey]glyph
	next    image.Point // where the next glyph goes, if it fits the row
	bottom  int         // of the row being filled
	full    bool        // a glyph has not fitted
}

type glyphKey struct {
	char rune
	size int32 // in pixels
}

type glyph struct {
	at      image.Rectangle // in the atlas; empty if it has no ink or did not fit
	offset  image.Point     // of its top left corner from the pen
	advance float32         // of the pen, in pixels
}

// init makes the image, unless there is one.
func (a *atlas) init() {
	if a.image != nil {
		return
	}
	const margin = 2 // keeps filtering from blending the opaque square into a glyph
	*a = atlas{
		image:   image.NewNRGBA(image.Rect(0, 0, atlasSide, atlasSide)),
		version: a.version + 1,
		faces:   map[int]font.Face{},
		glyphs:  map[glyphKey]glyph{},
		next:    image.Pt(solidSide+margin, 0),
		bottom:  solidSide + margin,
	}
	for y := range atlasSide {
		for x := range atlasSide {
			c := color.NRGBA{R: 255, G: 255, B: 255}
			if x < solidSide && y < solidSide {
				c.A = 255
			}
			a.image.SetNRGBA(x, y, c)
		}
	}
}

// discardIfFull starts again if a glyph has not fitted. It must come between frames, as triangles refer to the image.
func (a *atlas) discardIfFull() {
	if a.full {
		a.image = nil
		a.full = false
	}
}

// glyph returns a character at a size in pixels, and rasterises it if it is new.
func (a *atlas) glyph(char rune, size int) glyph {
	key := glyphKey{char: char, size: int32(size)}
	g, ok := a.glyphs[key]
	if !ok {
		g = a.add(a.face(size), char)
		a.glyphs[key] = g
	}
	return g
}

// face returns the font at a size. A new size gets all its digits at once, so that a changing number costs nothing
// later.
func (a *atlas) face(size int) font.Face {
	if a.faces[size] == nil {
		options := &opentype.FaceOptions{Size: float64(size), DPI: 72}
		a.faces[size], _ = opentype.NewFace(typeface(), options) // it never fails
		for _, digit := range "0123456789" {
			a.glyph(digit, size)
		}
	}
	return a.faces[size]
}

func (a *atlas) add(face font.Face, char rune) glyph {
	bounds, mask, from, advance, _ := face.Glyph(fixed.Point26_6{}, char)
	if a.next.X+bounds.Dx() >= atlasSide {
		a.next = image.Pt(0, a.bottom+1)
	}
	g := glyph{offset: bounds.Min, advance: float32(advance) / 64}
	if a.next.Y+bounds.Dy() >= atlasSide {
		a.full = true
		return g
	}
	g.at = image.Rectangle{Max: bounds.Size()}.Add(a.next)
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			_, _, _, coverage := mask.At(from.X+x, from.Y+y).RGBA()
			a.image.Pix[a.image.PixOffset(a.next.X+x, a.next.Y+y)+3] = uint8(coverage >> 8)
		}
	}
	a.next.X = g.at.Max.X + 1
	a.bottom = max(a.bottom, g.at.Max.Y)
	a.version++
	return g
}
