package main

import "github.com/skein/skein/cmd/skeinc/internal/ir"

// A box is one in each lane.
type box struct{ lo, hi corner }

// boxes loads one axis of a box in each lane. For points, lo and hi are one value.
type boxes func(axis int) (lo, hi value)

// loadBox loads from a struct with the fields Lo and Hi, which each have an element for each axis.
func loadBox(of place, load func(place) value) (b box) {
	for axis := range b.lo {
		b.lo[axis] = load(of.field("Lo").at(axis))
		b.hi[axis] = load(of.field("Hi").at(axis))
	}
	return b
}

func inNode(node place, lane int) boxes {
	return func(axis int) (lo, hi value) {
		return node.field("Lo").at(axis).at(lane).load(), node.field("Hi").at(axis).at(lane).load()
	}
}

func inPoints(columns [3]place, load func(first place) value) boxes {
	return func(axis int) (lo, hi value) {
		x := load(columns[axis])
		return x, x
	}
}

// loader returns a function that loads the vector that begins some lanes after element i of a column.
func loader(i value, lane int) func(first place) value {
	return func(first place) value { return first.by(i).plus(lane).load() }
}

// distance2 is grid.Space.gap on each axis, squared and summed. It loads the other box an axis at a time, and again
// if there are seams, since AVX2 has too few registers to keep it.
func distance2(u *unit, space place, own box, other boxes) value {
	var gaps [3]*ir.Var
	for axis := range gaps {
		lo, hi := other(axis)
		gaps[axis] = u.Var(u.greatest(u.sub(lo, own.hi[axis]), u.sub(own.lo[axis], hi)))
	}
	u.unlessZero(space.field("Periodic").word(), func() {
		for axis, gap := range gaps {
			lo, hi := other(axis)
			period := space.field("Period").at(axis).splat()
			across := u.least(u.sub(own.lo[axis], u.sub(hi, period)), u.sub(lo, u.sub(own.hi[axis], period)))
			u.Set(gap, u.least(u.Get(gap), across))
		}
	})
	var positive corner
	for axis, gap := range gaps {
		positive[axis] = u.greatest(u.Get(gap), u.float(0))
	}
	return u.lengthSquared(positive)
}

// openDistance2 is distance2 where there are no seams. It measures from the other box's point that is nearest to the
// own box's low corner, to the own box's point that is nearest to that.
func openDistance2(u *unit, own box, other boxes) value {
	var gaps corner
	for axis := range gaps {
		nearest, hi := other(axis)
		if hi != nearest {
			nearest = u.least(u.greatest(nearest, own.lo[axis]), hi)
		}
		gaps[axis] = u.sub(nearest, u.least(u.greatest(nearest, own.lo[axis]), own.hi[axis]))
	}
	return u.lengthSquared(gaps)
}

// A limit is how far a query reaches. The functions load what only some queries need.
type limit struct {
	plain         value // the square, for what has no radius
	reach, wanted func() value
}

// of returns the squared distance that each lane must keep within, which is negative where no layer is wanted.
// The struct src has the columns Radii and Layers, and load takes the lanes from one.
func (l limit) of(u *unit, src place, load func(first place) value) value {
	result := u.Var(l.plain)
	u.unlessZero(src.field("Radii").length(), func() {
		sum := u.greatest(u.add(l.reach(), load(src.field("Radii").first())), u.float(0))
		u.Set(result, u.mul(sum, sum))
	})
	u.unlessZero(src.field("Layers").length(), func() {
		shared := u.and(l.wanted(), load(src.field("Layers").first()))
		u.Set(result, u.choose(u.isZero(shared), u.float(-1), u.Get(result)))
	})
	return u.Get(result)
}

// hasExtras returns a Word that is 0 if src has neither radii nor layers.
func hasExtras(u *unit, src place) value {
	return u.add(src.field("Radii").length(), src.field("Layers").length())
}
