package simtest

import (
	"os/exec"
	"strings"
	"testing"
)

// Xdotool sends real keys and clicks to the display. Give each word of a command apart or together.
func Xdotool(t testing.TB, words ...string) {
	t.Helper()
	if out, err := exec.CommandContext(t.Context(), "xdotool", strings.Fields(strings.Join(words, " "))...).CombinedOutput(); err != nil {
		t.Fatalf("xdotool %s: %v: %s", words, err, out)
	}
}

// Until calls step until done is true, and gives up after far more calls than that should take.
func Until(t testing.TB, what string, step func(), done func() bool) {
	t.Helper()
	for range 2000 {
		if step(); done() {
			return
		}
	}
	t.Fatalf("still waiting for %s", what)
}
