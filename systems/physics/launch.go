package physics

import (
	"math"

	"github.com/skein/skein/vec"
)

// Flight is a way to throw a body that has no drag.
type Flight struct {
	Velocity vec.Vec3
	Seconds  float32
}

// Launch returns the two throws at a speed that pass through a point, which may be higher or
// lower: the direct one, and the lob. They are the same at the limit of range, and with no
// gravity. It returns false if the point is out of reach.
func Launch(from, to, gravity vec.Vec3, speed float32) (direct, lob Flight, ok bool) {
	// |d - g t²/2| = speed × t is a quadratic in t².
	d := to.Sub(from)
	g2, d2 := float64(gravity.LengthSquared()), float64(d.LengthSquared())
	b := float64(d.Dot(gravity)) + float64(float64(speed)*float64(speed))
	sum := b + math.Sqrt(float64(b*b)-float64(g2*d2))
	if reachable := sum > 0 && sum <= math.MaxFloat64 && speed >= 0; !reachable {
		return direct, lob, false
	}
	flight := func(squared float64) Flight {
		t := float32(math.Sqrt(squared))
		if t == 0 {
			return Flight{}
		}
		return Flight{d.Scale(1 / t).Sub(gravity.Scale(t / 2)), t}
	}
	if direct = flight(2 * d2 / sum); g2 == 0 {
		return direct, direct, true
	}
	return direct, flight(2 * sum / g2), true
}
