package main

import (
	"github.com/skein/skein/cmd/skeinc/internal/ir"
	"github.com/skein/skein/internal/kernel/grid"
)

// pair tests each listed group against all lanes at once, and then reads the masks lane by lane.
func pair(u *unit) {
	pairing, list, count := u.param("pairing"), u.param("list").first(), u.param("list").length()
	masks, paired := pairing.field("lanesOf").first(), pairing.field("groups").first()
	masks.by(count).store(u.integer(0))
	for lane := range u.vectors {
		maskGroups(u, lane, masks)
	}
	n, bit := u.Var(u.word(0)), u.Var(u.integer(1))
	u.loop(u.word(0), u.param("lanes").word(), 1, func(lane value) {
		u.loop(u.word(0), count, u.lanes, func(i value) {
			passes := u.less(u.integer(0), u.and(u.Get(bit), masks.by(i).load()))
			u.appendLanes(u.maskBits(passes), n, output{paired, list.by(i).load()})
		})
		pairing.field("Ends").first().by(lane).store(u.Get(n))
		u.increase(bit, u.Get(bit))
	})
	u.setResult(u.Get(n))
}

// maskGroups adds the bits of the vector that begins at a lane to the mask of each listed group.
func maskGroups(u *unit, lane int, masks place) {
	pairing, src := u.param("pairing"), u.param("src")
	own := loadBox(pairing, func(lanes place) value { return lanes.at(lane).load() })
	radius, boxes := pairing.field("Reach").at(lane).load(), src.field("Boxes").first()
	reach := limit{
		plain:  u.mul(radius, radius),
		reach:  func() value { return radius },
		wanted: pairing.field("Wanted").at(lane).load,
	}
	u.variants(hasExtras(u, src), func(extras bool) {
		u.loop(u.word(0), u.param("list").length(), 1, func(i value) {
			group := u.param("list").first().by(i).word()
			if lane == 0 {
				prefetchGroup(u, group)
			}
			other := boxes.by(group)
			var gaps corner
			for axis := range gaps {
				above := u.sub(other.field("Lo").at(axis).splat(), own.hi[axis])
				gaps[axis] = u.greatest(u.greatest(above, u.sub(own.lo[axis], other.field("Hi").at(axis).splat())),
					u.float(0))
			}
			furthest := reach.plain
			if extras {
				furthest = reach.of(u, src, func(first place) value { return first.by(group).splat() })
			}
			bits := u.maskBits(u.atMost(u.lengthSquared(gaps), furthest))
			if lane > 0 {
				bits = u.Op(ir.Or, u.Op(ir.Shl, bits, u.word(lane)), masks.by(i).word())
			}
			masks.by(i).store(bits)
		})
	})
}

// prefetchGroup asks for the end of a group in each column. Its start is the end of the group before.
func prefetchGroup(u *unit, group value) {
	columns, end := u.param("pairing").field("Prefetched"), u.param("starts").first().by(group).plus(1).word()
	offset := u.Op(ir.Shl, end, u.word(2))
	for i := range grid.PrefetchedColumns {
		columns.at(i).target().by(offset).prefetch(-4)
	}
}

func siftPairs(u *unit) {
	pairing, g := u.param("pairing"), newGroups(u)
	paired := pairing.field("groups").first()
	u.variants(hasExtras(u, u.param("src")), func(extras bool) { maskPairs(u, &g, paired, extras) })

	n, masks := u.Var(u.word(0)), u.newMaskList(pairing.field("masks").first())
	u.loop(u.word(0), u.param("ends").length(), 1, func(i value) {
		g.appendSlots(paired.by(i).word(), masks, n)
		u.param("ends").first().by(i).store(u.Get(n))
		masks.next()
	})
}

// maskPairs is the first loop of siftPairs. Without extras it looks for neither radii nor layers.
func maskPairs(u *unit, g *groups, paired place, extras bool) {
	pairing, src := u.param("pairing"), u.param("src")
	points, masks := src.field("Points").columns(), u.newMaskList(pairing.field("masks").first())
	done, lanes := u.Var(u.word(0)), u.Var(u.word(0))
	nextLane, after := u.Enter(), new(ir.Block)
	lane := u.Get(lanes)
	ofLane := func(array place) value { return array.first().by(lane).splat() }
	end := pairing.field("Ends").first().by(lane).word()
	u.If(u.less(u.Get(done), end), func() {
		own, radius := loadBox(pairing, ofLane), ofLane(pairing.field("Reach"))
		reach := limit{
			plain: u.mul(radius, radius), reach: func() value { return radius },
			wanted: func() value { return ofLane(pairing.field("Wanted")) },
		}
		u.loop(u.Get(done), end, 1, func(i value) {
			group := paired.by(i).word()
			first := g.starts.by(group).word()
			for part := range u.vectors {
				d2, furthest := openDistance2(u, own, inPoints(points, loader(first, part))), reach.plain
				if extras {
					furthest = reach.of(u, src, loader(first, part))
				}
				masks.at(part).store(u.maskBits(u.and(g.live(group, part), u.atMost(d2, furthest))))
			}
			masks.next()
		})
	})
	u.Set(done, end)
	u.increase(lanes, u.word(1))
	u.Branch(u.less(end, u.param("ends").length()), nextLane, after)
	u.Start(after)
}
