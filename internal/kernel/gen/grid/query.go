package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/skein/skein/internal/kernel/gen/simd"
)

// A grid.Node is seven rows of 16 words: three of Lo, three of Hi, and Children.
const (
	rowShift    = 6
	rowBytes    = 1 << rowShift
	childrenRow = 6
)

type corner = [3]simd.Vec

// boxes loads one axis of a vector of boxes. For points, lo and hi are one register.
type boxes func(axis int) (lo, hi simd.Vec)

func splatBox(u *simd.Unit, box gotypes.Component) (lo, hi corner) {
	for axis := range lo {
		lo[axis] = splat(u, box.Field("Lo").Index(axis))
		hi[axis] = splat(u, box.Field("Hi").Index(axis))
	}
	return lo, hi
}

func nodeBox(u *simd.Unit, node reg.Register, offset int) (lo, hi corner) {
	for axis := range lo {
		lo[axis] = u.Load(operand.Mem{Base: node, Disp: axis*rowBytes + offset})
		hi[axis] = u.Load(operand.Mem{Base: node, Disp: (3+axis)*rowBytes + offset})
	}
	return lo, hi
}

// distance2 is grid.Space.gap on each axis, squared and summed. other loads the second box
// an axis at a time, and again if there are seams, since AVX2 has too few registers to keep it.
func distance2(u *simd.Unit, space gotypes.Component, from, to corner, other boxes) simd.Vec {
	var gaps corner
	for axis := range gaps {
		lo, hi := other(axis)
		gaps[axis] = u.Greatest(u.Sub(lo, to[axis]), u.Sub(from[axis], hi))
	}
	u.If(simd.Word32(simd.Address(space.Field("Periodic"))), func() {
		for axis, direct := range gaps {
			lo, hi := other(axis)
			period := splat(u, space.Field("Period").Index(axis))
			across := u.Least(u.Sub(from[axis], u.Sub(hi, period)), u.Sub(lo, u.Sub(to[axis], period)))
			u.Set(direct, u.Least(direct, across))
		}
	})
	zero := u.Const(0)
	for axis := range gaps {
		gaps[axis] = u.Greatest(gaps[axis], zero)
	}
	return u.Length2(gaps)
}

func inNode(u *simd.Unit, node reg.Register, offset int) boxes {
	return func(axis int) (lo, hi simd.Vec) {
		at := operand.Mem{Base: node, Disp: axis*rowBytes + offset}
		return u.Load(at), u.Load(at.Offset(3 * rowBytes))
	}
}

func inPoints(u *simd.Unit, bases [3]reg.Register, first reg.Register, offset int) boxes {
	return func(axis int) (lo, hi simd.Vec) {
		x := u.Load(simd.At(bases[axis], first).Offset(offset))
		return x, x
	}
}

// nonzero returns the lanes of v that are not 0. Flipping the sign bit makes 0 the least integer.
func nonzero(u *simd.Unit, v simd.Vec) simd.Mask {
	sign := u.Bits(1 << 31)
	return u.IntGreater(u.Apply(build.VXORPS, v, sign), sign)
}

// later returns a function that emits a splat, for one that is needed only in a branch.
func later(u *simd.Unit, c gotypes.Component) func() simd.Vec {
	return func() simd.Vec { return splat(u, c) }
}

// limitOf returns the squared distance that each lane of src must keep within, given the one for
// points with no radii. It is negative where no layer is wanted. at finds the lanes in a column.
func limitOf(
	u *simd.Unit, plain simd.Vec, reach, wanted func() simd.Vec,
	src gotypes.Component, at func(base reg.Register) operand.Mem,
) simd.Vec {
	limit := u.Copy(plain)
	u.If(simd.Word(src.Field("Radii").Len()), func() {
		sum := u.Greatest(u.Add(reach(), at(column(src, "Radii"))), u.Const(0))
		u.Set(limit, u.Mul(sum, sum))
	})
	u.If(simd.Word(src.Field("Layers").Len()), func() {
		shared := u.Apply(build.VANDPS, wanted(), at(column(src, "Layers")))
		u.Set(limit, u.Blend(nonzero(u, shared), limit, u.Const(-1)))
	})
	return limit
}

// overList calls body with each entry of the parameter list, and with where to keep the mask of
// the vector at an offset in it.
//
// Many virtual machines forbid a load to pass a store whose address is not known yet. If one loop
// tested and appended, each entry would wait for the whole of the one before. So the kernels keep
// their masks in a first loop, and append in a second.
func overList(u *simd.Unit, query gotypes.Component, body func(entry reg.Register, mask func(offset int) operand.Mem)) {
	masks := build.GP64()
	build.LEAQ(simd.Address(query.Field("masks").Index(0)), masks)
	list, i := simd.Word(build.Param("list").Base()), simd.Zeroed()
	u.Loop(i, simd.Word(build.Param("list").Len()), 1, func() {
		body(simd.Word32(simd.At(list, i)), func(offset int) operand.Mem { return maskAt(u, masks, offset) })
		nextMasks(u, masks)
	})
}

// maskAt returns where the mask of a group's vector is kept: each has a word.
func maskAt(u *simd.Unit, masks reg.Register, offset int) operand.Mem {
	return operand.Mem{Base: masks, Disp: offset / u.Lanes}
}

func nextMasks(u *simd.Unit, masks reg.Register) { build.ADDQ(operand.U8(4*simd.Group/u.Lanes), masks) }

// nodeAt returns the address of a node, and turns its index into that of its first lane.
func nodeAt(src gotypes.Component, index reg.Register) reg.Register {
	node := column(src, "Nodes")
	build.SHLQ(operand.U8(rowShift), index)
	build.LEAQ(operand.Mem{Base: node, Index: index, Scale: 8}, node)
	build.SUBQ(index, node)
	build.SHRQ(operand.U8(2), index)
	return node
}

// A test returns the squared distances of some boxes or points, and their limits. at finds their
// lanes in the columns of radii and layers.
type test func(other boxes, at func(base reg.Register) operand.Mem) (d2, limit simd.Vec)

// eachVariant emits body twice. Most queries have no seams, radii or layers, and take the variant
// that does not look for those at every vector.
func eachVariant(u *simd.Unit, query, src gotypes.Component, body func(t test)) {
	from, to := splatBox(u, query.Field("Box"))
	radius2 := splat(u, query.Field("Radius2"))
	extras := simd.Word32(simd.Address(query.Field("Space").Field("Periodic")))
	build.ADDQ(simd.Word(src.Field("Radii").Len()), extras)
	build.ADDQ(simd.Word(src.Field("Layers").Len()), extras)
	u.IfElse(extras, func() {
		body(func(other boxes, at func(reg.Register) operand.Mem) (d2, limit simd.Vec) {
			d2 = distance2(u, query.Field("Space"), from, to, other)
			return d2, limitOf(u, radius2, later(u, query.Field("Reach")), later(u, query.Field("Wanted")), src, at)
		})
	}, func() {
		body(func(other boxes, _ func(reg.Register) operand.Mem) (d2, limit simd.Vec) {
			var gaps corner
			for axis := range gaps {
				// This is the other box's point that is nearest to from, less the query's that is nearest to that.
				nearest, hi := other(axis)
				if hi != nearest {
					nearest = u.Least(u.Greatest(nearest, from[axis]), hi)
				}
				gaps[axis] = u.Sub(nearest, u.Least(u.Greatest(nearest, from[axis]), to[axis]))
			}
			return u.Length2(gaps), radius2
		})
	})
}

func descend(u *simd.Unit) {
	query, src := simd.Target("query"), simd.Target("src")
	unused := u.Keep(u.Bits(1<<32 - 1))
	children := func(node reg.Register, offset int) simd.Vec {
		return u.Load(operand.Mem{Base: node, Disp: childrenRow*rowBytes + offset})
	}
	eachVariant(u, query, src, func(t test) {
		overList(u, query, func(index reg.Register, mask func(int) operand.Mem) {
			node := nodeAt(src, index)
			u.Parts(func(offset int) {
				at := func(base reg.Register) operand.Mem { return simd.At(base, index).Offset(offset) }
				d2, limit := t(inNode(u, node, offset), at)
				used := u.IntGreater(children(node, offset), unused)
				u.StoreMask(mask(offset), u.Compare(d2, simd.LessEqual, limit, used))
			})
		})
	})
	dst, n := simd.Word(build.Param("dst").Base()), simd.Zeroed()
	overList(u, query, func(index reg.Register, mask func(int) operand.Mem) {
		node := nodeAt(src, index)
		u.Parts(func(offset int) { u.AppendStored(mask(offset), n, dst, children(node, offset)) })
	})
	build.Store(n, build.ReturnIndex(0))
}

// placesIn returns a function that gives the places of a vector of a group's points.
func placesIn(u *simd.Unit, starts reg.Register) func(group reg.Register, offset int) simd.Vec {
	counting := map[int]operand.Op{}
	u.Parts(func(offset int) { counting[offset] = u.Keep(u.Apply(build.VPADDD, u.Iota(), u.Bits(uint32(offset/4)))) })
	return func(group reg.Register, offset int) simd.Vec {
		return u.Apply(build.VPADDD, u.Splat(simd.At(starts, group)), counting[offset])
	}
}

func sift(u *simd.Unit) {
	query, src := simd.Target("query"), simd.Target("src")
	bases, starts := simd.Bases(src.Field("Points")), simd.Word(build.Param("starts").Base())
	places := placesIn(u, starts)
	eachVariant(u, query, src, func(t test) {
		overList(u, query, func(group reg.Register, mask func(int) operand.Mem) {
			first := simd.Word32(simd.At(starts, group))
			u.Parts(func(offset int) {
				at := func(base reg.Register) operand.Mem { return simd.At(base, first).Offset(offset) }
				d2, limit := t(inPoints(u, bases, first, offset), at)
				live := u.IntGreater(u.Splat(simd.At(starts, group).Offset(4)), places(group, offset))
				u.StoreMask(mask(offset), u.Compare(d2, simd.LessEqual, limit, live))
			})
		})
	})
	dst, n := simd.Word(build.Param("dst").Base()), simd.Zeroed()
	overList(u, query, func(group reg.Register, mask func(int) operand.Mem) {
		u.Parts(func(offset int) { u.AppendStored(mask(offset), n, dst, places(group, offset)) })
	})
	build.Store(n, build.ReturnIndex(0))
}

// returnBits returns the masks of a group's vectors as one set of bits.
func returnBits(u *simd.Unit, mask func(offset int) simd.Mask) {
	all := simd.Zeroed()
	u.Parts(func(offset int) {
		bits := u.MaskBits(mask(offset))
		if offset > 0 {
			build.SHLQ(operand.U8(offset/4), bits)
		}
		build.ADDQ(bits, all)
	})
	build.Store(all, build.ReturnIndex(0))
}

func measureNode(u *simd.Unit) {
	query, dst, node := simd.Target("query"), simd.Target("dst"), simd.Word(build.Param("node"))
	from, to := splatBox(u, query.Field("Box"))
	var keys []simd.Vec
	u.Parts(func(offset int) {
		d2 := distance2(u, query.Field("Space"), from, to, inNode(u, node, offset))
		numbers := u.Apply(build.VPADDD, u.Iota(), u.Bits(uint32(offset/4)))
		key := u.Apply(build.VORPS, u.Apply(build.VANDPS, d2, u.Bits(1<<32-simd.Group)), numbers)
		used := u.IntGreater(u.Load(operand.Mem{Base: node, Disp: childrenRow*rowBytes + offset}), u.Bits(1<<32-1))
		key = u.Blend(used, key, u.Bits(math.MaxInt32))
		u.Store(lanes(dst.Field("Keys"), offset), key)
		keys = append(keys, key)
	})
	fold(u, build.VPMINSD, keys, dst.Field("First"))

	// A lane's bias makes its own key the greatest integer. Greater keys then wrap around to the
	// least integers, and keep their order.
	u.Parts(func(offset int) {
		end := u.Bits(math.MaxInt32)
		bias := u.Apply(build.VPSUBD, end, lanes(dst.Field("Keys"), offset))
		least := u.Apply(build.VPADDD, end, bias)
		for other := range simd.Group {
			least = u.Apply(build.VPMINSD, least, u.Apply(build.VPADDD, bias, splat(u, dst.Field("Keys").Index(other))))
		}
		u.Store(lanes(dst.Field("Next"), offset), u.Apply(build.VPSUBD, least, bias))
	})
}

func measurePoints(u *simd.Unit) {
	query, src, dst := simd.Target("query"), simd.Target("src"), simd.Word(build.Param("dst"))
	bases, first := simd.Bases(src.Field("Points")), simd.Word(build.Param("first"))
	ahead := simd.Word(build.Param("ahead"))
	for _, base := range append(bases[:], column(src, "IDs")) { // a prefetch never faults, so the ids may be absent
		build.PREFETCHT0(simd.At(base, ahead))
		build.PREFETCHT0(simd.At(base, ahead).Offset(rowBytes - 8))
	}
	from, to := splatBox(u, query.Field("Box"))
	returnBits(u, func(offset int) simd.Mask {
		d2 := distance2(u, query.Field("Space"), from, to, inPoints(u, bases, first, offset))
		ids := u.Apply(build.VPADDD, u.Apply(build.VPADDD, u.SplatInt(first), u.Iota()), u.Bits(uint32(offset/4)))
		u.If(simd.Word(src.Field("IDs").Len()), func() {
			u.Set(ids, u.Load(simd.At(column(src, "IDs"), first).Offset(offset)))
		})
		for i, entry := range makeEntries(u, d2, ids) {
			u.Store(half(dst, i, offset), entry)
		}
		return u.Compare(d2, simd.LessEqual, splat(u, query.Field("Radius2")))
	})
}
