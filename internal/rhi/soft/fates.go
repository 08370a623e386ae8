package soft

import "github.com/skein/skein/internal/rhi"

// Fates is a set of what became of the primitives of a frame. It tells why a picture is empty.
type Fates uint32

// The fates. A primitive that is clipped away, or falls between the samples, has none.
const (
	FacedAway Fates = 1 << iota // it was culled as a back face
	Covered                     // it covered a sample
	Shown                       // it covered a sample, and was opaque enough to be seen there
)

// faintest is the least opacity that can be seen in a picture of eight bits a channel.
const faintest = 1.0 / 4096

// FatesOf returns those of the last world that a device has drawn, or false if it is not of this package.
func FatesOf(d rhi.Device) (Fates, bool) {
	own, ok := d.(*device)
	if !ok {
		return 0, false
	}
	return Fates(own.world.fates.Load()), true
}
