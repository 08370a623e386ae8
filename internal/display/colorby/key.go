package colorby

import (
	"image/color"
	"strconv"
	"unicode/utf8"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/rhi/paint"
	"github.com/skein/skein/vec"
)

// The layout is in ems, the size of the text, which follows that of the picture.
const (
	padding    = 0.6 // around the panel, and inside it
	rowHeight  = 1.4
	swatchSide = 1.0 // and the width of the bar
	labelStart = 1.6 // from the left of a swatch or the bar
	tickLength = 0.35
	tallestBar = 15

	smallestEm = 9 // in units of the canvas; smaller text cannot be read
)

var (
	panelColor = color.NRGBA{R: 34, G: 36, B: 42, A: 240}
	textColor  = gfx.Tint(0xe9edf2)
)

// A key explains the colours, with a bar for a number and otherwise a legend. It is a panel at the top right, where
// the viewer draws nothing. It lies over the picture rather than beside it, as a game works out what the pointer is
// on from the picture's size.
type key struct {
	ticks ticks
	text  []byte // the label being built

	// These are for the frame under way.
	canvas *gfx.Canvas
	em     float32
	room   vec.Vec2 // for the panel's contents, below the title
}

func (k *key) draw(canvas *gfx.Canvas, f *field, s *scale) {
	size := canvas.Size()
	k.canvas = canvas
	k.em = max(smallestEm, vec.Floor(min(size.X/60, size.Y/45)))
	k.room = vec.Vec2{X: size.X/2 - 3*padding*k.em, Y: size.Y - (4*padding+rowHeight)*k.em}
	if k.room.X < 3*k.em || k.room.Y < 2*rowHeight*k.em {
		return // it would hide the picture, and still be too small to read
	}
	switch {
	case f.categories != nil:
		k.drawLegend(f)
	case s.isEmpty():
		k.drawNote(f.name, "no values")
	default:
		k.drawBar(f, s)
	}
}

// drawNote draws a panel with one line of text.
func (k *key) drawNote(title, note string) {
	k.setName(note, k.room.X)
	corner := k.drawPanel(title, vec.Vec2{X: k.textWidth(), Y: rowHeight * k.em})
	k.setName(note, k.room.X)
	k.drawText(corner.Add(vec.Vec2{Y: rowHeight * k.em / 2}))
}

// drawPanel draws the panel and its title for contents of a size, and returns where their top left corner goes.
func (k *key) drawPanel(title string, contents vec.Vec2) vec.Vec2 {
	pad := padding * k.em
	k.setName(title, k.room.X)
	size := vec.Vec2{X: max(contents.X, k.textWidth()) + 2*pad, Y: contents.Y + rowHeight*k.em + 2*pad}
	corner := vec.Vec2{X: k.canvas.Size().X - pad - size.X, Y: pad}
	k.canvas.Rect(corner, size, panelColor)
	k.drawText(corner.Add(vec.Vec2{X: pad, Y: pad + k.em/2}))
	return corner.Add(vec.Vec2{X: pad, Y: pad + rowHeight*k.em})
}

func (k *key) drawBar(f *field, s *scale) {
	overhang := k.em / 2 // of a label at either end
	height := vec.Floor(min(tallestBar*k.em, k.room.Y-2*overhang, k.canvas.Size().Y/2))
	k.ticks.choose(s, max(1, int(height/(2.5*k.em))), f.isWhole())
	var widest float32
	for _, value := range k.ticks.values {
		k.text = k.ticks.appendLabel(k.text[:0], value)
		widest = max(widest, k.textWidth())
	}
	corner := k.drawPanel(f.name, vec.Vec2{X: labelStart*k.em + widest, Y: height + 2*overhang})
	top := vec.Floor(corner.Y + overhang)

	for row := range int(height) {
		fill := mapColor(1 - float64(row)/float64(height-1))
		k.canvas.Rect(vec.Vec2{X: corner.X, Y: top + float32(row)}, vec.Vec2{X: swatchSide * k.em, Y: 1}, fill)
	}
	for _, value := range k.ticks.values {
		y := top + (height-1)*float32(1-s.fraction(value))
		mark := vec.Vec2{X: tickLength * k.em, Y: max(1, vec.Floor(k.em/16))}
		k.canvas.Rect(vec.Vec2{X: corner.X + swatchSide*k.em, Y: y}, mark, textColor)
		k.text = k.ticks.appendLabel(k.text[:0], value)
		k.drawText(vec.Vec2{X: corner.X + labelStart*k.em, Y: y})
	}
}

func (k *key) drawLegend(f *field) {
	rows := min(len(f.categories), int(k.room.Y/(rowHeight*k.em)))
	shown := rows
	if rows < len(f.categories) {
		shown-- // the last row counts the rest
	}
	setLabel := func(row int) {
		if row < shown {
			k.setName(f.categories[row], k.room.X-labelStart*k.em)
			return
		}
		k.text = append(k.text[:0], '+')
		k.text = strconv.AppendInt(k.text, int64(len(f.categories)-shown), 10)
		k.text = append(k.text, " more"...)
	}
	var widest float32
	for row := range rows {
		setLabel(row)
		widest = max(widest, k.textWidth())
	}
	corner := k.drawPanel(f.name, vec.Vec2{X: labelStart*k.em + widest, Y: float32(rows) * rowHeight * k.em})

	for row := range rows {
		middle := corner.Y + (float32(row)+0.5)*rowHeight*k.em
		if row < shown {
			side := swatchSide * k.em
			k.canvas.Rect(vec.Vec2{X: corner.X, Y: middle - side/2}, vec.Vec2{X: side, Y: side}, categoryColor(row))
		}
		setLabel(row)
		k.drawText(vec.Vec2{X: corner.X + labelStart*k.em, Y: middle})
	}
}

// setName makes a name the label. If that is too wide it loses its start, since the end of a path says the most.
func (k *key) setName(name string, width float32) {
	name = printable(name)
	k.text = append(k.text[:0], name...)
	for name != "" && k.textWidth() > width {
		_, size := utf8.DecodeRuneInString(name)
		name = name[size:]
		k.text = append(k.text[:0], "…"...)
		k.text = append(k.text, name...)
	}
}

func (k *key) textWidth() float32 { return paint.Of(k.canvas).TextWidth(k.text, k.em) }

// drawText draws the label with the middle of its left edge at a place.
func (k *key) drawText(at vec.Vec2) {
	k.canvas.TextBytes(at, k.text, gfx.TextStyle{Size: k.em, Color: textColor, Align: vec.Vec2{Y: 0.5}})
}
