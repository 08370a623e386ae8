// Package terminal tells a person at a terminal from a pipe, and hears them interrupt.
package terminal

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"
)

// Is reports whether w is a terminal.
func Is(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// Interruptible returns a context that ends at Ctrl-C, at a request to terminate, or when the terminal hangs up.
// A second Ctrl-C or request ends the process at once.
func Interruptible() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), append(hangUp(), os.Interrupt, syscall.SIGTERM)...)
	context.AfterFunc(ctx, func() {
		outliveTerminal()
		stop()
	})
	return ctx, stop
}
