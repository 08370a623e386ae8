//go:build !race

package debug

// Race is true in builds with the race detector.
const Race = false
