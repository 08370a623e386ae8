package oracle

import (
	"math"

	"github.com/skein/skein/vec"
)

// A shape places point number i. Most spread their points over about side units from the origin on.
type shape struct {
	name  string
	place func(r *vec.Rand, i int, side float32) vec.Vec3
}

// Shapes is how many there are. So many consecutive seeds draw each of them.
const Shapes = len(shapes)

var shapes = [...]shape{
	{name: "uniform", place: uniform},
	{name: "lattice in order", place: lattice},
	{name: "lattice with repeats", place: func(r *vec.Rand, _ int, side float32) vec.Vec3 {
		return lattice(r, r.IntN(1+int(side*side*side)/3), side)
	}},
	{name: "shell", place: func(r *vec.Rand, _ int, side float32) vec.Vec3 { return r.UnitVec3().Scale(side) }},
	{name: "shell round a point", place: func(r *vec.Rand, i int, side float32) vec.Vec3 {
		return r.UnitVec3().Scale(side * float32(min(i%50, 1)))
	}},
	{name: "tilted plane", place: func(r *vec.Rand, i int, side float32) vec.Vec3 {
		p := uniform(r, i, side)
		return vec.Vec3{X: p.X, Y: p.Y, Z: p.X - p.Y/2}
	}},
	{name: "flat", place: func(r *vec.Rand, i int, side float32) vec.Vec3 {
		return uniform(r, i, side).Mul(vec.Vec3{X: 3, Y: 3})
	}},
	{name: "line along z", place: func(_ *vec.Rand, i int, _ float32) vec.Vec3 {
		return vec.Vec3{X: 1, Y: -2, Z: float32(i) / 4}
	}},
	{name: "one spot", place: func(*vec.Rand, int, float32) vec.Vec3 { return vec.Vec3{X: 1, Y: 2, Z: 3} }},
	{name: "one spot with strays", place: func(r *vec.Rand, i int, side float32) vec.Vec3 {
		if i%211 == 7 {
			return uniform(r, i, 100*side)
		}
		return vec.Vec3{X: 1, Y: 2, Z: 3}
	}},
	{name: "adjacent floats", place: func(r *vec.Rand, i int, side float32) vec.Vec3 {
		return uniform(r, i, side/2).Add(vec.Vec3{X: 1 << 23, Y: -1 << 24, Z: 1 << 22})
	}},
	{name: "power law", place: func(r *vec.Rand, _ int, side float32) vec.Vec3 {
		u := r.Range(1e-3, 1)
		return r.UnitVec3().Scale(side / 100 / (u * u * u))
	}},
	{name: "exponential spacing", place: func(r *vec.Rand, _ int, _ float32) vec.Vec3 {
		return vec.Vec3{X: 1, Y: 0.5, Z: -1}.Scale(vec.Exp(r.Range(-100, 88)))
	}},
	{name: "nested clusters", place: func(r *vec.Rand, i int, side float32) (p vec.Vec3) {
		for range 5 {
			p = p.Add(lattice(r, r.IntN(3)*3, 2).Scale(side))
			side /= 9
		}
		return p.Add(uniform(r, i, side))
	}},
	{name: "denormal", place: func(r *vec.Rand, i int, side float32) vec.Vec3 {
		return uniform(r, i, side).Sub(vec.Vec3{X: 2}).Scale(3 * math.SmallestNonzeroFloat32)
	}},
	{name: "squares underflow", place: func(r *vec.Rand, i int, side float32) vec.Vec3 {
		return uniform(r, i, side).Scale(3e-23)
	}},
	{name: "squares overflow", place: func(r *vec.Rand, i int, side float32) vec.Vec3 {
		return uniform(r, i, side).Scale(2e18)
	}},
	{name: "differences overflow", place: func(r *vec.Rand, i int, side float32) vec.Vec3 {
		if i%3 == 0 {
			return uniform(r, i, side)
		}
		return r.UnitVec3().Scale(math.MaxFloat32)
	}},
}

func uniform(r *vec.Rand, _ int, side float32) vec.Vec3 {
	return vec.Vec3{X: r.Range(0, side), Y: r.Range(0, side), Z: r.Range(0, side)}
}

func lattice(_ *vec.Rand, i int, side float32) vec.Vec3 {
	n := int(side)
	return vec.Vec3{X: float32(i % n), Y: float32(i / n % n), Z: float32(i / n / n)}
}
