package main

import (
	"image/color"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/ui"
	"github.com/skein/skein/vec"
)

// The action of a button is the page that it leads to, or 0 to quit.
const (
	menuPage = 1 << iota
	playPage
	wonPage
	lostPage
)

var panel, key, gold, red = color.NRGBA{R: 10, G: 24, B: 44, A: 200}, gfx.Tint(0x2a5f9e), gfx.Tint(0xffd24d), gfx.Tint(0xff4a40)

func xy(x, y float32) vec.Vec2 { return vec.Vec2{X: x, Y: y} }

func (g *game) addHUD() {
	w, middle := g.schedule.World(), xy(0.5, 0.5)
	label := func(box ui.Box, text ui.Text, others ...soa.Value) soa.Entity {
		return w.Spawn(append(others, g.ui.Box.With(box), g.ui.Text.With(text), g.transient)...)
	}
	button := func(pages uint32, x float32, text string, b ui.Button) {
		label(ui.Box{Anchor: middle, Offset: xy(x, -50), Size: xy(170, 54), Color: key, Pages: pages}, ui.Text{Text: text}, g.ui.Button.With(b))
	}
	card := func(page uint32, title, text string, c color.NRGBA) soa.Entity {
		label(ui.Box{Anchor: middle, Offset: xy(0, -150), Size: xy(640, 300), Color: panel, Pages: page}, ui.Text{Text: title, Size: 64, Color: c, Shift: xy(0, -0.8)})
		return label(ui.Box{Anchor: middle, Offset: xy(0, -140), Pages: page}, ui.Text{Text: text}, g.ui.Number.Zero())
	}
	card(menuPage, "DOGFIGHT", "Shoot down the red squadron, and stay out of the sea.\nArrows or W A S D steer, and Space fires.", gold)
	scores := []soa.Entity{
		card(wonPage, "The sky is yours", "Score  {}", gold), card(lostPage, "You are down", "Score  {}", red),
		label(ui.Box{Anchor: xy(1, 0), Offset: xy(-24, 24), Size: xy(180, 36), Color: panel, Pages: playPage}, ui.Text{Text: "Score  {}", Color: gold}, g.ui.Number.Zero()),
	}
	button(menuPage|wonPage|lostPage, -100, "Fly  (Enter)", ui.Button{Action: playPage, Key: systems.KeyEnter})
	button(menuPage, 100, "Quit  (Esc)", ui.Button{Key: systems.KeyEscape})
	button(wonPage|lostPage, 100, "Menu  (Esc)", ui.Button{Action: menuPage, Key: systems.KeyEscape})
	label(ui.Box{Anchor: xy(1, 1), Offset: xy(-24, -24), Size: xy(130, 32), Color: panel, Pages: playPage}, ui.Text{Text: "Menu  (Esc)", Size: 16}, g.ui.Button.With(ui.Button{Action: menuPage, Key: systems.KeyEscape}))
	label(ui.Box{Anchor: middle, Pages: playPage}, ui.Text{Text: "+", Size: 40})
	enemies := label(ui.Box{Anchor: xy(0.5, 0), Offset: xy(0, 24), Size: xy(180, 36), Color: panel, Pages: playPage}, ui.Text{Text: "Enemies  {}"}, g.ui.Number.Zero())
	health := label(ui.Box{Offset: xy(24, 24), Size: xy(280, 36), Color: panel, Pages: playPage}, ui.Text{Text: "Armour"}, g.ui.Bar.Zero())

	access := w.NewAccess()
	state, page, number, bar := soa.ReadSingleton(access, g.round), soa.WriteSingleton(access, g.ui.Page), soa.WriteLookup(access, g.ui.Number), soa.WriteLookup(access, g.ui.Bar)
	g.schedule.Run("hud", access, func(systems.Context) error {
		now := state.Get()
		page.Set(now.Page)
		number.Set(enemies, int64(now.Enemies))
		bar.Set(health, ui.Bar{Share: now.Health, Color: gfx.Tint(0x3c9a5f)})
		for _, e := range scores {
			number.Set(e, int64(now.Score))
		}
		return nil
	})
	g.addMarkers()
}

// addMarkers points each enemy out, at the edge of the screen if it is not in view.
func (g *game) addMarkers() {
	q := new(soa.Query).Without(g.Hidden)
	own, drawn, state := soa.Read(q, g.plane), soa.Read(q, g.DrawnPose), soa.ReadSingleton(q.Access(), g.round)
	g.Draw("markers", q.Access(), func(_ systems.Context, list *gfx.DrawList) {
		for row := range q.Rows() {
			if p := own.Get(row); p.Player || p.Down || state.Get().Page != playPage {
				continue
			}
			place, distance := list.View.Project(drawn.Get(row).Matrix.Origin.Add(up.Scale(3)))
			off, mark := place.Sub(xy(0.5, 0.5)), "▼"
			if far := max(vec.Abs(off.X), vec.Abs(off.Y), 1e-6); far > 0.47 || distance < 0 {
				off, mark = off.Scale(0.47/far*distance/vec.Abs(distance)), "●"
			}
			size := list.Canvas.Size()
			list.Canvas.Text(off.Add(xy(0.5, 0.5)).Mul(size), mark, gfx.TextStyle{Size: size.Y / 36, Color: red, Align: xy(0.5, 0.8)})
		}
	})
}
