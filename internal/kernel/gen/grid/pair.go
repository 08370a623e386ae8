package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/skein/skein/internal/kernel/gen/simd"
)

// The points that the next block needs lie about this many bytes further along each row of groups.
const nextBlock = 3 * rowBytes

// pair tests each listed group against all lanes at once, and then reads the masks lane by lane.
func pair(u *simd.Unit) {
	pairing := simd.Target("pairing")
	masks := build.GP64()
	build.LEAQ(simd.Address(pairing.Field("lanesOf").Index(0)), masks)
	list, count := simd.Word(build.Param("list").Base()), simd.Word(build.Param("list").Len())
	u.Store(simd.At(masks, count), u.Const(0))
	u.Parts(func(offset int) { maskGroups(u, pairing, offset, masks, list, count) })

	ends, groups := build.GP64(), column(pairing, "groups")
	build.LEAQ(simd.Address(pairing.Field("Ends").Index(0)), ends)
	n, lane, bit, zero := simd.Zeroed(), simd.Zeroed(), u.Bits(1), u.Const(0)
	u.Loop(lane, simd.Word(build.Param("lanes")), 1, func() {
		i := simd.Zeroed()
		u.Loop(i, count, u.Lanes, func() {
			passes := u.IntGreater(u.Apply(build.VANDPS, bit, simd.At(masks, i)), zero)
			u.Append(passes, n, func(int) reg.Register { return groups }, u.Load(simd.At(list, i)))
		})
		build.MOVL(n.As32(), simd.At(ends, lane))
		build.VPADDD(bit, bit, bit)
	})
	build.Store(n, build.ReturnIndex(0))
}

// maskGroups adds the bits of one vector's lanes to the mask of each listed group.
func maskGroups(u *simd.Unit, pairing gotypes.Component, offset int, masks, list, count reg.Register) {
	src := simd.Target("src")
	var from, to corner
	for axis := range from {
		from[axis] = u.Load(lanes(pairing.Field("Lo").Index(axis), offset))
		to[axis] = u.Load(lanes(pairing.Field("Hi").Index(axis), offset))
	}
	reach, zero := u.Load(lanes(pairing.Field("Reach"), offset)), u.Const(0)
	reach2, boxes, i := u.Mul(reach, reach), column(src, "Boxes"), simd.Zeroed()
	u.Loop(i, count, 1, func() {
		group, box := simd.Word32(simd.At(list, i)), build.GP64()
		for _, base := range []reg.Register{boxes, box, box} { // a grid.Box is three times 8 bytes
			build.LEAQ(operand.Mem{Base: base, Index: group, Scale: 8}, box)
		}
		var gaps corner
		for axis := range gaps {
			lo := u.Splat(operand.Mem{Base: box, Disp: 4 * axis})
			hi := u.Splat(operand.Mem{Base: box, Disp: 12 + 4*axis})
			gaps[axis] = u.Greatest(u.Greatest(u.Sub(lo, to[axis]), u.Sub(from[axis], hi)), zero)
		}
		d2, limit := u.Length2(gaps), u.Copy(reach2)
		u.If(simd.Word(src.Field("Radii").Len()), func() {
			sum := u.Add(reach, u.Splat(simd.At(column(src, "Radii"), group)))
			u.Set(limit, u.Mul(sum, sum))
		})
		u.If(simd.Word(src.Field("Layers").Len()), func() {
			layers := u.Splat(simd.At(column(src, "Layers"), group))
			shared := u.Apply(build.VANDPS, layers, lanes(pairing.Field("Wanted"), offset))
			u.Set(limit, u.Blend(nonzero(u, shared), limit, u.Const(-1)))
		})
		near := u.Compare(d2, simd.LessEqual, limit)
		if offset == 0 {
			u.StoreMask(simd.At(masks, i), near)
			return
		}
		bits := u.MaskBits(near)
		build.SHLQ(operand.U8(offset/4), bits)
		build.ADDQ(simd.Word32(simd.At(masks, i)), bits)
		build.MOVL(bits.As32(), simd.At(masks, i))
	})
}

// siftPairs keeps masks in a first loop and appends in a second, for the reason given at overList.
func siftPairs(u *simd.Unit) {
	pairing, src := simd.Target("pairing"), simd.Target("src")
	groups, starts := column(pairing, "groups"), simd.Word(build.Param("starts").Base())
	extras := simd.Word(src.Field("Radii").Len())
	build.ADDQ(simd.Word(src.Field("Layers").Len()), extras)
	u.IfElse(extras,
		func() { maskPairs(u, pairing, src, groups, starts, true) },
		func() { maskPairs(u, pairing, src, groups, starts, false) })

	dst, ends := simd.Word(build.Param("dst").Base()), simd.Word(build.Param("ends").Base())
	places, masks, n, i := placesIn(u, starts), column(pairing, "masks"), simd.Zeroed(), simd.Zeroed()
	u.Loop(i, simd.Word(build.Param("ends").Len()), 1, func() {
		group := simd.Word32(simd.At(groups, i))
		u.If(simd.Word(pairing.Field("Companions").Index(0).Len()), func() {
			first := simd.Word32(simd.At(starts, group))
			for _, base := range simd.Bases(pairing.Field("Companions")) {
				build.PREFETCHT0(simd.At(base, first).Offset(nextBlock))
			}
		})
		u.Parts(func(offset int) { u.AppendStored(maskAt(u, masks, offset), n, dst, places(group, offset)) })
		build.MOVL(n.As32(), simd.At(ends, i))
		nextMasks(u, masks)
	})
}

// maskPairs is the first loop of siftPairs. Without extras it looks for neither radii nor layers.
func maskPairs(u *simd.Unit, pairing, src gotypes.Component, groups, starts reg.Register, extras bool) {
	bases, places, masks := simd.Bases(src.Field("Points")), placesIn(u, starts), column(pairing, "masks")
	i, lane := simd.Zeroed(), simd.Zeroed()
	ofLane := func(c gotypes.Component) operand.Mem {
		at := lanes(c, 0)
		at.Index, at.Scale = lane, 4
		return at
	}
	own := func(name string) func() simd.Vec {
		return func() simd.Vec { return u.Splat(ofLane(pairing.Field(name))) }
	}
	nextLane := u.NewLabel("lane")
	build.Label(string(nextLane))
	end, skip := simd.Word32(ofLane(pairing.Field("Ends"))), u.NewLabel("skip")
	build.CMPQ(i, end)
	build.JEQ(skip)
	var from, to corner
	for axis := range from {
		from[axis] = u.Splat(ofLane(pairing.Field("Lo").Index(axis)))
		to[axis] = u.Splat(ofLane(pairing.Field("Hi").Index(axis)))
	}
	reach := own("Reach")()
	reach2 := u.Mul(reach, reach)
	u.Loop(i, end, 1, func() {
		group := simd.Word32(simd.At(groups, i))
		first := simd.Word32(simd.At(starts, group))
		for _, base := range bases {
			build.PREFETCHT0(simd.At(base, first).Offset(nextBlock))
		}
		u.Parts(func(offset int) {
			at := func(base reg.Register) operand.Mem { return simd.At(base, first).Offset(offset) }
			var gaps corner
			for axis, base := range bases {
				x := u.Load(at(base))
				gaps[axis] = u.Sub(x, u.Least(u.Greatest(x, from[axis]), to[axis]))
			}
			d2, limit := u.Length2(gaps), reach2
			if extras {
				limit = limitOf(u, reach2, own("Reach"), own("Wanted"), src, at)
			}
			live := u.IntGreater(u.Splat(simd.At(starts, group).Offset(4)), places(group, offset))
			u.StoreMask(maskAt(u, masks, offset), u.Compare(d2, simd.LessEqual, limit, live))
		})
		nextMasks(u, masks)
	})
	build.Label(string(skip))
	build.ADDQ(operand.U8(1), lane)
	build.CMPQ(i, simd.Word(build.Param("ends").Len()))
	build.JB(nextLane)
}
