package skein

import (
	"cmp"
	"errors"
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
	Title         string
	Width, Height int  // the default is 1280 by 720; a dense screen gets more pixels
	NoVSync       bool // frames do not wait for the display
}

// ErrQuit is what running a frame returns after [App.Quit]. The App has not stopped.
var ErrQuit = errors.New("the user has quit")

// Quit ends [App.Run] after the frame under way, as closing the window does. Any goroutine
// may call it.
func (a *App) Quit() { a.quit.Store(true) }

// OpenWindow makes a running App draw each frame in a window, until it stops. That needs the
// build tag gl. Frames must then come from this goroutine, which on macOS must be the main one.
//
// The window has a viewer, with cameras, controls for time and a live profile; F1 lists its
// keys. Once a system reads input, all but the function keys go to the schedule instead.
// Assets reload when their files change.
func (a *App) OpenWindow(w Window) error {
	if a.state != running || a.viewer != nil {
		panic("skein: OpenWindow needs a running App with no window; call it once, after Start")
	}
	config := window.Config{Title: cmp.Or(w.Title, "Skein"), Width: cmp.Or(w.Width, 1280), Height: cmp.Or(w.Height, 720), VSync: !w.NoVSync}
	if err := checkSize(config.Width, config.Height); err != nil {
		return err
	}
	opened, err := screen.Open(a.schedule, config)
	if err != nil {
		return err
	}
	a.useScreen(opened)
	a.watchAssets()
	a.viewer = viewer.New(viewer.Config{Screen: opened, Schedule: a.schedule, Clock: a.clock, Resize: a.resize, Quit: a.Quit})
	a.display = a.profiler.NewZone(profiler.ZoneInfo{Name: "(display)", Kind: profiler.Waiting})
	return nil
}

func (a *App) useScreen(s *screen.Screen) {
	a.screen, a.up = s, append(a.up, Subsystem{Name: "screen", Stop: func(*App) error { return s.Close() }})
}

// watchAssets lets the run go on without, as a system may be out of watches.
func (a *App) watchAssets() {
	if a.Assets().Root() == "" {
		return
	}
	stop, err := a.Assets().Watch()
	if err != nil {
		a.log.Warn(err.Error() + ", so assets will not reload")
		return
	}
	a.up = append(a.up, Subsystem{Name: "assets", Stop: func(*App) error {
		stop()
		return nil
	}})
}

func checkSize(width, height int) error {
	if min(width, height) < 1 || max(width, height) > gfx.MaxTextureSize {
		return fmt.Errorf("a picture cannot be %d by %d pixels; each side must be from 1 to %d", width, height, gfx.MaxTextureSize)
	}
	return nil
}

// show runs the frame phase, and draws it in the window.
func (a *App) show(w *jobs.Worker, seconds, alpha float32) error {
	a.screen.Aim(a.screen.Window.Size())
	err := a.schedule.Frame(w, seconds, alpha)
	if a.screen.Gather(); err != nil {
		return err
	}
	a.viewer.Decorate()
	if err := a.screen.Draw(w); err != nil {
		return err
	}
	a.display.Begin(w.Index())
	defer a.display.End(w.Index())
	a.screen.Window.Swap()
	return nil
}

// Screenshot draws the world as it is after the last step, between steps of a running App.
// It runs the frame systems, but leaves the state and the profile as they are. With a window
// it uses OpenGL and the viewer's camera; otherwise it needs no display and no cgo.
func (a *App) Screenshot(width, height int) (picture *image.NRGBA, err error) {
	if a.state != running {
		return nil, ErrStopped
	}
	if err := checkSize(width, height); err != nil {
		return nil, err
	}
	defer a.profiler.SetFramesOnly(a.profiler.SetFramesOnly(true))
	if a.screen == nil {
		a.useScreen(screen.Software(a.schedule))
	}
	a.pool.Do(func(w *jobs.Worker) {
		a.screen.Aim(image.Pt(width, height), 1)
		err = a.schedule.Frame(w, 0, lastAlpha)
		if a.screen.Gather(); err == nil {
			err = a.screen.Draw(w)
		}
	})
	if err != nil {
		return nil, err
	}
	return a.screen.Image(), nil
}
