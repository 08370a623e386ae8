//go:build !gl

package window

import "image"

// Window cannot be had in this build.
type Window struct{}

// Open returns [ErrNoTag].
func Open(Config) (*Window, error) { return nil, ErrNoTag }

// Poll is never reached.
func (*Window) Poll() []Event { return nil }

// Size is never reached.
func (*Window) Size() (image.Point, float32) { return image.Point{}, 1 }

// Swap is never reached.
func (*Window) Swap() error { return ErrNoTag }

// Close is never reached.
func (*Window) Close() {}

// GetClipboard is never reached.
func (*Window) GetClipboard() string { return "" }

// SetClipboard is never reached.
func (*Window) SetClipboard(string) {}
