package ui

import (
	"cmp"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

type drawing struct {
	*UI
	query  *soa.Query
	page   soa.Singleton[uint32]
	box    soa.Column[Box, []Box]
	text   soa.Column[Text, []Text]
	number soa.Column[int64, []int64]
	bar    soa.Column[Bar, []Bar]
	button soa.Column[Button, []Button]

	shown  []placed
	buffer []byte
}

// placed is a box whose Offset and Size are those on the canvas.
type placed struct {
	Box
	row soa.Row
}

func (u *UI) addDrawing(v *visibility.Visibility) {
	q := new(soa.Query).Without(v.Hidden)
	d := &drawing{
		UI: u, query: q, page: soa.ReadSingleton(q.Access(), u.Page), box: soa.Read(q, u.Box), text: soa.ReadOptional(q, u.Text),
		number: soa.ReadOptional(q, u.Number), bar: soa.ReadOptional(q, u.Bar), button: soa.ReadOptional(q, u.Button),
	}
	v.Draw("ui.draw", q.Access(), d.draw)
}

func (d *drawing) draw(ctx systems.Context, list *gfx.DrawList) {
	screen := list.Canvas.Size()
	scale := min(screen.X/1280, screen.Y/720)
	d.shown = d.shown[:0]
	for row := range d.query.Rows() {
		if b := d.box.Get(row); b.on(d.page.Get()) {
			b.Size = b.Size.Scale(scale)
			b.Offset = screen.Sub(b.Size).Mul(b.Anchor).Add(b.Offset.Scale(scale))
			d.shown = append(d.shown, placed{b, row})
		}
	}
	slices.SortFunc(d.shown, func(a, b placed) int {
		return cmp.Or(cmp.Compare(a.Layer, b.Layer), cmp.Compare(a.row.Entity().ID(), b.row.Entity().ID()))
	})
	under := d.under(ctx)
	for i := range d.shown {
		d.paint(&list.Canvas, &d.shown[i], scale, i == under)
	}
	if under >= 0 && ctx.Input().Pressed(systems.MouseLeft) {
		d.Click(d.shown[under].row.Entity())
	}
	ctx.Count(len(d.shown))
}

// under returns the topmost button that the pointer is on, or -1.
func (d *drawing) under(ctx systems.Context) int {
	for i := len(d.shown) - 1; i >= 0; i-- {
		if b := &d.shown[i]; d.button.Has(b.row) {
			if at := ctx.Input().Pointer().Sub(b.Offset); at.X >= 0 && at.Y >= 0 && at.X < b.Size.X && at.Y < b.Size.Y {
				return i
			}
		}
	}
	return -1
}

func (d *drawing) paint(canvas *gfx.Canvas, b *placed, scale float32, pointed bool) {
	disabled := d.button.Get(b.row).Disabled
	shade := func(c color.NRGBA) color.NRGBA {
		if disabled {
			c.A /= 3
		}
		return c
	}
	if b.Texture != (asset.Ref[gfx.Texture]{}) {
		canvas.Sprite(b.Offset, b.Size, b.Texture, shade(cmp.Or(b.Color, gfx.Tint(0xffffff))))
	} else if b.Color.A > 0 {
		canvas.Rect(b.Offset, b.Size, shade(b.Color))
	}
	if bar := d.bar.Get(b.row); bar.Share > 0 {
		canvas.Rect(b.Offset, vec.Vec2{X: b.Size.X * min(bar.Share, 1), Y: b.Size.Y}, shade(bar.Color))
	}
	if pointed && !disabled {
		canvas.Rect(b.Offset, b.Size, color.NRGBA{R: 255, G: 255, B: 255, A: 36})
	}
	t := d.text.Get(b.row)
	if before, after, found := strings.Cut(t.Text, "{}"); found && d.number.Has(b.row) {
		d.buffer = append(strconv.AppendInt(append(d.buffer[:0], before...), d.number.Get(b.row), 10), after...)
	} else {
		d.buffer = append(d.buffer[:0], t.Text...)
	}
	align := t.Shift.Add(vec.Vec2{X: 1, Y: 1}).Scale(0.5)
	canvas.TextBytes(b.Offset.Add(b.Size.Mul(align)), d.buffer, gfx.TextStyle{Size: cmp.Or(t.Size, 20) * scale, Color: shade(cmp.Or(t.Color, gfx.Tint(0xffffff))), Align: align})
}
