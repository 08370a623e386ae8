// Package desktop drives a real window from a test.
package desktop

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
)

// Xdotool sends real keys and clicks to the display. Give each word of a command apart or together.
func Xdotool(t testing.TB, words ...string) {
	t.Helper()
	args := strings.Fields(strings.Join(words, " "))
	if out, err := exec.CommandContext(t.Context(), "xdotool", args...).CombinedOutput(); err != nil {
		t.Fatalf("xdotool %s: %v: %s", words, err, out)
	}
}

// Play opens a window at the top left of the display. It returns a function that sends the
// window a command of xdotool, and runs frames until that has had its effect.
func Play(t *testing.T, app *skein.App, width, height int) func(command string, done func() bool) {
	simtest.Must(t, app.OpenWindow(skein.Window{Title: "under-test", Width: width, Height: height}))
	frame := func() { simtest.Must(t, app.Frame(time.Second/20)) }
	frame()
	Xdotool(t, "search --name under-test windowmove 0 0 windowfocus --sync mousemove 100 100")
	return func(command string, done func() bool) {
		t.Helper()
		Xdotool(t, command)
		simtest.Until(t, command, frame, done)
	}
}
