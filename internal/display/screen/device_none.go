//go:build !gl

package screen

import (
	"github.com/skein/skein/internal/platform/window"
	"github.com/skein/skein/internal/rhi"
)

// NewDevice returns the device that draws in a window.
func NewDevice(*window.Window) (rhi.Device, error) { return nil, window.ErrNoTag }
