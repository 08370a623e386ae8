package skein

import (
	"image"

	"github.com/skein/skein/internal/display/screen"
	"github.com/skein/skein/internal/display/viewer"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
)

// A drawer draws an App's world, in a window or in software.
//
// It is an interface to keep builds short. Go compiles the methods of each generic type that App's fields and methods
// lead to, again in every package that uses an App, and a screen leads to some twenty types of component.
type drawer interface {
	// pollWindow hands the window's keys and mouse to the viewer, or to the schedule.
	pollWindow(seconds float32)
	// presentInWindow runs the frame phase, and draws it in the window.
	presentInWindow(w *jobs.Worker, seconds, alpha float32) error
	// drawStill draws a frame in which no time passes.
	drawStill(w *jobs.Worker, size image.Point) error
	// picture returns what drawStill has drawn, and says in the log why if that is nothing.
	picture() *image.NRGBA
}

type screenDrawer struct {
	app     *App
	screen  *screen.Screen
	viewer  *viewer.Viewer // nil with no window
	waiting *profiler.Zone // the wait for the display, which is not work
}

// newScreenDrawer returns a drawer for a screen, which closes as the App stops.
func newScreenDrawer(app *App, s *screen.Screen) *screenDrawer {
	app.atStop("screen", s.Close)
	return &screenDrawer{app: app, screen: s}
}

func (d *screenDrawer) pollWindow(seconds float32) { d.viewer.Handle(d.screen.Window.Poll(), seconds) }

func (d *screenDrawer) presentInWindow(w *jobs.Worker, seconds, alpha float32) error {
	size, scale := d.screen.Window.Size()
	if err := d.fillDrawList(w, size, scale, seconds, alpha); err != nil {
		return err
	}
	d.viewer.Decorate()
	if err := d.screen.Draw(w); err != nil {
		return err
	}
	d.waiting.Begin(w.Index())
	defer d.waiting.End(w.Index())
	return d.screen.Window.Swap()
}

func (d *screenDrawer) drawStill(w *jobs.Worker, size image.Point) error {
	d.screen.Target.HeldView = d.app.heldView
	defer func() { d.screen.Target.HeldView = nil }()
	if err := d.fillDrawList(w, size, 1, 0, lastAlpha); err != nil {
		return err
	}
	return d.screen.Draw(w)
}

func (d *screenDrawer) picture() *image.NRGBA {
	if d.app.heldView == nil { // A movie may well have frames with nothing in them.
		d.screen.WarnIfEmpty(d.app.log)
	}
	return d.screen.Image()
}

// fillDrawList runs the frame phase into the screen's list, for a picture with scale pixels to a unit.
func (d *screenDrawer) fillDrawList(w *jobs.Worker, size image.Point, scale, seconds, alpha float32) error {
	recolor := d.app.recolor
	d.screen.List.Identify = recolor != nil
	d.screen.Aim(size, scale)
	err := d.app.schedule.Frame(w, seconds, alpha)
	d.screen.Gather() // even after a failure, as it undoes Aim
	if err == nil && recolor != nil {
		recolor(w, &d.screen.List)
	}
	return err
}
