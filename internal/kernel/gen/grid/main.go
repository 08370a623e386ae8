// Grid generates the assembly of package grid.
package main

import (
	"math/bits"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/skein/skein/internal/kernel/gen/simd"
)

func main() {
	simd.Generate("grid", func() {
		simd.Kernel("keys", keys)
		simd.Kernel("pick", pick)
		simd.Kernel("bounds", bounds)
		simd.Kernel("sift", sift)
		simd.Kernel("within", within)
		simd.Kernel("cull", cull)
	})
}

func splat(u *simd.Unit, c gotypes.Component) simd.Vec { return u.Splat(simd.Address(c)) }

func keys(u *simd.Unit) {
	axes, dst, zero := simd.Target("axes"), simd.Word(build.Param("dst").Base()), u.Const(0)
	var bases [3]reg.Register
	var fields [3]map[string]operand.Op
	for axis, name := range []string{"x", "y", "z"} {
		bases[axis], fields[axis] = simd.Word(build.Param(name).Base()), map[string]operand.Op{}
		for _, field := range []string{"GapLo", "GapHi", "Origin", "Scale", "Last", "Stride"} {
			fields[axis][field] = u.Keep(splat(u, axes.Index(axis).Field(field)))
		}
	}
	i := simd.Zeroed()
	u.Loop(i, simd.Word(build.Param("dst").Len()), u.Lanes, func() {
		var key simd.Vec
		for axis, a := range fields {
			x := u.Load(simd.At(bases[axis], i))
			x = u.Add(u.Least(x, a["GapLo"]), u.Greatest(u.Sub(x, a["GapHi"]), zero))
			cell := u.Map(build.VCVTTPS2DQ, u.Least(u.Greatest(u.Mul(u.Sub(x, a["Origin"]), a["Scale"]), zero), a["Last"]))
			if axis == 0 {
				key = cell
			} else {
				key = u.Apply(build.VPADDD, key, u.Apply(build.VPMULLD, cell, a["Stride"]))
			}
		}
		u.Store(simd.At(dst, i), key)
	})
}

func pick(u *simd.Unit) {
	dst, keys, n, i := simd.Target("dst"), simd.Word(build.Param("keys").Base()), simd.Zeroed(), simd.Zeroed()
	below, above, first := u.Apply(build.VPSUBD, splat(u, build.Param("lo")), u.Bits(1)), splat(u, build.Param("hi")), splat(u, build.Param("first"))
	columns := []reg.Register{simd.Word(dst.Field("Keys").Base()), simd.Word(dst.Field("IDs").Base())}
	overRun(u, i, simd.Word(build.Param("keys").Len()), u.Iota(), u.Bits(uint32(u.Lanes)), func(index simd.Vec, live simd.Mask) {
		key := u.Load(simd.At(keys, i))
		inside := u.IntGreater(key, below, u.IntGreater(above, key, live))
		u.Append(inside, n, func(i int) reg.Register { return columns[i] }, key, u.Apply(build.VPADDD, index, first))
	})
	build.Store(n, build.ReturnIndex(0))
}

func bounds(u *simd.Unit) {
	box, bases, first := simd.Target("box"), simd.Bases(simd.Target("points")), simd.Word(build.Param("first"))
	left, live := u.SplatInt(simd.Word(build.Param("n"))), map[int]simd.Mask{}
	u.Parts(func(offset int) {
		live[offset] = u.IntGreater(u.Apply(build.VPSUBD, left, u.Bits(uint32(offset/4))), u.Iota())
	})
	for axis, base := range bases {
		// Idle lanes repeat the first point.
		at := simd.At(base, first)
		var parts []simd.Vec
		u.Parts(func(offset int) { parts = append(parts, u.Blend(live[offset], u.Load(at.Offset(offset)), u.Splat(at))) })
		fold(u, build.VMINPS, parts, box.Field("Lo").Index(axis))
		fold(u, build.VMAXPS, parts, box.Field("Hi").Index(axis))
	}
}

// fold stores the result of op over all the lanes of a group.
func fold(u *simd.Unit, op func(...operand.Op), parts []simd.Vec, dst gotypes.Component) {
	v := parts[0]
	for _, part := range parts[1:] {
		v = u.Apply(op, v, part)
	}
	if u.Wide() {
		half := build.YMM()
		build.VEXTRACTF32X8(operand.U8(1), v, half)
		op(v.AsY(), half, half)
		v = half
	}
	other := build.XMM()
	if !u.NEON() {
		build.VEXTRACTF128(operand.U8(1), v, other)
		op(other, v.AsX(), v.AsX())
	}
	for _, bytes := range []uint8{8, 4} {
		build.VPALIGNR(operand.U8(bytes), v.AsX(), v.AsX(), other)
		op(other, v.AsX(), v.AsX())
	}
	build.VMOVSS(v.AsX(), simd.Address(dst))
}

// tileColumn returns the base of a tile's column, counting the ids as the fourth.
// Loading it at each use spares the general registers.
func tileColumn(tile gotypes.Component, i int) reg.Register {
	if i == 3 {
		return simd.Word(tile.Field("IDs").Base())
	}
	return simd.Word(tile.Field("Points").Index(i).Base())
}

// overRun emits a loop from i up to end, and gives body the lanes' indices and a mask
// of those that are before the end.
func overRun(u *simd.Unit, i, end reg.Register, counting, step operand.Op, body func(index simd.Vec, live simd.Mask)) {
	index, limit := u.Apply(build.VPADDD, u.SplatInt(i), counting), u.SplatInt(end)
	u.Loop(i, end, u.Lanes, func() {
		body(index, u.IntGreater(limit, index))
		build.VPADDD(step, index, index)
	})
}

func sift(u *simd.Unit) {
	sieve := simd.Target("sieve")
	starts, ends := simd.Word(sieve.Field("starts").Base()), simd.Word(sieve.Field("ends").Base())
	pieces := cut(u, starts, ends)

	var lo, hi [3]operand.Op
	for axis := range 3 {
		lo[axis], hi[axis] = splat(u, sieve.Field("Box").Field("Lo").Index(axis)), splat(u, sieve.Field("Box").Field("Hi").Index(axis))
	}
	radius2, counting := splat(u, sieve.Field("Radius2")), u.Iota()
	dst, bases, n, piece := simd.Word(build.Param("dst").Base()), simd.Bases(simd.Target("points")), simd.Zeroed(), simd.Zeroed()
	u.Loop(piece, pieces, 1, func() {
		i, index := simd.Word32(simd.At(starts, piece)), u.Apply(build.VPADDD, u.Splat(simd.At(starts, piece)), counting)
		var gap [3]simd.Vec
		for axis := range gap {
			x := u.Load(simd.At(bases[axis], i))
			gap[axis] = u.Sub(x, u.Least(u.Greatest(x, lo[axis]), hi[axis]))
		}
		near := u.Compare(u.Length2(gap), simd.Less, radius2, u.IntGreater(u.Splat(simd.At(ends, piece)), index))
		u.StoreMask(simd.At(ends, piece), near)
	})
	// Many virtual machines forbid a load to pass a store whose address is not known yet. In one
	// loop, each piece would then wait for the whole of the one before.
	piece = simd.Zeroed()
	u.Loop(piece, pieces, 1, func() {
		u.AppendStored(simd.At(ends, piece), n, dst, u.Apply(build.VPADDD, u.Splat(simd.At(starts, piece)), counting))
	})
	build.Store(n, build.ReturnIndex(0))
}

// cut lists where each vector's worth of the runs starts, and where its run ends, and returns how
// many there are. One loop can then take them all, with no branch on the length of a run.
func cut(u *simd.Unit, starts, ends reg.Register) (pieces reg.Register) {
	pieces = simd.Zeroed()
	strides := u.Apply(build.VPMULLD, u.Iota(), u.Bits(uint32(u.Lanes)))
	run, runsEnd := simd.Word(build.Param("runs").Base()), simd.Word(build.Param("runs").Len())
	build.LEAQ(operand.Mem{Base: run, Index: runsEnd, Scale: 8}, runsEnd)
	u.Loop(run, runsEnd, 8, func() {
		lo, hi := operand.Mem{Base: run}, operand.Mem{Base: run, Disp: 4}
		at, end := build.GP64(), u.Splat(hi)
		start, length := u.Apply(build.VPADDD, u.Splat(lo), strides), simd.Word32(hi)
		for _, base := range simd.Bases(simd.Target("points")) {
			build.PREFETCHT0(simd.At(base, length).Offset(128)) // for the groups that follow in the row
		}
		build.SUBQ(simd.Word32(lo), length)
		build.ADDQ(operand.U8(u.Lanes-1), length)
		build.SHRQ(operand.U8(bits.TrailingZeros(uint(u.Lanes))), length)
		build.MOVQ(pieces, at)
		build.ADDQ(length, pieces)
		u.Loop(at, pieces, u.Lanes, func() {
			u.Store(simd.At(starts, at), start)
			u.Store(simd.At(ends, at), end)
			build.VPADDD(u.Bits(uint32(u.Lanes*u.Lanes)), start, start)
		})
	})
	return pieces
}

func within(u *simd.Unit) {
	probe := simd.Target("probe")
	var center [3]operand.Op
	for axis := range center {
		center[axis] = splat(u, probe.Field("Center").Index(axis))
	}
	radius2 := splat(u, probe.Field("Radius2"))
	bias, limit := u.Keep(splat(u, probe.Field("Bias"))), u.Keep(splat(u, probe.Field("Limit")))
	src, dst := simd.Target("src"), simd.Target("dst")
	bases, ids := simd.Bases(src.Field("Points")), tileColumn(src, 3)
	n, i := simd.Word(build.Param("n")), simd.Word(build.Param("lo"))

	overRun(u, i, simd.Word(build.Param("hi")), u.Iota(), u.Bits(uint32(u.Lanes)), func(_ simd.Vec, live simd.Mask) {
		var d [3]simd.Vec
		for axis := range d {
			d[axis] = u.Sub(u.Load(simd.At(bases[axis], i)), center[axis])
		}
		id := u.Load(simd.At(ids, i))
		wanted := u.IntGreater(u.Apply(build.VPADDD, id, bias), limit, live)
		d2 := u.Length2(d)
		u.Append(u.Compare(d2, simd.Less, radius2, wanted), n, func(i int) reg.Register {
			if i == 4 {
				return simd.Word(dst.Field("Distance2").Base())
			}
			return tileColumn(dst.Field("Tile"), i)
		}, d[0], d[1], d[2], id, d2)
	})
	build.Store(n, build.ReturnIndex(0))
}

func cull(u *simd.Unit) {
	planes, src := simd.Target("planes"), simd.Target("src")
	bases, ids, radii := simd.Bases(src.Field("Tile").Field("Points")), tileColumn(src.Field("Tile"), 3), simd.Word(src.Field("Radii").Base())
	offset, sign := splat(u, build.Param("offset")), u.Bits(1<<31)
	dst, n, i := simd.Word(build.Param("dst").Base()), simd.Zeroed(), simd.Word(build.Param("lo"))

	overRun(u, i, simd.Word(build.Param("hi")), u.Iota(), u.Bits(uint32(u.Lanes)), func(_ simd.Vec, inside simd.Mask) {
		for _, base := range append(bases[:], radii) {
			build.PREFETCHT0(simd.At(base, i).Offset(1024))
		}
		p := [3]simd.Vec{u.Load(simd.At(bases[0], i)), u.Load(simd.At(bases[1], i)), u.Load(simd.At(bases[2], i))}
		least := u.Apply(build.VXORPS, sign, simd.At(radii, i))
		for plane := range 6 {
			term := func(k int) simd.Vec { return splat(u, planes.Index(plane).Index(k)) }
			distance := u.Add(u.Add(u.Add(u.Mul(p[0], term(0)), u.Mul(p[1], term(1))), u.Mul(p[2], term(2))), term(3))
			inside = u.Compare(distance, simd.GreaterEqual, least, inside)
		}
		u.Append(inside, n, func(int) reg.Register { return dst }, u.Apply(build.VPADDD, offset, simd.At(ids, i)))
	})
	build.Store(n, build.ReturnIndex(0))
}
