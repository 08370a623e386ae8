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

// listSifted lists the points of the pairs that are near the group's box, with their positions, and returns how many.
// Where siftPairs has two loops it has one, so as to load the points once.
func listSifted(u *unit) value {
	pairing, g, from := u.param("p"), newGroups(u), u.param("src").columns()
	ofLane := func(array place) value { return array.first().by(u.param("lane").word()).splat() }
	own, radius := loadBox(pairing, ofLane), ofLane(pairing.field("Reach"))
	limit, to := u.mul(radius, radius), scratchPoints(u)
	list := u.newDelayedList(output{u.param("n").field("slots").first(), u.integer(0)},
		output{to[0], u.float(0)}, output{to[1], u.float(0)}, output{to[2], u.float(0)})
	u.loop(u.word(0), u.param("paired").length(), 1, func(i value) {
		group := u.param("paired").first().by(i).word()
		first, end := g.starts.by(group).word(), g.starts.by(group).plus(1).splat()
		for lane := range u.vectors {
			slots := g.slots(group, lane)
			var p corner
			d2 := openDistance2(u, own, func(axis int) (lo, hi value) {
				p[axis] = loader(first, lane)(from[axis])
				return p[axis], p[axis]
			})
			list.add(u.maskBits(u.and(u.less(slots, end), u.atMost(d2, limit))), slots, p[0], p[1], p[2])
		}
	})
	count := list.finish()
	for _, lane := range []int{0, u.lanes} {
		to[0].by(count).plus(lane).store(u.float(math.NaN())) // so that nothing past the end is near
	}
	return count
}

func scratchPoints(u *unit) (columns [3]place) {
	for axis := range columns {
		columns[axis] = u.param("n").field("points").at(axis).first()
	}
	return columns
}

// maskNear takes two vectors of candidates at a time, which share the loads of the terms. The masks for the vector
// that begins at a candidate begin at that element too.
func maskNear(u *unit, count value) {
	n := u.param("n")
	points, masks, terms := scratchPoints(u), n.field("masks").first(), n.field("terms")
	u.loop(u.word(0), count, 2*u.lanes, func(i value) {
		c := [2]corner{fromOrigin(u, points, i, 0), fromOrigin(u, points, i, u.lanes)}
		limits := [2]value{u.negate(u.lengthSquared(c[0])), u.negate(u.lengthSquared(c[1]))}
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
