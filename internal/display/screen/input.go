package screen

import (
	"github.com/skein/skein/internal/platform/window"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// Forward hands a window's event to the simulation.
func Forward(e window.Event, d *systems.Device) {
	switch e.Kind {
	case window.Press:
		d.Press(systems.Key(e.Key))
	case window.Release:
		d.Release(systems.Key(e.Key))
	case window.Move:
		d.Move(vec.Vec2{X: e.X, Y: e.Y})
	case window.Scroll:
		d.Scroll(vec.Vec2{X: e.X, Y: e.Y})
	case window.LoseFocus:
		d.LoseFocus()
	default:
	}
}
