//go:build gl

package window

// The binding of GLFW returns few of its errors. It logs those of the platform and carries on, and panics with the
// rest, some of which a display or a driver can cause.

import (
	"errors"
	"log"
	"strings"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// try returns the error that the binding panics with, or else that of f.
func try(f func() error) (err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *glfw.Error:
			err = failure
		default:
			panic(failure)
		}
	}()
	return f()
}

func tryCall(f func()) error {
	return try(func() error {
		f()
		return nil
	})
}

// captureLog returns what f writes to the standard logger, or nil.
func captureLog(f func()) error {
	var text strings.Builder
	output, flags := log.Writer(), log.Flags()
	log.SetOutput(&text)
	log.SetFlags(0)
	func() {
		defer log.SetFlags(flags)
		defer log.SetOutput(output)
		f()
	}()
	if text.Len() == 0 {
		return nil
	}
	return errors.New(strings.TrimSpace(text.String()))
}
