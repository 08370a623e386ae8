package paint

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"unicode/utf8"

	"github.com/skein/skein/vec"
)

const (
	defaultTextSize = 14  // in units
	maxTextSize     = 256 // in pixels

	// These are multiples of the size of the text.
	lineSpacing = 1.25
	baseline    = 0.96 // below the top of its line
)

// Text draws text of a size in units. Align is the point of the text that goes at the given place: 0, 0 is its top
// left and 1, 1 its bottom right.
func (l *List) Text(at vec.Vec2, text string, size float32, align vec.Vec2, c color.NRGBA) {
	l.text = append(l.text[:0], text...)
	l.TextBytes(at, l.text, size, align, c)
}

// TextBytes is like [List.Text].
func (l *List) TextBytes(at vec.Vec2, text []byte, size float32, align vec.Vec2, c color.NRGBA) {
	l.atlas.init()
	pixels := l.textPixels(size)
	height := lineSpacing * float32(pixels)
	top := at.Y*l.scale - align.Y*height*float32(1+bytes.Count(text, []byte{'\n'}))
	for more := true; more; top += height {
		var line []byte
		line, text, more = bytes.Cut(text, []byte{'\n'})
		pen := vec.Vec2{X: at.X * l.scale, Y: top + baseline*float32(pixels)}
		if align.X != 0 {
			width := l.drawLine(line, vec.Vec2{}, pixels, color.NRGBA{})
			pen.X -= align.X * width
		}
		l.drawLine(line, pen, pixels, c)
	}
}

// TextWidth returns how many units wide one line of text is.
func (l *List) TextWidth(line []byte, size float32) float32 {
	l.atlas.init()
	return l.drawLine(line, vec.Vec2{}, l.textPixels(size), color.NRGBA{}) / l.scale
}

// textPixels returns a size of text in whole pixels.
func (l *List) textPixels(size float32) int {
	return int(min(max(vec.ToInt32(cmp.Or(size, defaultTextSize)*l.scale+0.5), 1), maxTextSize))
}

// drawLine draws one line of text, and returns the x at which the pen ends. In a transparent colour it only measures.
func (l *List) drawLine(line []byte, pen vec.Vec2, pixels int, c color.NRGBA) float32 {
	for len(line) > 0 {
		char, n := utf8.DecodeRune(line)
		line = line[n:]
		g := l.atlas.glyph(max(char, ' '), pixels) // control characters are spaces
		if c.A > 0 && !g.at.Empty() {
			lo := vec.Vec2{X: vec.Floor(pen.X + 0.5), Y: vec.Floor(pen.Y + 0.5)}.Add(toVec2(g.offset))
			hi := lo.Add(toVec2(g.at.Size()))
			l.quad(lo, hi, toVec2(g.at.Min).Scale(1.0/atlasSide), toVec2(g.at.Max).Scale(1.0/atlasSide), Glyphs, c)
		}
		pen.X += g.advance
	}
	return pen.X
}

func toVec2(p image.Point) vec.Vec2 { return vec.Vec2{X: float32(p.X), Y: float32(p.Y)} }
