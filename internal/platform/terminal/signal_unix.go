//go:build unix

package terminal

import (
	"os"
	"os/signal"
	"syscall"
)

// hangUp returns the signal of a terminal that has gone, unless the process ignores that, as under nohup.
func hangUp() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return nil
	}
	return []os.Signal{syscall.SIGHUP}
}

// outliveTerminal lets the process write its files. A hang-up often comes twice, from the shell and from the kernel,
// and standard error may be a pipe that has closed with it.
func outliveTerminal() { signal.Ignore(syscall.SIGHUP, syscall.SIGPIPE) }

// Terminate asks a process to end in order.
func Terminate(p *os.Process) error { return p.Signal(syscall.SIGTERM) }
