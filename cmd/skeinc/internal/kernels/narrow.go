package main

import (
	"math"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
	"github.com/skein/skein/internal/kernel/grid"
)

func narrow(u *unit) {
	storeTerms(u)
	sifted := listSifted(u)
	maskNear(u, sifted)

	n, listed := u.param("n"), u.Var(u.word(0))
	slots, dst := n.field("slots").first(), u.param("dst").first()
	for lane := range u.vectors {
		masks := n.field("masks").first().plus(lane / u.lanes)
		u.loop(u.word(0), sifted, u.lanes, func(i value) {
			u.appendLanes(masks.by(i).word(), listed, output{dst, slots.by(i).load()})
		})
		n.field("Ends").at(lane / u.lanes).store(u.Get(listed))
	}
	u.setResult(sifted)
}

// fromOrigin loads a vector of points, and measures them from the group's origin.
func fromOrigin(u *unit, columns [3]place, i value, lane int) (p corner) {
	for axis, column := range columns {
		p[axis] = u.sub(column.by(i).plus(lane).load(), u.param("n").field("Origin").at(axis).splat())
	}
	return p
}

// storeTerms gives an idle lane terms that nothing is near.
func storeTerms(u *unit) {
	n := u.param("n")
	for lane := range u.vectors {
		live := u.less(u.numbers(lane), u.spread(n.field("Len").word()))
		p := fromOrigin(u, u.param("own").columns(), n.field("First").word(), lane)
		for axis, x := range p {
			n.field("terms").at(axis).at(lane).store(u.choose(live, u.mul(x, u.float(-2)), u.float(0)))
		}
		radius := n.field("Radii").target().at(lane).load()
		near := u.mul(u.lengthSquared(p), u.float(1-grid.NarrowShare))
		far := u.mul(u.mul(radius, radius), u.float(1+grid.NarrowShare))
		constant := u.sub(u.sub(near, far), u.float(grid.NarrowFloor))
		n.field("terms").at(3).at(lane).store(u.choose(live, constant, u.float(math.Inf(1))))
	}
}

// listSifted lists the points of the pairs that their masks pass, with their positions, and returns how many.
func listSifted(u *unit) value {
	n, g, count := u.param("n"), newGroups(u), u.Var(u.word(0))
	from, to, slots := u.param("src").columns(), n.field("points").columns(), n.field("slots").first()
	paired, masks := u.param("p").field("groups").first(), u.newMaskList(u.param("p").field("masks").first())
	u.Set(masks.done, u.mul(u.param("lo").word(), u.word(groupLanes/u.lanes)))
	u.loop(u.param("lo").word(), u.param("hi").word(), 1, func(i value) {
		group := paired.by(i).word()
		first := g.starts.by(group).word()
		for lane := range u.vectors {
			outputs := []output{{slots, g.slots(group, lane)}}
			for axis, column := range to {
				outputs = append(outputs, output{column, loader(first, lane)(from[axis])})
			}
			u.appendLanes(masks.at(lane).word(), count, outputs...)
		}
		masks.next()
	})
	return u.Get(count)
}

// maskNear takes two vectors of candidates at a time, which share the loads of the terms. The masks for the vector
// that begins at a candidate begin at that element too.
func maskNear(u *unit, count value) {
	n := u.param("n")
	points, masks, terms := n.field("points").columns(), n.field("masks").first(), n.field("terms")
	u.loop(u.word(0), count, 2*u.lanes, func(i value) {
		c := [2]corner{fromOrigin(u, points, i, 0), fromOrigin(u, points, i, u.lanes)}
		var limits [2]value
		for v := range c {
			live := u.less(u.numbers(v*u.lanes), u.spread(u.sub(count, i)))
			limits[v] = u.choose(live, u.negate(u.lengthSquared(c[v])), u.float(math.NaN()))
		}
		for first := range u.vectors {
			for v, least := range leastSums(u, terms, first, c) {
				masks.by(i).plus(v*u.lanes + first/u.lanes).store(u.maskBits(u.atMost(least, limits[v])))
			}
		}
	})
}

// leastSums returns the least of −2p·c + (|p|² − r²) over the points of the vector that begins at a lane.
func leastSums(u *unit, terms place, first int, c [2]corner) (least [2]value) {
	for lane := first; lane < first+u.lanes; lane++ {
		sums := [2]value{terms.at(3).at(lane).splat(), terms.at(3).at(lane).splat()}
		for axis := range 3 {
			factor := terms.at(axis).at(lane).splat()
			for v := range sums {
				sums[v] = u.Op(ir.FMA, factor, c[v][axis], sums[v])
			}
		}
		if lane > first {
			sums = [2]value{u.least(least[0], sums[0]), u.least(least[1], sums[1])}
		}
		least = sums
	}
	return least
}
