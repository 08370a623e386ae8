// Package terminal tells a person at a terminal from a pipe, and hears them interrupt.
package terminal

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/term"
)

// Is reports whether w is a terminal.
func Is(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// Interruptible returns a context that ends at Ctrl-C, at a request to terminate, or when the terminal hangs up.
// Another Ctrl-C or request, a second or more later, ends the process at once. One that comes sooner is the same,
// passed on by a parent that has had it too.
func Interruptible() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), append(hangUp(), os.Interrupt, syscall.SIGTERM)...)
	context.AfterFunc(ctx, func() {
		outliveTerminal()
		time.AfterFunc(time.Second, stop)
	})
	return ctx, stop
}
