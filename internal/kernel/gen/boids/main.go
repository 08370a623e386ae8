// Boids generates the assembly of package boids.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/skein/skein/internal/kernel/gen/simd"
)

func main() {
	simd.Generate("boids", func() {
		simd.Kernel("gather", func(u *simd.Unit) { gather(u, options{}) })
		simd.Kernel("gatherAcross", func(u *simd.Unit) { gather(u, options{across: true}) })
		simd.Kernel("gatherAhead", func(u *simd.Unit) { gather(u, options{across: true, narrow: true}) })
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
	return p.lanes(p.group.Field("sums").Field(name).Index(axis))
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

func (p part) count() operand.Mem { return p.lanes(p.group.Field("sums").Field("count")) }

// own returns the boids' own values in one of the flock's sets of columns.
func (p part) own(columns string, axis int) simd.Vec {
	base := simd.Word(build.Dereference(p.rules.Field(columns)).Index(axis).Base())
	return p.Load(simd.At(base, simd.Word(p.group.Field("First"))).Offset(p.offset))
}

func (p part) bases(columns string) [3]reg.Register {
	return simd.Bases(build.Dereference(p.rules.Field(columns)))
}

// fieldOfView returns the test of whether the boids see what lies at an offset.
func (p part) fieldOfView() func(d [3]simd.Vec) simd.Mask {
	v := [3]simd.Vec{p.own("Velocities", 0), p.own("Velocities", 1), p.own("Velocities", 2)}
	x, y, z := p.Keep(v[0]), p.Keep(v[1]), p.Keep(v[2])
	cone, magnitude := p.Keep(p.Mul(p.Length2(v), p.rule("Cone"))), p.Keep(p.Bits(1<<31-1))
	return func(d [3]simd.Vec) simd.Mask {
		dot := p.Add(p.Add(p.Mul(d[0], x), p.Mul(d[1], y)), p.Mul(d[2], z))
		ahead := p.Mul(dot, p.Apply(build.VANDPS, dot, magnitude))
		d2 := p.Mul(d[0], d[0]) // summed in place, as AVX2 has no register to spare
		p.AddProduct(d2, d[1], d[1])
		p.AddProduct(d2, d[2], d[2])
		return p.Compare(ahead, simd.GreaterEqual, p.Mul(d2, cone))
	}
}

// options are what a variant of gather pays for.
type options struct {
	across bool // the candidates may lie across a seam
	narrow bool // there is a field of view
}

func gather(u *simd.Unit, o options) {
	eachPart(u, func(p part) {
		var sees func(d [3]simd.Vec) simd.Mask
		if o.narrow {
			sees = p.fieldOfView()
		}
		batch := simd.Target("batch")
		var own [3]operand.Op
		for axis := range own {
			own[axis] = u.Keep(u.Sub(p.own("Positions", axis), u.Splat(simd.Address(batch.Field("Own").Index(axis)))))
		}
		least, personal2, zero := u.Keep(p.rule("LeastCloseness")), u.Keep(p.rule("Personal2")), u.Keep(u.Const(0))
		add := newAdder(u)
		offset, velocity, push, met := p.load("offset"), p.load("velocity"), p.load("push"), u.Load(p.count())

		positions, velocities := p.bases("Positions"), p.bases("Velocities")
		slots, j := simd.Word(build.Param("slots").Base()), simd.Word32(simd.Address(batch.Field("Run").Field("Lo")))
		measure := func(c *candidate, ahead int) {
			build.MOVL(simd.At(slots, j).Offset(4*ahead), c.slot.As32())
			for axis, d := range c.d {
				if build.VBROADCASTSS(simd.At(positions[axis], c.slot), d); o.across {
					build.VSUBPS(u.Splat(simd.Address(batch.Field("Other").Index(axis))), d, d)
				}
				build.VSUBPS(own[axis], d, d)
			}
			u.Fill(c.closeness, personal2)
			for _, d := range c.d {
				u.SubProduct(c.closeness, d, d)
			}
		}
		count := func(c *candidate) {
			var seen []simd.Mask
			if o.narrow {
				seen = append(seen, sees(c.d))
			}
			near := u.Compare(c.closeness, simd.Greater, least, seen...)
			weight := u.Greatest(c.closeness, zero)
			if o.narrow {
				weight = u.Where(near, weight)
			}
			add.finite(near, offset, c.d)
			for axis := range velocity {
				u.AddWhere(near, velocity[axis], u.Splat(simd.At(velocities[axis], c.slot)))
			}
			add.count(near, met)
			for axis := range push {
				u.AddProduct(push[axis], c.d[axis], weight)
			}
		}
		depth := 1
		if u.Wide() && !o.narrow {
			depth = 3 // the others lack the registers, and package tree allows for no more
		}
		pipeline(u, j, simd.Word32(simd.Address(batch.Field("Run").Field("Hi"))), depth, measure, count)

		p.store("offset", offset)
		p.store("velocity", velocity)
		p.store("push", push)
		u.Store(p.count(), met)
	})
}

// A candidate is one that has been measured and not yet counted.
type candidate struct {
	slot      reg.GPVirtual
	d         [3]simd.Vec
	closeness simd.Vec // see boids.Rules.LeastCloseness
}

// pipeline emits a loop over j that measures depth-1 candidates ahead of the one it counts.
// Otherwise the processor's queue fills up with instructions that wait for a distance.
func pipeline(u *simd.Unit, j, end reg.Register, depth int, measure func(c *candidate, ahead int), count func(c *candidate)) {
	ring := make([]candidate, depth)
	for i := range ring {
		ring[i] = candidate{build.GP64(), [3]simd.Vec{u.New(), u.New(), u.New()}, u.New()}
		if i < depth-1 {
			measure(&ring[i], i)
		}
	}
	done := u.NewLabel("done")
	u.Loop(j, end, 1, func() {
		for i := range ring {
			measure(&ring[(i+depth-1)%depth], depth-1)
			if count(&ring[i]); i < depth-1 {
				build.ADDQ(operand.U8(1), j)
				build.CMPQ(j, end)
				build.JEQ(done)
			}
		}
	})
	build.Label(string(done))
}

// An adder adds to the lanes of a mask in the cheapest way that its unit has.
type adder struct {
	*simd.Unit
	one, intOne operand.Op
}

func newAdder(u *simd.Unit) adder {
	a := adder{Unit: u, one: u.Keep(u.Const(1))}
	if u.Wide() {
		a.intOne = u.Bits(1)
	}
	return a
}

// finite multiplies by one or zero, which is exact. That moves the additions to the less busy
// multipliers, and spares narrow units a masking for each.
func (a adder) finite(m simd.Mask, sums, terms [3]simd.Vec) {
	if a.Wide() {
		for axis, sum := range sums {
			build.VFMADD231PS(a.one, terms[axis], m, sum)
		}
		return
	}
	factor := a.New()
	build.VANDPS(a.one, m, factor)
	for axis, sum := range sums {
		a.AddProduct(sum, terms[axis], factor)
	}
}

func (a adder) count(m simd.Mask, count simd.Vec) {
	if a.Wide() {
		build.VPADDD(a.intOne, count, m, count)
	} else {
		build.VPSUBD(m, count, count)
	}
}

func steer(u *simd.Unit) {
	eachPart(u, func(p part) {
		zero, one := u.Const(0), u.Const(1)
		neighbours := u.Apply(build.VPSUBD, u.Load(p.count()), u.Bits(1))
		u.Store(p.lanes(p.group.Field("Neighbours")), neighbours)
		others := u.Map(build.VCVTDQ2PS, neighbours)
		some, share := u.Compare(others, simd.Greater, zero), u.Div(one, others)
		var v [3]simd.Vec
		for axis := range v {
			own := p.own("Velocities", axis)
			a := u.Mul(u.Mul(share, p.sum("offset", axis)), p.rule("Cohesion"))
			mean := u.Mul(u.Sub(u.Load(p.sum("velocity", axis)), own), share)
			a = u.Add(a, u.Mul(u.Sub(mean, own), p.rule("Alignment")))
			a = u.Sub(a, u.Mul(p.rule("Repulsion"), u.Add(zero, p.sum("push", axis))))
			v[axis] = u.Add(u.Blend(some, u.Add(own, u.Mul(a, p.rule("Dt"))), own), p.lanes(p.group.Field("Kick").Index(axis)))
		}
		speed := u.Map(build.VSQRTPS, u.Length2(v))
		limited := u.Min(u.Max(speed, p.rule("MinSpeed")), p.rule("MaxSpeed"))
		scale := u.Blend(u.Compare(speed, simd.Greater, zero), u.Div(limited, speed), one)
		for axis := range v {
			u.Store(p.lanes(p.group.Field("Steered").Index(axis)), u.Mul(v[axis], scale))
		}
		for _, name := range []string{"offset", "velocity", "push"} {
			p.store(name, [3]simd.Vec{zero, zero, zero})
		}
		u.Store(p.count(), zero)
	})
}
