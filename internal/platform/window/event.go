// Package window is a window with an OpenGL context, and its keys and mouse. Without the
// build tag gl, opening one is an error that says so.
package window

import "errors"

// Config describes a window.
type Config struct {
	Title         string
	Width, Height int
	Hidden        bool
	VSync         bool
}

// Kind says what has happened.
type Kind uint8

// The kinds of event.
const (
	Press Kind = iota
	Release
	Move
	Scroll
	Type
	LoseFocus
	Close // the user has asked for it
)

// Event is one thing that has happened to a window.
type Event struct {
	Kind Kind
	Key  uint8   // the number of a systems.Key
	X, Y float32 // where the pointer is, in pixels over the scale, or how far the wheel has turned

	// Char is what has been typed. For a key, whose number follows its position, it is what the keyboard's layout
	// gives that key with no modifier, or 0.
	Char rune
}

// ErrNoTag is why a program that was built without the tag gl has no windows.
var ErrNoTag = errors.New("this build has no windows; build with -tags gl, as in: go run -tags gl ./cmd/skein view flock (make view names any missing system packages). With no window, run --screenshot F.png draws a picture")
