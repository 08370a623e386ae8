// Package clock reads a monotonic clock at less cost than package time, where it can.
package clock

import (
	"math/bits"
	"sync"
	"time"
)

// Clock counts from its making.
type Clock struct {
	epoch  time.Time
	origin uint64 // the counter then
	scale  uint64 // nanoseconds a tick, times 2^32; 0 if the counter is not used
}

// New returns a clock that reads 0. The first call may take 2 ms.
func New() Clock { return Clock{scale: scale(), epoch: time.Now(), origin: ticks()} }

// Now returns the time since the clock was made.
func (c *Clock) Now() time.Duration {
	if c.scale == 0 {
		return time.Since(c.epoch)
	}
	hi, lo := bits.Mul64(ticks()-c.origin, c.scale)
	return time.Duration(hi<<32 | lo>>32)
}

// scale times the processor's counter against the system's clock, to about 0.005%.
var scale = sync.OnceValue(func() uint64 {
	if !counterIsSteady() {
		return 0
	}
	epoch := time.Now()
	// Of several readings, the one that took least time was not interrupted.
	read := func() (at time.Duration, count uint64) {
		quickest := ^uint64(0)
		for range 8 {
			before, now, after := ticks(), time.Since(epoch), ticks()
			if after-before < quickest {
				quickest, at, count = after-before, now, before+(after-before)/2
			}
		}
		return at, count
	}
	start, first := read()
	time.Sleep(time.Millisecond)
	end, last := read()
	return uint64(float64(end-start) / float64(last-first) * (1 << 32))
})
