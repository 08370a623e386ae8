package vec

import (
	"fmt"
	"math"
	"math/bits"
)

// Rand is a stream of random numbers that depends on its key alone, so a system
// can make one for each entity in each step, on any worker and in any order, and
// a snapshot has nothing to save. It is a small value: a copy repeats the
// stream, and the zero value is a valid stream.
//
// The generator is SplitMix64. It is not fit for secrets.
type Rand struct{ state uint64 }

// weyl is 2^64 divided by the golden ratio. It is odd, so adding it over and
// over visits every state.
const weyl = 0x9e3779b97f4a7c15

// NewRand returns the stream with the given key. Keys that differ in any part,
// even by one bit, give unrelated streams. Use stream to tell apart the
// purposes for which one entity draws numbers in one step.
func NewRand(seed, step, entity, stream uint64) Rand {
	state := scramble(seed + weyl)
	state = scramble(state + weyl + step)
	state = scramble(state + weyl + entity)
	return Rand{scramble(state + weyl + stream)}
}

// scramble is a bijection in which every bit of the input affects every bit of
// the output.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Uint64 returns 64 random bits.
func (r *Rand) Uint64() uint64 {
	r.state += weyl
	return scramble(r.state)
}

// Float32 returns a uniform multiple of 2^-24 in [0, 1).
func (r *Rand) Float32() float32 { return float32(float32(int32(r.Uint64()>>40)) * 0x1p-24) }

// Range returns a uniform number in [lo, hi), never hi itself, or lo if that
// range is empty. The bounds must be finite.
func (r *Rand) Range(lo, hi float32) float32 {
	u := float64(r.Float32())
	if hi <= lo {
		return lo
	}
	x := float32(mulAdd(u, float64(hi)-float64(lo), float64(lo)))
	if x >= hi {
		// Rounding robs lo of half its share and hands that much to hi.
		return lo
	}
	return x
}

// IntN returns a uniform integer in [0, n), with no bias. It panics if n ≤ 0.
func (r *Rand) IntN(n int) int {
	if n <= 0 {
		panic(fmt.Sprintf("vec: Rand.IntN(%d) has no value to return; pass a positive n", n))
	}
	// Lemire's method: the high word of the product is the answer, and a low word
	// below 2^64 mod n marks the draws that would make some answers likelier.
	bound := uint64(n)
	for {
		hi, lo := bits.Mul64(r.Uint64(), bound)
		if lo >= bound || lo >= -bound%bound {
			return int(hi)
		}
	}
}

// Normal returns a normally distributed number with mean 0 and standard
// deviation 1. Its magnitude is below 7.5.
func (r *Rand) Normal() float32 {
	// Box and Muller's method: 40 bits set the radius and 24 the angle.
	b := r.Uint64()
	u := float64(float64(int64(b>>24)+1) * 0x1p-40)
	_, cos := sinCosTurn(uint32(b << 8))
	return float32(math.Sqrt(-2*logPositive(u)) * cos)
}

// UnitVec2 returns a direction, uniform on the unit circle.
func (r *Rand) UnitVec2() Vec2 {
	sin, cos := sinCosTurn(uint32(r.Uint64()))
	return Vec2{float32(cos), float32(sin)}
}

// UnitVec3 returns a direction, uniform on the unit sphere.
func (r *Rand) UnitVec3() Vec3 {
	// Slices of a sphere of equal thickness have equal areas, so Z is uniform.
	b := r.Uint64()
	z := float64((float64(int32(b>>32)) + 0.5) * 0x1p-31)
	ring := math.Sqrt((1 - z) * (1 + z))
	sin, cos := sinCosTurn(uint32(b))
	return Vec3{float32(ring * cos), float32(ring * sin), float32(z)}
}

// sinCosTurn returns the sine and cosine of turn/2^32 of a full turn.
func sinCosTurn(turn uint32) (sin, cos float64) {
	offset := float64(float64(int32(turn<<2)) * (math.Pi / 2 * 0x1p-32))
	return sinCosQuadrant(int((turn+1<<29)>>30), offset)
}
