//go:build gl && linux && !wayland

package window_test

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/window"
)

// startDisplay points DISPLAY at a screen of a new X server, and returns what stops that.
func startDisplay(t *testing.T, screen, options string) (stop func()) {
	server := exec.Command("Xvfb", strings.Fields("-displayfd 1 -nolisten tcp -noreset "+options)...)
	output, err := server.StdoutPipe()
	simtest.Must(t, err)
	simtest.Must(t, server.Start())
	stop = func() {
		_ = server.Process.Signal(os.Interrupt) // it may have stopped already
		_ = server.Wait()
	}
	t.Cleanup(stop)
	number, err := bufio.NewReader(output).ReadString('\n')
	simtest.Must(t, err)
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number)+"."+screen)
	return stop
}

// isolate runs a test again in a process of its own, since drivers read their variables once and a failure of the
// display lasts. It reports whether this is that process.
func isolate(t *testing.T, variables ...string) bool {
	const marker = "SKEIN_TEST_ISOLATED"
	if os.Getenv(marker) != "" {
		return true
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(append(os.Environ(), marker+"=1"), variables...)
	if output, err := child.CombinedOutput(); err != nil {
		t.Errorf("%v:\n%s", err, output)
	}
	return false
}

var small = window.Config{Title: "under-test", Width: 64, Height: 64}

func TestUnfitDisplayIsAnError(t *testing.T) {
	const deep, shallow = "-screen 0 64x64x24", " -screen 1 64x64x8"
	for name, c := range map[string]struct{ screen, options, variable, want string }{
		"no_GLX":     {"0", deep + " -extension GLX", "", "GLX extension not found"},
		"no_format":  {"1", deep + shallow, "", "use a display of 24 bits"},
		"old_driver": {"0", deep, "MESA_GL_VERSION_OVERRIDE=3.3", "update the graphics driver"},
	} {
		t.Run(name, func(t *testing.T) {
			if isolate(t, strings.Fields(c.variable)...) {
				startDisplay(t, c.screen, c.options)
				_, err := window.Open(small)
				t.Log(err)
				simtest.Fails(t, err, c.want)
			}
		})
	}
}

func TestNoDisplayIsAnError(t *testing.T) {
	startDisplay(t, "0", "")()
	_, err := window.Open(small)
	simtest.Fails(t, err, "Failed to open display")
}

func TestDisplayThatGoesAwayIsAnError(t *testing.T) {
	if !isolate(t) {
		return
	}
	stop := startDisplay(t, "0", "-screen 0 64x64x24")
	w, err := window.Open(small)
	simtest.Must(t, err)
	defer w.Close()
	simtest.Must(t, w.Swap())
	stop()
	w.Poll()
	simtest.Equal(t, "the clipboard", w.GetClipboard(), "")
	simtest.Fails(t, w.Swap(), "the connection to the display was lost")
}
