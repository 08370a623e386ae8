package paint

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"sync"
	"unicode/utf8"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/skein/skein/vec"
)

const (
	atlasSide   = 1024
	maxTextSize = 256
	lineSpacing = 1.25
)

// solid is a place in the atlas that is opaque.
var solid = vec.Vec2{X: 2.0 / atlasSide, Y: 2.0 / atlasSide}

var typeface = sync.OnceValue(func() *opentype.Font {
	f, _ := opentype.Parse(goregular.TTF) // it is part of the program
	return f
})

// An atlas holds each glyph at each size that has been drawn, in rows.
type atlas struct {
	image   *image.NRGBA
	version int
	faces   map[int]font.Face
	glyphs  map[glyphKey]glyph
	next    image.Point
	bottom  int // of the row being filled
	full    bool
}

type glyphKey struct {
	char rune
	size int32
}

type glyph struct {
	at      image.Rectangle
	offset  image.Point // from the pen
	advance float32
}

func (a *atlas) init() {
	if a.image != nil {
		return
	}
	*a = atlas{
		image: image.NewNRGBA(image.Rect(0, 0, atlasSide, atlasSide)), version: a.version + 1,
		faces: map[int]font.Face{}, glyphs: map[glyphKey]glyph{}, next: image.Pt(6, 0), bottom: 6,
	}
	for i := range atlasSide * atlasSide {
		c := color.NRGBA{R: 255, G: 255, B: 255}
		if i%atlasSide < 4 && i/atlasSide < 4 {
			c.A = 255
		}
		a.image.SetNRGBA(i%atlasSide, i/atlasSide, c)
	}
}

// makeRoom starts again if a glyph has not fitted. It must come between frames.
func (a *atlas) makeRoom() {
	if a.full {
		a.image, a.full = nil, false
	}
}

func (a *atlas) glyph(char rune, size int) glyph {
	g, ok := a.glyphs[glyphKey{char, int32(size)}]
	if !ok {
		if a.faces[size] == nil {
			a.faces[size], _ = opentype.NewFace(typeface(), &opentype.FaceOptions{Size: float64(size), DPI: 72}) // it never fails
			for _, digit := range "0123456789" {                                                                 // so that a changing number costs nothing later
				a.glyph(digit, size)
			}
		}
		g = a.add(a.faces[size], char)
		a.glyphs[glyphKey{char, int32(size)}] = g
	}
	return g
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
	a.next.X, a.bottom = g.at.Max.X+1, max(a.bottom, g.at.Max.Y)
	a.version++
	return g
}

// Text draws text with the given part of it at a place.
func (l *List) Text(at vec.Vec2, text string, size float32, align vec.Vec2, c color.NRGBA) {
	l.text = append(l.text[:0], text...)
	l.TextBytes(at, l.text, size, align, c)
}

// TextBytes is like Text.
func (l *List) TextBytes(at vec.Vec2, text []byte, size float32, align vec.Vec2, c color.NRGBA) {
	l.atlas.init()
	pixels := int(min(max(vec.ToInt32(cmp.Or(size, 14)*l.scale+0.5), 1), maxTextSize))
	height := lineSpacing * float32(pixels)
	top := at.Y*l.scale - align.Y*height*float32(1+bytes.Count(text, []byte{'\n'}))
	for more := true; more; top += height {
		var line []byte
		line, text, more = bytes.Cut(text, []byte{'\n'})
		pen := vec.Vec2{X: at.X * l.scale, Y: top + 0.96*float32(pixels)}
		if align.X != 0 {
			pen.X -= align.X * l.setLine(line, vec.Vec2{}, pixels, color.NRGBA{})
		}
		l.setLine(line, pen, pixels, c)
	}
}

// setLine returns where the pen ends. In a clear colour it only measures.
func (l *List) setLine(line []byte, pen vec.Vec2, pixels int, c color.NRGBA) float32 {
	place := func(p image.Point) vec.Vec2 { return vec.Vec2{X: float32(p.X), Y: float32(p.Y)} }
	for len(line) > 0 {
		char, n := utf8.DecodeRune(line)
		g := l.atlas.glyph(max(char, ' '), pixels)
		if c.A > 0 && !g.at.Empty() {
			lo := vec.Vec2{X: vec.Floor(pen.X + 0.5), Y: vec.Floor(pen.Y + 0.5)}.Add(place(g.offset))
			l.quad(lo, lo.Add(place(g.at.Size())), place(g.at.Min).Scale(1.0/atlasSide), place(g.at.Max).Scale(1.0/atlasSide), Glyphs, c)
		}
		line, pen.X = line[n:], pen.X+g.advance
	}
	return pen.X
}
