//go:build gl && linux && !wayland

package window

/*
#cgo LDFLAGS: -lX11
#include <stdatomic.h>
#include <X11/Xlib.h>

// This came with libX11 1.7. With an older one, a lost connection ends the process.
extern void XSetIOErrorExitHandler(Display *, void (*)(Display *, void *), void *) __attribute__((weak));

enum { connectionLost = -1 };

// The first failure: 0 for none, connectionLost, or the code of a protocol error. A driver's threads may set it.
static atomic_int failure;

static void fail(int code) {
	int none = 0;
	atomic_compare_exchange_strong(&failure, &none, code);
}

static int onError(Display *display, XErrorEvent *event) {
	fail(event->error_code);
	return 0;
}

static int onLoss(Display *display) {
	fail(connectionLost);
	return 0;
}

static void carryOn(Display *display, void *unused) {}

static void catchErrors(void) { XSetErrorHandler(onError); }

static void catchLoss(void *display) {
	if (XSetIOErrorExitHandler) {
		XSetIOErrorHandler(onLoss);
		XSetIOErrorExitHandler(display, carryOn, NULL);
	}
}

static int firstFailure(void) { return failure; }
*/
import "C"

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// catchDisplayErrors replaces Xlib's handler of refused requests, which ends the process and so loses unsaved work.
func catchDisplayErrors() { C.catchErrors() }

// catchDisplayLoss does the same for a broken connection. It waits until there is a context, since GLFW cannot
// carry on making one with no connection.
func catchDisplayLoss() { C.catchLoss(unsafe.Pointer(glfw.GetX11Display())) }

// displayFailure returns the first failure of the display, which lasts as long as the process.
func displayFailure() error {
	switch code := C.firstFailure(); code {
	case 0:
		return nil
	case C.connectionLost:
		return errors.New("the connection to the display was lost")
	case C.BadWindow, C.BadDrawable:
		return errors.New("the window was destroyed by another program")
	default:
		return fmt.Errorf("the display has refused a request, with X error %d", code)
	}
}
