// Package speaker plays samples, in a build with the tag audio.
package speaker

// Source gives samples for the left and the right, for ever.
type Source interface {
	Stream(samples [][2]float64) (n int, ok bool)
}
