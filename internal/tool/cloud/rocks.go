package cloud

import (
	"math"
	"slices"

	"github.com/skein/skein/vec"
)

// PebbleRadius is the radius of every pebble.
const PebbleRadius = 0.5

// A Rock is a sphere.
type Rock struct {
	Center vec.Vec3
	Radius float32
}

// Rocks returns pebbles that touch about two others each, and boulders of 2 to 40 times their radius
// that touch nothing. The pebbles fill what the boulders leave of a cube, and the boulders for which
// there is no room in it crowd around it.
func Rocks(pebbleCount, boulderCount int) (pebbles, boulders []Rock) {
	const freeShare = 0.65 // of the cube, roughly
	random := vec.NewRand(4, 0, 0, 0)
	side := vec.Cbrt(float32(pebbleCount) * (4 * math.Pi / 3) / 2 / freeShare)
	for range boulderCount {
		boulder := Rock{Radius: 2 * PebbleRadius * vec.Exp(random.Range(0, vec.Log(20)))}
		for reach := side; ; reach *= 1.02 {
			boulder.Center = inCube(&random, reach)
			if boulder.clears(boulders) {
				break
			}
		}
		boulders = append(boulders, boulder)
	}
	inside := slices.DeleteFunc(slices.Clone(boulders), func(b Rock) bool {
		return max(vec.Abs(b.Center.X), vec.Abs(b.Center.Y), vec.Abs(b.Center.Z)) > side/2+b.Radius+2*PebbleRadius
	})
	for len(pebbles) < pebbleCount {
		pebble := Rock{Center: inCube(&random, side), Radius: PebbleRadius}
		if pebble.clears(inside) {
			pebbles = append(pebbles, pebble)
		}
	}
	return pebbles, boulders
}

// clears reports whether r touches none of the others, by a margin that rounding cannot close.
func (r Rock) clears(others []Rock) bool {
	for _, other := range others {
		reach := r.Radius + other.Radius + 0.01
		if other.Center.Sub(r.Center).LengthSquared() < reach*reach {
			return false
		}
	}
	return true
}
