//go:build gl && (!linux || wayland)

package window

// Only Xlib reports failures apart from GLFW.

func catchDisplayErrors() {}

func catchDisplayLoss() {}

func displayFailure() error { return nil }
