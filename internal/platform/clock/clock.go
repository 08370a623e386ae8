// Package clock reads a monotonic clock at less cost than package time, where it can.
package clock

import (
	"math/bits"
	"sync"
	"time"
)

// Clock counts from its making.
type Clock struct {
	epoch  time.Duration // what Monotonic read then
	origin uint64        // what the processor's counter did
	scale  uint64        // nanoseconds a tick, times 2^32; 0 if the counter is not used
}

// New returns a clock that reads 0. A call in the program's first millisecond waits for that to end.
func New() Clock { return Clock{scale: scale(), epoch: Monotonic(), origin: ticks()} }

// Now returns the time since the clock was made.
func (c *Clock) Now() time.Duration {
	if c.scale == 0 {
		return Monotonic() - c.epoch
	}
	hi, lo := bits.Mul64(ticks()-c.origin, c.scale)
	return time.Duration(hi<<32 | lo>>32)
}

// FromCounts returns how long a counter of some frequency takes to count so far, however long the machine has been up.
func FromCounts(counts, frequency int64) time.Duration {
	return time.Duration(counts/frequency)*time.Second + time.Duration(counts%frequency*int64(time.Second)/frequency)
}

// A reading is the system's clock and the processor's counter at one moment.
type reading struct {
	at    time.Duration
	count uint64
}

// read takes several readings. The one that took least time was not interrupted.
func read() (best reading) {
	quickest := ^uint64(0)
	for range 8 {
		before, now, after := ticks(), Monotonic(), ticks()
		if after-before < quickest {
			quickest = after - before
			best = reading{at: now, count: before + quickest/2}
		}
	}
	return best
}

var atStart = read()

// scale times the processor's counter against the system's clock, to about 0.005%.
var scale = sync.OnceValue(func() uint64 {
	if !counterIsSteady() {
		return 0
	}
	time.Sleep(atStart.at + time.Millisecond - Monotonic())
	now := read()
	return uint64(float64(now.at-atStart.at) / float64(now.count-atStart.count) * (1 << 32))
})
