package main

import (
	"math"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
)

// A lane refuses a point by giving it this distance, which is beyond that of any rank.
const refused = 0x7f900000

// entries is a grid.Entry for each lane of a vector, in the two halves of a grid.Rank.
type entries = [2]value

func makeEntries(u *unit, distance2, id value) entries { return u.interleave(ir.F64, 4, id, distance2) }

// halfOf returns where half number i of a rank has the entries of the vector that begins at a lane.
func halfOf(rank place, i, lane int) place { return rank.at((i*groupLanes + lane) / 2) }

// refuseWhere returns the distances, but refuses the lanes of a mask.
func refuseWhere(u *unit, mask, distance2 value) value {
	return u.choose(mask, u.Const(ir.F32, refused), distance2)
}

func measureNode(u *unit) {
	query, dst, node := u.param("query"), u.param("dst"), u.param("node")
	own := loadBox(query.field("Box"), place.splat)
	var keys []value
	for lane := range u.vectors {
		d2 := distance2(u, query.field("Space"), own, inNode(node, lane))
		key := u.Op(ir.Or, u.and(u.bits(d2), u.integer(-groupLanes)), u.numbers(lane))
		key = u.choose(u.less(u.integer(-1), node.field("Children").at(lane).load()), key, u.integer(math.MaxInt32))
		dst.field("Keys").at(lane).store(key)
		keys = append(keys, key)
	}
	dst.field("First").store(u.reduce(ir.Min, keys))

	// A lane's bias makes its own key the greatest integer. Greater keys then wrap around to the
	// least integers, and keep their order.
	for lane := range u.vectors {
		end := u.integer(math.MaxInt32)
		bias := u.sub(end, keys[lane/u.lanes])
		least := u.add(end, bias)
		for other := range groupLanes {
			least = u.Op(ir.Min, least, u.add(bias, dst.field("Keys").at(other).splat()))
		}
		dst.field("Next").at(lane).store(u.sub(least, bias))
	}
}

// idsOr returns the ids that load takes from the parameter src, or if it has none the places.
func idsOr(u *unit, places value, load func(first place) value) value {
	column, ids := u.param("src").field("IDs"), u.Var(places)
	u.unlessZero(column.length(), func() { u.Set(ids, load(column.first())) })
	return u.Get(ids)
}

func measurePoints(u *unit) {
	query, src, first := u.param("query"), u.param("src"), u.param("first").word()
	points := src.field("Points").columns()
	// A prefetch never faults, so the ids may be absent.
	for _, column := range append(points[:], src.field("IDs").first()) {
		ahead := column.by(u.param("ahead").word())
		ahead.prefetch(0)
		ahead.prefetch(4*groupLanes - 8)
	}
	own := loadBox(query.field("Box"), place.splat)
	u.setResult(u.groupBits(func(lane int) value {
		d2 := distance2(u, query.field("Space"), own, inPoints(points, loader(first, lane)))
		ids := idsOr(u, u.add(u.spread(first), u.numbers(lane)), loader(first, lane))
		for i, half := range makeEntries(u, d2, ids) {
			halfOf(u.param("dst"), i, lane).store(half)
		}
		return u.atMost(d2, query.field("Radius2").splat())
	}))
}

// centers returns the packet's centres in the vector that begins at a lane.
func centers(u *unit, lane int) (b box) {
	for axis := range b.lo {
		b.lo[axis] = u.param("packet").field("Centers").at(axis).at(lane).load()
	}
	b.hi = b.lo
	return b
}

// refuseUnwanted refuses the lanes that want none of some layers.
func refuseUnwanted(u *unit, lane int, layers, distance2 value) value {
	return refuseWhere(u, u.isZero(u.and(layers, u.param("packet").field("Wanted").at(lane).load())), distance2)
}

// reaches returns bits that are not all 0 if some entry is below that of the last rank.
func reaches(u *unit) {
	child := loadBox(u.param("node"), func(lanes place) value {
		return lanes.first().by(u.param("child").word()).splat()
	})
	u.setResult(u.groupBits(func(lane int) value {
		d2 := distance2(u, u.param("packet").field("Space"), centers(u, lane), func(axis int) (lo, hi value) {
			return child.lo[axis], child.hi[axis]
		})
		d2 = refuseUnwanted(u, lane, u.param("layers").splat(), d2)
		changes := u.integer(0)
		for i, half := range makeEntries(u, d2, u.param("leastID").splat()) {
			old := halfOf(u.param("last"), i, lane).load()
			changes = u.Op(ir.Or, changes, u.bits(u.Op(ir.Xor, u.least(half, old), old)))
		}
		return u.Op(ir.NotEqual, changes, u.integer(0))
	}))
}

// lastDistances returns the high halves of the last rank's entries, in the order of the lanes.
func lastDistances(u *unit, lane int) value {
	mixed := u.interleave(ir.I32, 4, halfOf(u.param("last"), 0, lane).load(), halfOf(u.param("last"), 1, lane).load())
	return u.interleave(ir.I32, 4, mixed[0], mixed[1])[1]
}

// admit first marks the points that some lane may take, without a branch, and then inserts those.
func admit(u *unit) {
	packet := u.param("packet")
	var furthest []value
	for lane := range u.vectors {
		marks := u.Var(u.word(0))
		extras := u.add(packet.field("Space").field("Periodic").word(), u.param("src").field("Layers").length())
		u.variants(extras, func(extras bool) { markEntering(u, marks, lane, extras) })
		u.eachBit(u.Get(marks), func(back value) { insert(u, back, lane) })
		furthest = append(furthest, lastDistances(u, lane))
	}
	packet.field("Furthest").store(u.reduce(ir.Max, furthest))
}

// markEntering keeps the distances to each point, and shifts a bit into marks that is set if some
// lane may take it. Without extras it looks for neither seams nor layers.
func markEntering(u *unit, marks *ir.Var, lane int, extras bool) {
	packet, src := u.param("packet"), u.param("src")
	points, distances := src.field("Points").columns(), packet.field("distances").first().first()
	kept := u.Var(u.word(0))
	own, tooFar := centers(u, lane), u.add(lastDistances(u, lane), u.integer(1))
	u.loop(u.param("lo").word(), u.param("hi").word(), 1, func(i value) {
		splat := func(first place) value { return first.by(i).splat() }
		d2 := new(ir.Var{Type: ir.F32})
		if extras {
			u.Set(d2, distance2(u, packet.field("Space"), own, inPoints(points, splat)))
			u.unlessZero(src.field("Layers").length(), func() {
				u.Set(d2, refuseUnwanted(u, lane, splat(src.field("Layers").first()), u.Get(d2)))
			})
		} else {
			var d corner
			for axis := range d {
				d[axis] = u.sub(splat(points[axis]), own.lo[axis])
			}
			u.Set(d2, u.lengthSquared(d))
		}
		distances.by(u.Get(kept)).store(u.Get(d2))
		u.increase(kept, u.word(groupLanes))
		takers := u.maskBits(u.less(u.bits(u.Get(d2)), tooFar))
		isTaken := u.Op(ir.Shr, u.add(takers, u.word(1<<groupLanes-1)), u.word(groupLanes))
		u.Set(marks, u.add(u.Op(ir.Shl, u.Get(marks), u.word(1)), isTaken))
	})
}

// insert passes the point that is so far back from the run's last down all the ranks, which each keep the lesser.
func insert(u *unit, back value, lane int) {
	packet := u.param("packet")
	slot := u.sub(u.sub(u.param("hi").word(), u.word(1)), back)
	id := idsOr(u, u.spread(slot), func(first place) value { return first.by(slot).splat() })
	d2 := packet.field("distances").first().by(u.sub(slot, u.param("lo").word())).first().load()
	halves := makeEntries(u, refuseWhere(u, u.Op(ir.Equal, id, packet.field("Self").at(lane).load()), d2), id)
	point, ranks := [2]*ir.Var{u.Var(halves[0]), u.Var(halves[1])}, packet.field("Ranks").first()
	u.loop(u.word(0), u.mul(packet.field("Ranks").length(), u.word(groupLanes)), groupLanes, func(entry value) {
		for i, half := range point {
			held := halfOf(ranks, i, lane).by(entry)
			old := held.load()
			held.store(u.least(u.Get(half), old))
			u.Set(half, u.greatest(u.Get(half), old))
		}
	})
}
