package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/skein/skein/internal/kernel/gen/simd"
)

const (
	rankShift = 7 // a grid.Rank is two rows

	// A lane refuses a point by giving it this distance, which is beyond that of any rank.
	refused = 0x7f900000
)

// entries is a grid.Entry for each lane of a vector, in the two halves of a grid.Rank.
type entries [2]simd.Vec

func makeEntries(u *simd.Unit, distance2, id simd.Vec) entries {
	return entries{u.Apply(build.VUNPCKLPS, id, distance2), u.Apply(build.VUNPCKHPS, id, distance2)}
}

func half(rank reg.Register, i, offset int) operand.Mem {
	return operand.Mem{Base: rank, Disp: i*rowBytes + offset}
}

// gains returns the lanes in which some entry is below that of a rank, though not in their order.
func gains(u *simd.Unit, e entries, rank reg.Register, offset int) simd.Mask {
	var changed entries
	for i := range e {
		old := u.Load(half(rank, i, offset))
		changed[i] = u.Apply(build.VXORPS, u.Apply(build.VMINPD, e[i], old), old)
	}
	return nonzero(u, u.Apply(build.VORPS, changed[0], changed[1]))
}

// keepWhere returns the distances in the lanes where keep is not 0, and refuses the rest.
func keepWhere(u *simd.Unit, keep, distance2 simd.Vec) simd.Vec {
	return u.Blend(nonzero(u, keep), distance2, u.Bits(refused))
}

func lanes(c gotypes.Component, offset int) operand.Mem {
	return simd.Address(c.Index(0)).Offset(offset)
}

func centers(u *simd.Unit, packet gotypes.Component, offset int) (c corner) {
	for axis := range c {
		c[axis] = u.Load(lanes(packet.Field("Centers").Index(axis), offset))
	}
	return c
}

func reaches(u *simd.Unit) {
	packet, last := simd.Target("packet"), simd.Word(build.Param("last"))
	child := simd.At(simd.Word(build.Param("node")), simd.Word(build.Param("child")))
	returnBits(u, func(offset int) simd.Mask {
		c := centers(u, packet, offset)
		d2 := distance2(u, packet.Field("Space"), c, c, func(axis int) (lo, hi simd.Vec) {
			return u.Splat(child.Offset(axis * rowBytes)), u.Splat(child.Offset((3 + axis) * rowBytes))
		})
		shared := u.Apply(build.VANDPS, splat(u, build.Param("layers")), lanes(packet.Field("Wanted"), offset))
		return gains(u, makeEntries(u, keepWhere(u, shared, d2), splat(u, build.Param("leastID"))), last, offset)
	})
}

// distancesIn returns the high halves of a rank's entries, in the order of the lanes.
func distancesIn(u *simd.Unit, rank reg.Register, offset int) simd.Vec {
	low, high := u.Load(half(rank, 0, offset)), u.Load(half(rank, 1, offset))
	return u.Apply(build.VUNPCKHPS, u.Apply(build.VUNPCKLPS, low, high), u.Apply(build.VUNPCKHPS, low, high))
}

// admit first marks the points that some lane may take, without a branch, and then inserts those.
func admit(u *simd.Unit) {
	packet, src := simd.Target("packet"), simd.Target("src")
	furthest := u.Const(0)
	u.Parts(func(offset int) {
		marks := simd.Zeroed()
		extras := simd.Word32(simd.Address(packet.Field("Space").Field("Periodic")))
		build.ADDQ(simd.Word(src.Field("Layers").Len()), extras)
		u.IfElse(extras,
			func() { markEntering(u, packet, src, marks, offset, true) },
			func() { markEntering(u, packet, src, marks, offset, false) })
		u.EachBit(marks, func(back reg.Register) { insert(u, packet, src, back, offset) })
		build.VPMAXSD(distancesIn(u, simd.Word(build.Param("last")), offset), furthest, furthest)
	})
	fold(u, build.VPMAXSD, []simd.Vec{furthest}, packet.Field("Furthest"))
}

// markEntering keeps the distances to each point, and shifts a bit into marks that is set if some
// lane may take it. Without extras it looks for neither seams nor layers.
func markEntering(u *simd.Unit, packet, src gotypes.Component, marks reg.Register, offset int, extras bool) {
	bases, distances := simd.Bases(src.Field("Points")), column(packet, "distances")
	tooFar := u.Apply(build.VPADDD, distancesIn(u, simd.Word(build.Param("last")), offset), u.Bits(1))
	c, i := centers(u, packet, offset), simd.Word(build.Param("lo"))
	u.Loop(i, simd.Word(build.Param("hi")), 1, func() {
		var d2 simd.Vec
		if extras {
			d2 = distance2(u, packet.Field("Space"), c, c, func(axis int) (lo, hi simd.Vec) {
				x := u.Splat(simd.At(bases[axis], i))
				return x, x
			})
			u.If(simd.Word(src.Field("Layers").Len()), func() {
				layers := u.Splat(simd.At(column(src, "Layers"), i))
				u.Set(d2, keepWhere(u, u.Apply(build.VANDPS, layers, lanes(packet.Field("Wanted"), offset)), d2))
			})
		} else {
			var d corner
			for axis := range d {
				d[axis] = u.Sub(u.Splat(simd.At(bases[axis], i)), c[axis])
			}
			d2 = u.Length2(d)
		}
		u.Store(operand.Mem{Base: distances}, d2)
		build.ADDQ(operand.U8(rowBytes), distances)
		mark := u.MaskBits(u.IntGreater(tooFar, d2)) // becomes 1, unless it is 0
		build.ADDQ(operand.U32(1<<simd.Group-1), mark)
		build.SHRQ(operand.U8(simd.Group), mark)
		build.ADDQ(marks, marks)
		build.ADDQ(mark, marks)
	})
}

// insert passes the point that is so far back from the run's last down all the ranks, which each keep the lesser.
func insert(u *simd.Unit, packet, src gotypes.Component, back reg.Register, offset int) {
	slot := simd.Word(build.Param("hi"))
	build.SUBQ(operand.U8(1), slot)
	build.SUBQ(back, slot)
	id := u.SplatInt(slot)
	u.If(simd.Word(src.Field("IDs").Len()), func() { u.Set(id, u.Splat(simd.At(column(src, "IDs"), slot))) })
	build.SUBQ(simd.Word(build.Param("lo")), slot)
	build.SHLQ(operand.U8(rowShift-2), slot)
	d2 := u.Load(simd.At(column(packet, "distances"), slot))
	point := makeEntries(u, keepWhere(u, u.Apply(build.VXORPS, id, lanes(packet.Field("Self"), offset)), d2), id)

	rank, i := column(packet, "Ranks"), simd.Zeroed()
	u.Loop(i, simd.Word(packet.Field("Ranks").Len()), 1, func() {
		for i := range point {
			old := u.Load(half(rank, i, offset))
			u.Store(half(rank, i, offset), u.Apply(build.VMINPD, point[i], old))
			build.VMAXPD(old, point[i], point[i])
		}
		build.ADDQ(operand.U32(1<<rankShift), rank)
	})
}
