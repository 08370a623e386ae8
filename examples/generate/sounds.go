package main

import (
	"math"

	"github.com/skein/skein/vec"
)

// chime plays notes one after another, each ringing on.
func chime(notes ...float32) func(t float32) float32 {
	return func(t float32) (sum float32) {
		for i, note := range notes {
			if since := t - 0.025*float32(i*len(notes)); since > 0 {
				sum += 0.3 * vec.Sin(2*math.Pi*note*since) * vec.Exp(-since*40/float32(len(notes)*len(notes))) * min(1, 200*since)
			}
		}
		return sum
	}
}

// blast is noise that dies away. The less bright it is, the deeper.
func blast(brightness, decay float32) func(t float32) float32 {
	r, level := vec.NewRand(1, 0, 0, 0), float32(0)
	return func(t float32) float32 {
		level += brightness * (r.Range(-1, 1) - level)
		return 0.6 * level / vec.Sqrt(brightness) * vec.Exp(-decay*t)
	}
}

// drone has only whole multiples of its pitch, so it loops without a click.
func drone(pitch float32) func(t float32) float32 {
	return func(t float32) (sum float32) {
		for n := float32(1); n < 9; n++ {
			sum += vec.Sin(2*math.Pi*pitch*n*t) / n
		}
		return sum * (0.3 + 0.08*vec.Sin(2*math.Pi*18*t))
	}
}
