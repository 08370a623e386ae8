package main

import "github.com/skein/skein/cmd/skeinc/internal/ir"

func within(u *unit) {
	probe, src, dst := u.param("probe"), u.param("src"), u.param("dst")
	var center corner
	for axis := range center {
		center[axis] = probe.field("Center").at(axis).splat()
	}
	radius := probe.field("Radius").splat()
	reach := limit{
		plain:  u.mul(radius, radius),
		reach:  probe.field("Radius").splat,
		wanted: probe.field("Wanted").splat,
	}
	bias, skipped := probe.field("Bias").splat(), probe.field("Limit").splat()
	points, ids, offsets := src.field("Points").columns(), src.field("IDs").first(), dst.field("Offsets").columns()
	hitIDs, distances := dst.field("IDs").first(), dst.field("Distance2").first()
	n := u.Var(u.param("n").word())
	u.variants(hasExtras(u, src), func(extras bool) {
		u.overRun(u.param("lo").word(), u.param("hi").word(), func(i, _, live value) {
			furthest := reach.plain
			if extras {
				furthest = reach.of(u, src, loader(i, 0))
			}
			var d corner
			for axis := range d {
				d[axis] = u.sub(points[axis].by(i).load(), center[axis])
			}
			id, d2 := ids.by(i).load(), u.lengthSquared(d)
			hits := u.and(u.and(live, u.less(skipped, u.add(id, bias))), u.less(d2, furthest))
			u.appendLanes(u.maskBits(hits), n,
				output{offsets[0], d[0]}, output{offsets[1], d[1]}, output{offsets[2], d[2]},
				output{hitIDs, id}, output{distances, d2})
		})
	})
	u.setResult(u.Get(n))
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
	src, offset, n := u.param("src"), u.param("offset").splat(), u.Var(u.word(0))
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
		u.appendLanes(u.maskBits(inside), n, output{u.param("dst").first(), u.add(offset, ids.by(i).load())})
	})
	u.setResult(u.Get(n))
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
