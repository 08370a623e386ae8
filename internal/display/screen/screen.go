// Package screen joins a schedule's world to a renderer, and perhaps to a window.
//
// A frame goes through one draw list:
//
//	Aim ─────────▶ the frame phase ─▶ Gather ──────▶ Draw ───────▶ Window.Swap, or Image
//	empties it     fills it           completes it   renders it
package screen

import (
	"image"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/platform/window"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/internal/rhi/soft"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/render"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/visibility"
)

// Screen draws frames: call Aim, run the frame phase, and call Gather and then Draw.
type Screen struct {
	*render.Renderer
	Window *window.Window    // nil in software
	List   gfx.DrawList      // the frame under way, or else the last
	Target visibility.Target // points at List; set its view or its frustum to override the world's camera

	schedule  *systems.Schedule
	device    rhi.Device         // the renderer's
	sketch    *visibility.Sketch // draws a world that lacks the visibility module; nil until it is needed
	displaced visibility.Target  // the module's own target, from Aim until Gather puts it back
	whyEmpty  string             // what WarnIfEmpty last found
}

// Software returns a screen with no window.
func Software(s *systems.Schedule) *Screen {
	screen, _ := On(nil, s) // only a window can fail
	return screen
}

// Open returns a screen in a new window.
func Open(s *systems.Schedule, config window.Config) (*Screen, error) {
	w, err := window.Open(config)
	if err != nil {
		return nil, err
	}
	screen, err := On(w, s)
	if err != nil {
		w.Close()
	}
	return screen, err
}

// On returns a screen in a window, or if that is nil in software.
func On(w *window.Window, s *systems.Schedule) (*Screen, error) {
	device := soft.New()
	if w != nil {
		var err error
		if device, err = NewDevice(w); err != nil {
			return nil, err
		}
	}
	config := render.Config{Assets: s.Assets(), Profiler: s.Profiler(), Device: rhi.Choose(device)}
	screen := &Screen{Renderer: render.New(config), Window: w, schedule: s, device: device}
	screen.Target.List = &screen.List
	screen.List.Live = w != nil
	return screen, nil
}

// Aim makes the next frame phase fill the list, for a picture of size pixels with scale of them to a unit.
func (s *Screen) Aim(size image.Point, scale float32) {
	s.List.Reset(size, scale)
	if v, ok := visibility.Module.Installed(s.schedule); ok {
		s.displaced = v.SetTarget(s.Target)
	}
}

// Gather completes the list after the frame phase.
func (s *Screen) Gather() {
	if v, ok := visibility.Module.Installed(s.schedule); ok {
		v.SetTarget(s.displaced)
		return
	}
	if s.sketch == nil {
		s.sketch = visibility.NewSketch(s.schedule)
	}
	s.sketch.Fill(s.Target)
}

// Draw draws the list.
func (s *Screen) Draw(w *jobs.Worker) error { return s.Renderer.Draw(w, &s.List) }

// Close closes the renderer and any window.
func (s *Screen) Close() error {
	if s.Window != nil {
		defer s.Window.Close()
	}
	return s.Renderer.Close()
}
