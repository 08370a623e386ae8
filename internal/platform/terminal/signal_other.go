//go:build !unix

package terminal

import "os"

// hangUp returns nothing: on Windows, closing the console counts as a request to terminate.
func hangUp() []os.Signal { return nil }

func outliveTerminal() {}

// Terminate ends a process. Windows has no way to ask one alone to end in order.
func Terminate(p *os.Process) error { return p.Kill() }
