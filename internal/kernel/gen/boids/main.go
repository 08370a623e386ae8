// Boids generates the assembly of package boids.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"

	"github.com/skein/skein/internal/kernel/gen/simd"
)

func main() {
	simd.Generate("boids", func() {
		simd.Kernel("gather", func(u *simd.Unit) { gather(u, false) })
		simd.Kernel("gatherAhead", func(u *simd.Unit) { gather(u, true) })
		simd.Kernel("steer", steer)
	})
}

// part is the lanes of a Group that one vector covers.
type part struct {
	*simd.Unit
	group, rules gotypes.Component
	offset       int
}

func eachPart(u *simd.Unit, body func(p part)) {
	group, rules := simd.Target("group"), simd.Target("rules")
	u.Parts(func(offset int) { body(part{u, group, rules, offset}) })
}

func (p part) rule(name string) simd.Vec { return p.Splat(simd.Address(p.rules.Field(name))) }

func (p part) lanes(c gotypes.Component) operand.Mem {
	return simd.Address(c.Index(0)).Offset(p.offset)
}

func (p part) sum(name string, axis int) operand.Mem {
	return p.lanes(p.group.Field("Sums").Field(name).Index(axis))
}

func (p part) load(name string) (sums [3]simd.Vec) {
	for axis := range sums {
		sums[axis] = p.Load(p.sum(name, axis))
	}
	return sums
}

func (p part) store(name string, sums [3]simd.Vec) {
	for axis, sum := range sums {
		p.Store(p.sum(name, axis), sum)
	}
}

func (p part) count() operand.Mem { return p.lanes(p.group.Field("Sums").Field("Count")) }

// own returns the boids' own values in one of the group's sets of columns.
func (p part) own(columns string, axis int) simd.Vec {
	base := simd.Word(build.Dereference(p.group.Field(columns)).Index(axis).Base())
	return p.Load(simd.At(base, simd.Word(p.group.Field("First"))).Offset(p.offset))
}

// fieldOfView returns the test of whether the boids see what lies at an offset.
func (p part) fieldOfView() func(d [3]simd.Vec, d2 simd.Vec) simd.Mask {
	v := [3]simd.Vec{p.own("Velocities", 0), p.own("Velocities", 1), p.own("Velocities", 2)}
	x, y, z := p.Keep(v[0]), p.Keep(v[1]), p.Keep(v[2])
	cone, magnitude := p.Keep(p.Mul(p.Length2(v), p.rule("Cone"))), p.Keep(p.Bits(1<<31-1))
	return func(d [3]simd.Vec, d2 simd.Vec) simd.Mask {
		dot := p.Add(p.Add(p.Mul(d[0], x), p.Mul(d[1], y)), p.Mul(d[2], z))
		return p.Compare(p.Mul(dot, p.Apply(build.VANDPS, dot, magnitude)), simd.GreaterEqual, p.Mul(d2, cone))
	}
}

func gather(u *simd.Unit, narrow bool) {
	eachPart(u, func(p part) {
		var sees func(d [3]simd.Vec, d2 simd.Vec) simd.Mask
		if narrow {
			sees = p.fieldOfView()
		}
		var own [3]operand.Op
		for axis := range own {
			shift := u.Splat(simd.Address(simd.Target("shift").Index(axis)))
			own[axis] = u.Keep(u.Sub(p.own("Positions", axis), shift))
		}
		radius2, personal2 := u.Keep(p.rule("Radius2")), u.Keep(p.rule("Personal2"))
		zero, one, intOne := u.Keep(u.Const(0)), u.Const(1), u.Bits(1)

		offset, velocity, push := p.load("Offset"), p.load("Velocity"), p.load("Push")
		count := u.Load(p.count())

		tile := simd.Target("candidates")
		positions, ids := simd.Bases(tile.Field("Points")), simd.Word(tile.Field("IDs").Base())
		velocities, j := simd.Bases(build.Dereference(p.group.Field("Velocities"))), simd.Word(build.Param("lo"))
		u.Loop(j, simd.Word(build.Param("hi")), 1, func() {
			id := build.GP64()
			build.MOVL(simd.At(ids, j), id.As32())
			var d [3]simd.Vec
			for axis := range d {
				d[axis] = u.Sub(u.Splat(simd.At(positions[axis], j)), own[axis])
			}
			d2 := u.Length2(d)
			var seen []simd.Mask
			if narrow {
				seen = append(seen, sees(d, d2))
			}
			near := u.Compare(d2, simd.Less, radius2, seen...)
			weight := u.Max(u.Sub(u.Fetch(personal2), d2), zero)
			for axis := range d {
				if u.Wide() {
					// Multiplying by one is exact, and moves an addition to the less busy multipliers.
					build.VFMADD231PS(one, d[axis], near, offset[axis])
				} else {
					u.AddWhere(near, offset[axis], d[axis])
				}
				if narrow {
					u.AddWhere(near, push[axis], u.Mul(d[axis], weight))
				} else {
					build.VADDPS(u.Mul(d[axis], weight), push[axis], push[axis])
				}
				u.AddWhere(near, velocity[axis], u.Splat(simd.At(velocities[axis], id)))
			}
			if u.Wide() {
				build.VPADDD(intOne, count, near, count)
			} else {
				build.VPSUBD(near, count, count)
			}
		})

		p.store("Offset", offset)
		p.store("Velocity", velocity)
		p.store("Push", push)
		u.Store(p.count(), count)
	})
}

func steer(u *simd.Unit) {
	eachPart(u, func(p part) {
		zero, one := u.Const(0), u.Const(1)
		others := u.Sub(u.Map(build.VCVTDQ2PS, p.count()), one)
		some, share := u.Compare(others, simd.Greater, zero), u.Div(one, others)
		var v [3]simd.Vec
		for axis := range v {
			own := p.own("Velocities", axis)
			a := u.Mul(u.Mul(share, p.sum("Offset", axis)), p.rule("Cohesion"))
			mean := u.Mul(u.Sub(u.Load(p.sum("Velocity", axis)), own), share)
			a = u.Add(a, u.Mul(u.Sub(mean, own), p.rule("Alignment")))
			a = u.Sub(a, u.Mul(p.rule("Repulsion"), p.sum("Push", axis)))
			v[axis] = u.Add(u.Blend(some, u.Add(own, u.Mul(a, p.rule("Dt"))), own), p.lanes(p.group.Field("Kick").Index(axis)))
		}
		speed := u.Map(build.VSQRTPS, u.Length2(v))
		limited := u.Min(u.Max(speed, p.rule("MinSpeed")), p.rule("MaxSpeed"))
		scale := u.Blend(u.Compare(speed, simd.Greater, zero), u.Div(limited, speed), one)
		for axis := range v {
			u.Store(p.lanes(p.group.Field("Steered").Index(axis)), u.Mul(v[axis], scale))
		}
	})
}
