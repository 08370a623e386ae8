//go:build gl

package window

import (
	"cmp"
	"errors"
	"fmt"
	"image"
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
	failure      error // the first since it opened
}

var opened bool

const drawInstead = "or draw a picture with run --screenshot F.png"

// Open opens a window, and makes its context current. There can be one at a time.
func Open(config Config) (*Window, error) {
	if opened {
		return nil, errors.New("a window is open already; close it first")
	}
	if err := displayFailure(); err != nil {
		return nil, err
	}
	runtime.LockOSThread()
	if err := start(); err != nil {
		runtime.UnlockOSThread()
		return nil, fmt.Errorf("cannot open a window, as there is no display (%w); set DISPLAY, use xvfb-run, %s",
			err, drawInstead)
	}
	w := new(Window)
	if err := w.create(config); err != nil {
		w.Close()
		return nil, fmt.Errorf("cannot open a window with OpenGL 4.1 (%w); "+
			"update the graphics driver, use a display of 24 bits, %s", err, drawInstead)
	}
	catchDisplayLoss()
	opened = true
	return w, nil
}

func start() error {
	var initErr error
	logged := captureLog(func() { initErr = try(glfw.Init) })
	if initErr != nil {
		return initErr
	}
	// With no display, Init only logs why. The next call is the one that fails.
	if err := tryCall(glfw.DefaultWindowHints); err != nil {
		return cmp.Or(logged, err)
	}
	catchDisplayErrors()
	return nil
}

func (w *Window) create(config Config) error {
	hints := map[glfw.Hint]int{
		glfw.ContextVersionMajor:     4,
		glfw.ContextVersionMinor:     1,
		glfw.OpenGLProfile:           glfw.OpenGLCoreProfile,
		glfw.OpenGLForwardCompatible: glfw.True,
		glfw.ScaleToMonitor:          glfw.True,
		glfw.DepthBits:               0,
		glfw.StencilBits:             0,
		glfw.Visible:                 number(!config.Hidden),
	}
	for hint, value := range hints {
		glfw.WindowHint(hint, value)
	}
	var err error
	logged := captureLog(func() {
		err = try(func() (err error) {
			defer explainCrashes()()
			w.glfw, err = glfw.CreateWindow(config.Width, config.Height, config.Title, nil, nil)
			return err
		})
	})
	if w.glfw == nil {
		return cmp.Or(err, logged, errors.New("the driver gives no reason"))
	}
	return tryCall(func() {
		w.glfw.MakeContextCurrent()
		glfw.SwapInterval(number(config.VSync))
		w.measure()
		w.listen()
	})
}

func number(b bool) int {
	if b {
		return 1
	}
	return 0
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
	button := func(key uint8, char rune, action glfw.Action) {
		if key != 0 && action != glfw.Repeat {
			add(Event{Kind: Kind(number(action == glfw.Release)), Key: key, Char: char})
		}
	}
	g := w.glfw
	g.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		button(keyNumber(key), keyChar(key), action)
	})
	g.SetMouseButtonCallback(func(_ *glfw.Window, b glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		button(buttonNumber(b), 0, action)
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

// call calls GLFW, unless the window has failed.
func (w *Window) call(f func()) {
	if w.failure == nil && displayFailure() == nil {
		if err := tryCall(f); err != nil {
			w.failure = fmt.Errorf("the window has failed: %w", err)
		}
	}
	w.failure = cmp.Or(w.failure, displayFailure())
}

// Poll returns what has happened since the last call. The slice is valid until the next.
func (w *Window) Poll() []Event {
	w.events = w.events[:0]
	w.call(glfw.PollEvents)
	return w.events
}

// Size returns the size in pixels, which is 0 by 0 for some minimised windows, and how
// many pixels stand for one on an ordinary screen.
func (w *Window) Size() (pixels image.Point, scale float32) { return w.pixels, w.scale }

// Swap shows what has been drawn, and may wait for the display. It returns any failure since the window opened,
// such as the loss of the display. After one, the window can only be closed.
func (w *Window) Swap() error {
	w.call(w.glfw.SwapBuffers)
	return w.failure
}

// Current reports whether the calling thread has the window's context.
func (w *Window) Current() bool { return glfw.GetCurrentContext() == w.glfw }

// Proc returns the address of a function of OpenGL.
func (w *Window) Proc(name string) unsafe.Pointer { return glfw.GetProcAddress(name) }

// GetClipboard returns the text that has been copied, if any.
func (w *Window) GetClipboard() (text string) {
	w.call(func() { text = glfw.GetClipboardString() })
	return text
}

// SetClipboard copies text.
func (w *Window) SetClipboard(text string) { w.call(func() { glfw.SetClipboardString(text) }) }

// Close closes the window.
func (w *Window) Close() {
	if displayFailure() == nil { // otherwise GLFW could wait for an answer for ever
		if w.glfw != nil {
			_ = tryCall(w.glfw.Destroy) // Terminate frees whatever is left
		}
		glfw.Terminate()
	}
	runtime.UnlockOSThread()
	opened = false
}
