package skein

import (
	"cmp"
	"fmt"
	"image"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/display/screen"
	"github.com/skein/skein/internal/display/viewer"
	"github.com/skein/skein/internal/platform/window"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
)

// Window describes an App's window. Zero fields mean defaults.
type Window struct {
	Title         string // the default is "Skein"
	Width, Height int    // the default is 1280 by 720; a dense screen gets more pixels
	NoVSync       bool   // frames do not wait for the display
}

// OpenWindow makes a running App draw each frame in a window, until it stops. That needs the
// build tag gl. Frames must then come from this goroutine, which on macOS must be the main one.
//
// The window has a viewer, with cameras, controls for time and a live profile; F1 lists its
// keys. Once a system reads input, all but the function keys go to the schedule instead.
// Assets reload when their files change.
func (a *App) OpenWindow(w Window) error {
	if a.state != running || a.hasWindow {
		panic("skein: OpenWindow needs a running App with no window; call it once, after Start")
	}
	config := window.Config{
		Title:  cmp.Or(w.Title, "Skein"),
		Width:  cmp.Or(w.Width, 1280),
		Height: cmp.Or(w.Height, 720),
		VSync:  !w.NoVSync,
	}
	if err := checkPictureSize(config.Width, config.Height); err != nil {
		return err
	}
	opened, err := screen.Open(a.schedule, config)
	if err != nil {
		return err
	}
	d := newScreenDrawer(a, opened)
	a.watchAssets()
	d.viewer = viewer.New(viewer.Config{
		Screen:   opened,
		Schedule: a.schedule,
		Clock:    a.clock,
		Resize:   a.resize,
		Quit:     a.Quit,
	})
	d.waiting = a.profiler.NewZone(profiler.ZoneInfo{Name: "(display)", Kind: profiler.Waiting})
	a.drawer = d
	a.hasWindow = true
	return nil
}

// watchAssets only warns if it fails, as the operating system may be out of watches.
func (a *App) watchAssets() {
	if a.Assets().Root() == "" {
		return
	}
	unwatch, err := a.Assets().Watch()
	if err != nil {
		a.log.Warn(err.Error() + ", so assets will not reload")
		return
	}
	a.atStop("assets", func() error {
		unwatch()
		return nil
	})
}

func checkPictureSize(width, height int) error {
	if min(width, height) < 1 || max(width, height) > gfx.MaxTextureSize {
		return fmt.Errorf("a picture cannot be %d by %d pixels; each side must be from 1 to %d",
			width, height, gfx.MaxTextureSize)
	}
	return nil
}

// Screenshot draws the world as it is after the last step, between steps of a running App.
// It runs the frame systems, but leaves the state and the profile as they are. With a window
// it uses OpenGL and the viewer's camera; otherwise it needs no display and no cgo.
// If the picture shows nothing, the log says why.
func (a *App) Screenshot(width, height int) (picture *image.NRGBA, err error) {
	if a.state != running {
		return nil, ErrStopped
	}
	if err := checkPictureSize(width, height); err != nil {
		return nil, err
	}
	wasFramesOnly := a.profiler.SetFramesOnly(true) // so that the systems' zones record nothing
	defer a.profiler.SetFramesOnly(wasFramesOnly)
	if a.drawer == nil {
		a.drawer = newScreenDrawer(a, screen.Software(a.schedule))
	}
	a.pool.Do(func(w *jobs.Worker) { err = a.drawer.drawStill(w, image.Pt(width, height)) })
	if err != nil {
		return nil, err
	}
	return a.drawer.picture(), nil
}

// HoldView makes every later screenshot use one view, so that the frames of a movie hold still. It matters only to a
// world with no camera, where each screenshot is otherwise fitted to the entities as they are then. Call it between
// frames, and with nil to stop. A window's own frames are not affected.
//
// The App keeps the pointer. If it points to a zero view, the next screenshot that has anything to show fills that in,
// with a margin round the entities.
func (a *App) HoldView(view *gfx.View) { a.heldView = view }
