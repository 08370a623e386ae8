//go:build gl

package screen

import (
	"github.com/skein/skein/internal/platform/window"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/internal/rhi/gl"
)

// NewDevice returns the device that draws in a window.
func NewDevice(w *window.Window) (rhi.Device, error) { return gl.New(w) }
