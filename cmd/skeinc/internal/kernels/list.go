package main

import "github.com/skein/skein/cmd/skeinc/internal/ir"

// within lists in three loops, as appending a vector costs more than testing it, and most have no hit. The first tests
// every vector against each lane, the second drops those with no hit, and the third appends.
func within(u *unit) {
	tested, kept := u.Var(u.word(0)), u.Var(u.word(0))
	masks, places := u.param("dst").field("masks").first(), u.param("dst").field("places").first()
	u.variants(u.param("probes").field("Shifts").at(0).length(), func(shifted bool) {
		u.variants(hasExtras(u, u.param("src")), func(extras bool) { testLanes(u, tested, shifted, extras) })
	})
	u.overRun(u.word(0), u.Get(tested), func(i, _, live value) {
		mask := masks.by(i).load()
		some := u.maskBits(u.and(live, u.less(u.integer(0), mask)))
		u.appendLanes(some, kept, output{masks, mask}, output{places, places.by(i).load()})
	})
	u.Op(ir.Leave, u.isZero(u.Get(kept)))
	u.variants(u.param("probes").field("Shifts").at(0).length(), func(shifted bool) {
		appendHits(u, u.Get(kept), shifted)
	})
}

func centerOf(probes place, lane value) (center corner) {
	for axis := range center {
		center[axis] = probes.field("Centers").at(axis).first().by(lane).splat()
	}
	return center
}

// offsets returns those from a centre to the vector of points that begins at i.
func offsets(u *unit, points [3]place, center corner, i value, shifted bool) (d corner) {
	for axis, from := range center {
		if shifted {
			from = u.sub(from, u.param("probes").field("Shifts").at(axis).first().by(i).load())
		}
		d[axis] = u.sub(points[axis].by(i).load(), from)
	}
	return d
}

func testLanes(u *unit, tested *ir.Var, shifted, extras bool) {
	probes, src, dst := u.param("probes"), u.param("src"), u.param("dst")
	points, ids := src.field("Points").columns(), src.field("IDs").first()
	masks, places := dst.field("masks").first(), dst.field("places").first()
	u.loop(u.param("lo").word(), u.param("hi").word(), 1, func(lane value) {
		own := func(name string) value { return probes.field(name).first().by(lane).splat() }
		center, radius, bias, skipped := centerOf(probes, lane), own("Radii"), own("bias"), own("limit")
		reach := limit{
			plain:  u.mul(radius, radius),
			reach:  func() value { return radius },
			wanted: func() value { return own("Wanted") },
		}
		u.overRun(u.word(0), u.param("n").word(), func(i, _, live value) {
			furthest := reach.plain
			if extras {
				furthest = reach.of(u, src, loader(i, 0))
			}
			isOther := u.and(live, u.less(skipped, u.add(ids.by(i).load(), bias)))
			isNear := u.less(u.lengthSquared(offsets(u, points, center, i, shifted)), furthest)
			masks.by(u.Get(tested)).store(u.maskBits(u.and(isOther, isNear)))
			places.by(u.Get(tested)).store(u.add(u.Op(ir.Shl, i, u.word(2)), lane)) // i is a multiple of 4
			u.increase(tested, u.word(1))
		})
	})
}

func appendHits(u *unit, vectors value, shifted bool) {
	src, dst, n := u.param("src"), u.param("dst"), u.Var(u.word(0))
	points, to := src.field("Points").columns(), dst.field("Offsets").columns()
	u.loop(u.word(0), vectors, 1, func(k value) {
		where := dst.field("places").first().by(k).word()
		lane := u.and(where, u.word(groupLanes-1))
		i := u.Op(ir.Shr, u.sub(where, lane), u.word(2))
		d := offsets(u, points, centerOf(u.param("probes"), lane), i, shifted)
		u.appendLanes(dst.field("masks").first().by(k).word(), n,
			output{to[0], d[0]}, output{to[1], d[1]}, output{to[2], d[2]},
			output{dst.field("IDs").first(), src.field("IDs").first().by(i).load()},
			output{dst.field("Distance2").first(), u.lengthSquared(d)})
		dst.field("Ends").first().by(lane).store(u.Get(n))
	})
}

const frustumPlanes = 6

// heightAbove returns the distance from a plane, given a function that multiplies by its normal on one axis.
func heightAbove(u *unit, plane place, term func(axis int, normal value) value) value {
	sum := term(0, plane.at(0).splat())
	for axis := 1; axis < 3; axis++ {
		sum = u.add(sum, term(axis, plane.at(axis).splat()))
	}
	return u.add(sum, plane.at(3).splat())
}

func cull(u *unit) {
	src, offset := u.param("src"), u.param("offset").splat()
	list := u.newDelayedList(output{u.param("dst").first(), u.integer(0)})
	points, ids, radii := src.field("Points").columns(), src.field("IDs").first(), src.field("Radii").first()
	u.overRun(u.param("lo").word(), u.param("hi").word(), func(i, _, inside value) {
		for _, column := range append(points[:], radii) {
			column.by(i).prefetch(1024)
		}
		p := corner{points[0].by(i).load(), points[1].by(i).load(), points[2].by(i).load()}
		least := u.negate(radii.by(i).load())
		for plane := range frustumPlanes {
			height := heightAbove(u, u.param("planes").at(plane), func(axis int, normal value) value {
				return u.mul(p[axis], normal)
			})
			inside = u.and(inside, u.atMost(least, height))
		}
		list.add(u.maskBits(inside), u.add(offset, ids.by(i).load()))
	})
	u.setResult(list.finish())
}

// cullNode returns a bit for each lane that is outside some plane.
func cullNode(u *unit) {
	u.setResult(u.groupBits(func(lane int) value {
		b := loadBox(u.param("node"), func(lanes place) value { return lanes.at(lane).load() })
		least, outside := u.negate(u.param("radii").at(lane).load()), u.Bool(false)
		for plane := range frustumPlanes {
			height := heightAbove(u, u.param("planes").at(plane), func(axis int, normal value) value {
				return u.greatest(u.mul(b.lo[axis], normal), u.mul(b.hi[axis], normal))
			})
			outside = u.Op(ir.Or, outside, u.less(height, least))
		}
		return outside
	}))
}
