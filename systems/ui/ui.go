package ui

import (
	"image/color"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

// Press is the name of the fixed system that publishes [Pressed].
const Press = "ui.press"

// Module installs the user interface.
var Module = systems.NewModule("ui", struct{}{}, install)

// Box is a rectangle on the screen.
type Box struct {
	// Anchor is a point of the screen, from 0, 0 at its top left to 1, 1. The same point of the
	// box lies at Offset from it.
	Anchor, Offset, Size vec.Vec2

	Color   color.NRGBA // the default is clear
	Texture asset.Ref[gfx.Texture]
	Layer   int32  // higher ones cover lower ones; within one, later entities cover earlier
	Pages   uint32 // it shows if this shares a bit with the singleton Page; at 0, always
}

// Text is written in its box.
type Text struct {
	Text  string
	Size  float32     // the default is 20
	Color color.NRGBA // the default is white
	Shift vec.Vec2    // from the middle of the box: -1, -1 puts it in the top left corner
}

// Bar fills a part of its box, from the left.
type Bar struct {
	Share float32
	Color color.NRGBA
}

// Button makes its box answer to clicks, and to a key.
type Button struct {
	Action   int32 // for the game to tell its buttons apart
	Key      systems.Key
	Disabled bool
}

// Pressed is published in the step after a click, or in that of a key.
type Pressed struct {
	Button soa.Entity
	Action int32
}

// UI is the components and the event.
type UI struct {
	Box    soa.Component[Box, []Box]
	Text   soa.Component[Text, []Text]
	Number soa.Component[int64, []int64] // stands in for the first {} of the text, and allocates nothing
	Bar    soa.Component[Bar, []Bar]
	Button soa.Component[Button, []Button]

	Page    soa.Singleton[uint32] // at first 1
	Pressed *systems.Event[Pressed]

	schedule *systems.Schedule
	clicks   *systems.Orders[soa.Entity]
}

func install(s *systems.Schedule, _ struct{}) (*UI, error) {
	w, v := s.World(), visibility.Module.Use(s)
	u := &UI{
		Box: soa.Whole[Box](w, "ui box"), Text: soa.Whole[Text](w, "ui text"), Number: soa.Whole[int64](w, "ui number"),
		Bar: soa.Whole[Bar](w, "ui bar"), Button: soa.Whole[Button](w, "ui button"), Page: soa.NewSingleton(w, "ui page", uint32(1)),
		Pressed: systems.NewEvent[Pressed](s, "ui.pressed"), schedule: s, clicks: systems.NewOrders[soa.Entity](s, "ui.click"),
	}
	u.Box.SetDefault(Box{Size: vec.Vec2{X: 200, Y: 50}})
	q := new(soa.Query).Without(v.Hidden)
	box, button, page, events := soa.Read(q, u.Box), soa.Read(q, u.Button), soa.ReadSingleton(q.Access(), u.Page), u.Pressed.Publisher(q.Access())
	s.Run(Press, q.Access(), func(ctx systems.Context) error {
		for row := range q.Rows() {
			b, presses := button.Get(row), 0
			if ctx.Input().Pressed(b.Key) && b.Key != 0 {
				presses++
			}
			for _, click := range u.clicks.Current() {
				if click.Value == row.Entity() {
					presses++
				}
			}
			for ; presses > 0 && !b.Disabled && box.Get(row).on(page.Get()); presses-- {
				events.Publish(Pressed{row.Entity(), b.Action})
			}
		}
		return nil
	}).Early()
	u.addDrawing(v)
	return u, nil
}

func (b Box) on(page uint32) bool { return b.Pages == 0 || b.Pages&page != 0 }

// Click presses a button in the next step, as the mouse would. Call it between steps.
func (u *UI) Click(button soa.Entity) {
	_ = u.clicks.Submit(u.schedule.Steps(), 0, button) // the next step is never too late
}
