// Grid generates the assembly of package grid.
package main

import (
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
		simd.Kernel("descend", descend)
		simd.Kernel("pair", pair)
		simd.Kernel("siftPairs", siftPairs)
		simd.Kernel("sift", sift)
		simd.Kernel("measureNode", measureNode)
		simd.Kernel("measurePoints", measurePoints)
		simd.Kernel("reaches", reaches)
		simd.Kernel("admit", admit)
		simd.Kernel("within", within)
		simd.Kernel("cull", cull)
		simd.Kernel("cullNode", cullNode)
	})
}

func splat(u *simd.Unit, c gotypes.Component) simd.Vec { return u.Splat(simd.Address(c)) }

func keys(u *simd.Unit) {
	axes, dst, zero := simd.Target("axes"), simd.Word(build.Param("dst").Base()), u.Const(0)
	var bases [3]reg.Register
	var fields [3]map[string]operand.Op
	for axis, name := range []string{"x", "y", "z"} {
		bases[axis], fields[axis] = simd.Word(build.Param(name).Base()), map[string]operand.Op{}
		for _, field := range []string{"Origin", "Scale", "Last", "Stride"} {
			fields[axis][field] = u.Keep(splat(u, axes.Index(axis).Field(field)))
		}
	}
	i := simd.Zeroed()
	u.Loop(i, simd.Word(build.Param("dst").Len()), u.Lanes, func() {
		var key simd.Vec
		for axis, a := range fields {
			x := u.Load(simd.At(bases[axis], i))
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

// column returns the base of a slice in a struct. Loading it at each use spares the general registers.
func column(of gotypes.Component, name string) reg.Register { return simd.Word(of.Field(name).Base()) }

// overRun emits a loop from i up to end, and gives body the lanes' indices and a mask
// of those that are before the end.
func overRun(u *simd.Unit, i, end reg.Register, counting, step operand.Op, body func(index simd.Vec, live simd.Mask)) {
	index, limit := u.Apply(build.VPADDD, u.SplatInt(i), counting), u.SplatInt(end)
	u.Loop(i, end, u.Lanes, func() {
		body(index, u.IntGreater(limit, index))
		build.VPADDD(step, index, index)
	})
}

func within(u *simd.Unit) {
	probe := simd.Target("probe")
	var center [3]operand.Op
	for axis := range center {
		center[axis] = splat(u, probe.Field("Center").Index(axis))
	}
	radius := splat(u, probe.Field("Radius"))
	radius2 := u.Mul(radius, radius)
	bias, skipped := u.Keep(splat(u, probe.Field("Bias"))), u.Keep(splat(u, probe.Field("Limit")))
	src, dst := simd.Target("src"), simd.Target("dst")
	bases, ids := simd.Bases(src.Field("Points")), column(src, "IDs")
	n, i := simd.Word(build.Param("n")), simd.Word(build.Param("lo"))
	output := func(i int) reg.Register {
		if i < 3 {
			return simd.Word(dst.Field("Offsets").Index(i).Base())
		}
		return column(dst, []string{"IDs", "Distance2"}[i-3])
	}

	hi := simd.Word(build.Param("hi"))
	overRun(u, i, hi, u.Iota(), u.Keep(u.Bits(uint32(u.Lanes))), func(_ simd.Vec, live simd.Mask) {
		at := func(base reg.Register) operand.Mem { return simd.At(base, i) }
		limit := limitOf(u, radius2, later(u, probe.Field("Radius")), later(u, probe.Field("Wanted")), src, at)
		var d [3]simd.Vec
		for axis := range d {
			d[axis] = u.Sub(u.Load(at(bases[axis])), center[axis])
		}
		id := u.Load(at(ids))
		wanted := u.IntGreater(u.Apply(build.VPADDD, id, bias), skipped, live)
		d2 := u.Length2(d)
		u.Append(u.Compare(d2, simd.Less, limit, wanted), n, output, d[0], d[1], d[2], id, d2)
	})
	build.Store(n, build.ReturnIndex(0))
}

func cull(u *simd.Unit) {
	planes, src := simd.Target("planes"), simd.Target("src")
	bases, ids, radii := simd.Bases(src.Field("Points")), column(src, "IDs"), column(src, "Radii")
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

// cullNode returns a bit for each lane that is outside some plane.
func cullNode(u *simd.Unit) {
	node, planes, radii := simd.Word(build.Param("node")), simd.Target("planes"), simd.Word(build.Param("radii"))
	returnBits(u, func(offset int) simd.Mask {
		lo, hi := nodeBox(u, node, offset)
		least := u.Apply(build.VXORPS, u.Bits(1<<31), operand.Mem{Base: radii, Disp: offset})
		outside := u.Const(0)
		for plane := range 6 {
			var terms [3]simd.Vec
			for axis := range terms {
				normal := splat(u, planes.Index(plane).Index(axis))
				terms[axis] = u.Greatest(u.Mul(lo[axis], normal), u.Mul(hi[axis], normal))
			}
			distance := u.Add(u.Add(u.Add(terms[0], terms[1]), terms[2]), splat(u, planes.Index(plane).Index(3)))
			outside = u.Blend(u.Compare(distance, simd.Less, least), u.Bits(1), outside)
		}
		return u.IntGreater(outside, u.Const(0))
	})
}
