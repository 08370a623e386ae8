package main

import (
	"fmt"
	"image/color"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/ui"
	"github.com/skein/skein/vec"
)

const (
	menuPage = 1 << iota
	watchPage
	playPage
	wonPage
	lostPage
	leavePage
)

const (
	playAction = iota
	menuAction
	quitAction
	laneAction                          // plus a lane
	buyAction  = laneAction + laneCount // plus a kind

	stayAction  = buyAction + int32(kinds)
	leaveAction = stayAction + 1
)

const instructions = `Send units down the three lanes, and empty the red portal.
Money comes every second, and with every kill.

Tank beats swarm.   Swarm beats cannon.   Cannon beats tank.

Q W E choose a lane, and 1 2 3 buy. Or use the buttons.`

var (
	panel, key, gold = color.NRGBA{R: 8, G: 12, B: 20, A: 215}, color.NRGBA{R: 44, G: 62, B: 88, A: 240}, gfx.Tint(0xffd774)
	middle, bottom   = xy(0.5, 0.5), xy(0.5, 1)
)

func xy(x, y float32) vec.Vec2 { return vec.Vec2{X: x, Y: y} }

func (g *game) label(box ui.Box, text ui.Text, others ...soa.Value) soa.Entity {
	return g.Stage.World().Spawn(append(others, g.ui.Box.With(box), g.ui.Text.With(text))...)
}

func (g *game) button(pages uint32, anchor, offset vec.Vec2, text string, b ui.Button) soa.Entity {
	return g.label(ui.Box{Anchor: anchor, Offset: offset, Size: xy(160, 54), Color: key, Pages: pages}, ui.Text{Text: text}, g.ui.Button.With(b))
}

func (g *game) addMenus() {
	g.label(ui.Box{Anchor: middle, Size: xy(720, 430), Color: panel, Pages: menuPage}, ui.Text{Text: instructions, Shift: xy(0, 0.05)})
	g.label(ui.Box{Anchor: middle, Offset: xy(0, -145), Pages: menuPage}, ui.Text{Text: "L A N E S", Size: 72, Color: gold})
	g.button(menuPage, middle, xy(-95, 150), "Play  (Enter)", ui.Button{Action: playAction, Key: systems.KeyEnter})
	g.button(menuPage, middle, xy(95, 150), "Quit  (Esc)", ui.Button{Action: quitAction, Key: systems.KeyEscape})

	g.label(ui.Box{Anchor: middle, Size: xy(560, 260), Color: panel, Pages: wonPage}, ui.Text{Text: "You win", Size: 64, Color: gold, Shift: xy(0, -0.5)})
	g.label(ui.Box{Anchor: middle, Size: xy(560, 260), Color: panel, Pages: lostPage}, ui.Text{Text: "You lose", Size: 64, Color: gfx.Tint(sideColors[1]), Shift: xy(0, -0.5)})
	g.button(wonPage|lostPage, middle, xy(-95, 70), "Again  (Enter)", ui.Button{Action: playAction, Key: systems.KeyEnter})
	g.button(wonPage|lostPage, middle, xy(95, 70), "Menu  (Esc)", ui.Button{Action: menuAction, Key: systems.KeyEscape})
	g.button(playPage, xy(0.5, 0), xy(0, 14), "Menu  (Esc)", ui.Button{Action: menuAction, Key: systems.KeyEscape})
}

func (g *game) addHUD() {
	g.addMenus()
	var portals [2]soa.Entity
	var lanes, buys [laneCount]soa.Entity
	for side := range uint8(2) {
		box := ui.Box{Anchor: xy(float32(side), 0), Offset: xy(24*forward(side), 24), Size: xy(400, 32), Color: panel}
		portals[side] = g.label(box, ui.Text{Text: "Portal  {}"}, g.ui.Number.Zero(), g.ui.Bar.With(ui.Bar{Color: gfx.Tint([2]uint32{0x2478b4, 0xb8402a}[side])}))
	}
	for i := range int32(laneCount) {
		lanes[i] = g.button(playPage, bottom, xy(float32(170*i-540), -18), []string{"Far  (Q)", "Middle  (W)", "Near  (E)"}[i],
			ui.Button{Action: laneAction + i, Key: []systems.Key{systems.KeyQ, systems.KeyW, systems.KeyE}[i]})
		buys[i] = g.button(playPage, bottom, xy(float32(170*i+200), -18), fmt.Sprintf("%s  (%d)", breeds[i].name, i+1), ui.Button{Action: buyAction + i, Key: systems.Key1 + systems.Key(i)})
	}
	money := g.label(ui.Box{Anchor: bottom, Offset: xy(0, -18), Size: xy(210, 54), Color: panel, Pages: playPage},
		ui.Text{Text: fmt.Sprintf("{} gold\nEach costs %d", price), Size: 18, Color: gold}, g.ui.Number.Zero())

	access := g.Stage.World().NewAccess()
	state, page := soa.ReadSingleton(access, g.match), soa.WriteSingleton(access, g.ui.Page)
	number, bar, button, box := soa.WriteLookup(access, g.ui.Number), soa.WriteLookup(access, g.ui.Bar), soa.WriteLookup(access, g.ui.Button), soa.WriteLookup(access, g.ui.Box)
	dialog := access.Query().With(g.inDialog)
	g.Schedule().Run("hud", access, func(systems.Context) error {
		m := state.Get()
		page.Set(g.pageFor(&m, dialog.Count() > 0))
		number.Set(money, int64(m.Sides[0].Money))
		for side, e := range portals {
			b, _ := bar.Get(e)
			b.Share = float32(m.Sides[side].Portal) / float32(g.Portal)
			bar.Set(e, b)
			number.Set(e, int64(max(0, m.Sides[side].Portal)))
		}
		for i := range lanes {
			buy, _ := button.Get(buys[i])
			lane, _ := box.Get(lanes[i])
			if buy.Disabled, lane.Color = m.Sides[0].Money < price, key; int(m.Lane) == i {
				lane.Color = gfx.Tint(0x2478b4)
			}
			button.Set(buys[i], buy)
			box.Set(lanes[i], lane)
		}
		return nil
	})
}

func (g *game) pageFor(m *match, asking bool) uint32 {
	switch {
	case asking:
		return leavePage
	case m.Human:
		return [...]uint32{playPage, wonPage, lostPage}[m.Winner]
	case g.Menu && g.Armies == 0:
		return menuPage
	}
	return watchPage
}
