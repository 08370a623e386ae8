//go:build gl

package window

import (
	"errors"
	"fmt"
	"image"
	"io"
	"log"
	"runtime"
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// macOS takes windows from the main thread alone, so the main goroutine must keep it.
func init() { runtime.LockOSThread() }

// Window is an open window. Its methods belong to the goroutine that opened it, which on
// macOS must be the main one.
type Window struct {
	glfw         *glfw.Window
	events       []Event
	pixels, size image.Point // they differ on a dense screen of macOS or Wayland
	scale        float32
}

var opened bool

// Open opens a window, and makes its context current. There can be one at a time.
func Open(config Config) (*Window, error) {
	if opened {
		return nil, errors.New("a window is open already; close it first")
	}
	runtime.LockOSThread()
	if err := start(); err != nil {
		runtime.UnlockOSThread()
		return nil, fmt.Errorf("cannot open a window, as there is no display (%w); set DISPLAY, use xvfb-run, or draw a picture with run --screenshot F.png", err)
	}
	for hint, value := range map[glfw.Hint]int{
		glfw.ContextVersionMajor: 4, glfw.ContextVersionMinor: 1, glfw.OpenGLProfile: glfw.OpenGLCoreProfile, glfw.OpenGLForwardCompatible: glfw.True,
		glfw.ScaleToMonitor: glfw.True, glfw.DepthBits: 0, glfw.StencilBits: 0, glfw.Visible: number(!config.Hidden),
	} {
		glfw.WindowHint(hint, value)
	}
	created, err := glfw.CreateWindow(config.Width, config.Height, config.Title, nil, nil)
	if err != nil {
		glfw.Terminate()
		runtime.UnlockOSThread()
		return nil, fmt.Errorf("cannot open a window with OpenGL 4.1 (%w); update the graphics driver, or draw a picture with run --screenshot F.png", err)
	}
	opened = true
	created.MakeContextCurrent()
	glfw.SwapInterval(number(config.VSync))
	w := &Window{glfw: created}
	w.measure()
	w.listen()
	return w, nil
}

func number(b bool) int {
	if b {
		return 1
	}
	return 0
}

// start gets round the binding, which with no display logs the error, returns nil, and
// panics in the next call.
func start() (err error) {
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	defer func() {
		if recover() != nil {
			err = errors.New("GLFW could not start")
		}
	}()
	if err = glfw.Init(); err == nil {
		glfw.DefaultWindowHints()
	}
	return err
}

func (w *Window) measure() {
	w.pixels.X, w.pixels.Y = w.glfw.GetFramebufferSize()
	w.size.X, w.size.Y = w.glfw.GetSize()
	if w.scale, _ = w.glfw.GetContentScale(); w.scale < 1.2 { // some X servers claim a little over 1
		w.scale = 1
	}
}

func (w *Window) listen() {
	add := func(e Event) { w.events = append(w.events, e) }
	button := func(key uint8, action glfw.Action) {
		if key != 0 && action != glfw.Repeat {
			add(Event{Kind: Kind(number(action == glfw.Release)), Key: key})
		}
	}
	g := w.glfw
	g.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		button(keyNumber(key), action)
	})
	g.SetMouseButtonCallback(func(_ *glfw.Window, b glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		button(buttonNumber(b), action)
	})
	g.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) {
		units := float32(w.pixels.X) / float32(max(1, w.size.X)) / w.scale
		add(Event{Kind: Move, X: float32(x) * units, Y: float32(y) * units})
	})
	g.SetScrollCallback(func(_ *glfw.Window, x, y float64) { add(Event{Kind: Scroll, X: float32(x), Y: float32(y)}) })
	g.SetCharCallback(func(_ *glfw.Window, char rune) { add(Event{Kind: Type, Char: char}) })
	g.SetCloseCallback(func(*glfw.Window) { add(Event{Kind: Close}) })
	g.SetFocusCallback(func(_ *glfw.Window, focused bool) {
		if !focused {
			add(Event{Kind: LoseFocus})
		}
	})
	g.SetSizeCallback(func(*glfw.Window, int, int) { w.measure() })
	g.SetFramebufferSizeCallback(func(*glfw.Window, int, int) { w.measure() })
	g.SetContentScaleCallback(func(*glfw.Window, float32, float32) { w.measure() })
}

// Poll returns what has happened since the last call. The slice is valid until the next.
func (w *Window) Poll() []Event {
	w.events = w.events[:0]
	glfw.PollEvents()
	return w.events
}

// Size returns the size in pixels, which is 0 by 0 for some minimised windows, and how
// many pixels stand for one on an ordinary screen.
func (w *Window) Size() (pixels image.Point, scale float32) { return w.pixels, w.scale }

// Swap shows what has been drawn, and may wait for the display.
func (w *Window) Swap() { w.glfw.SwapBuffers() }

// Current reports whether the calling thread has the window's context.
func (w *Window) Current() bool { return glfw.GetCurrentContext() == w.glfw }

// Proc returns the address of a function of OpenGL.
func (w *Window) Proc(name string) unsafe.Pointer { return glfw.GetProcAddress(name) }

// GetClipboard returns the text that has been copied, if any.
func (w *Window) GetClipboard() string { return glfw.GetClipboardString() }

// SetClipboard copies text.
func (w *Window) SetClipboard(text string) { glfw.SetClipboardString(text) }

// Close closes the window.
func (w *Window) Close() {
	w.glfw.Destroy()
	glfw.Terminate()
	runtime.UnlockOSThread()
	opened = false
}
