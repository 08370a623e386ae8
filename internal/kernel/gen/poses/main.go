// Poses generates the assembly of package poses.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/skein/skein/internal/kernel/gen/simd"
)

// Where each part begins among the columns.
const (
	position = 0
	rotation = 3
	scale    = 7
)

const matrixSize = 48

func main() {
	simd.Generate("poses", func() {
		simd.Kernel("compose", compose)
		simd.Kernel("blend", blend)
	})
}

// eachVector emits a loop over the rows of dst.
func eachVector(u *simd.Unit, body func(dst, i reg.Register)) {
	dst, i := simd.Word(build.Param("dst").Base()), simd.Zeroed()
	u.Loop(i, simd.Word(build.Param("dst").Len()), u.Lanes, func() {
		body(dst, i)
		build.ADDQ(operand.U32(matrixSize*u.Lanes), dst)
	})
}

func column(u *simd.Unit, columns gotypes.Component, n int, i reg.Register) simd.Vec {
	at := simd.At(simd.Word(columns.Index(n).Base()), i)
	build.PREFETCHT0(at.Offset(192)) // more columns than the processor follows by itself
	return u.Load(at)
}

func quaternion(get func(n int) simd.Vec) [4]simd.Vec {
	return [4]simd.Vec{get(rotation), get(rotation + 1), get(rotation + 2), get(rotation + 3)}
}

func compose(u *simd.Unit) {
	src := simd.Target("src")
	eachVector(u, func(dst, i reg.Register) {
		get := func(n int) simd.Vec { return column(u, src, n, i) }
		storeMatrices(u, dst, quaternion(get), get)
	})
}

func blend(u *simd.Unit) {
	now, before, lag := simd.Target("now"), simd.Target("before"), simd.Word(build.Param("lag").Base())
	eachVector(u, func(dst, i reg.Register) {
		t := u.Mul(u.Splat(simd.Address(build.Param("back"))), simd.At(lag, i))
		q := nlerp(u, quaternion(func(n int) simd.Vec { return column(u, now, n, i) }), quaternion(func(n int) simd.Vec { return column(u, before, n, i) }), t)
		kept := u.Keep(t)
		storeMatrices(u, dst, q, func(n int) simd.Vec {
			x := column(u, now, n, i)
			return u.Add(x, u.Mul(u.Sub(column(u, before, n, i), x), kept))
		})
	})
}

func dot(u *simd.Unit, a, b [4]simd.Vec) simd.Vec {
	sum := u.Mul(a[0], b[0])
	for n := 1; n < 4; n++ {
		sum = u.Add(sum, u.Mul(a[n], b[n]))
	}
	return sum
}

func nlerp(u *simd.Unit, from, to [4]simd.Vec, t simd.Vec) (q [4]simd.Vec) {
	zero := u.Const(0)
	theirs := u.Blend(u.Compare(dot(u, from, to), simd.Less, zero), u.Apply(build.VXORPS, t, u.Bits(1<<31)), t)
	ours := u.Sub(u.Const(1), t)
	for n := range q {
		q[n] = u.Add(u.Mul(from[n], ours), u.Mul(to[n], theirs))
	}
	length := u.Map(build.VSQRTPS, dot(u, q, q))
	some, k := u.Compare(length, simd.NotEqual, zero), u.Div(u.Const(1), length)
	for n, identity := range [4]float32{3: 1} {
		q[n] = u.Blend(some, u.Mul(q[n], k), u.Const(identity))
	}
	return q
}

// storeMatrices writes a matrix for each lane, in the steps of vec.Compose.
func storeMatrices(u *simd.Unit, dst reg.Register, q [4]simd.Vec, get func(n int) simd.Vec) {
	var twice, square, w [3]simd.Vec
	for n := range twice {
		twice[n] = u.Add(q[n], q[n])
		square[n], w[n] = u.Mul(q[n], twice[n]), u.Mul(twice[n], q[3])
	}
	xy, xz, yz := u.Mul(q[0], twice[1]), u.Mul(q[0], twice[2]), u.Mul(q[1], twice[2])
	diagonal := func(a, b int) simd.Vec { return u.Sub(u.Const(1), u.Add(square[a], square[b])) }

	// Entries are stored as soon as there are four, to keep few registers live.
	var entries []simd.Vec
	stored := 0
	emit := func(v simd.Vec) {
		if entries = append(entries, v); len(entries) == 4 {
			transpose(u, operand.Mem{Base: dst, Disp: 4 * stored}, entries)
			entries, stored = nil, stored+4
		}
	}
	for axis, entries := range [3][3]func() simd.Vec{
		{func() simd.Vec { return diagonal(1, 2) }, func() simd.Vec { return u.Add(xy, w[2]) }, func() simd.Vec { return u.Sub(xz, w[1]) }},
		{func() simd.Vec { return u.Sub(xy, w[2]) }, func() simd.Vec { return diagonal(0, 2) }, func() simd.Vec { return u.Add(yz, w[0]) }},
		{func() simd.Vec { return u.Add(xz, w[1]) }, func() simd.Vec { return u.Sub(yz, w[0]) }, func() simd.Vec { return diagonal(0, 1) }},
	} {
		factor := get(scale + axis)
		for _, entry := range entries {
			emit(u.Mul(entry(), factor))
		}
	}
	for axis := range 3 {
		emit(get(position + axis))
	}
}

// transpose stores lane n of four vectors side by side in matrix n.
func transpose(u *simd.Unit, first operand.Mem, v []simd.Vec) {
	for half, interleave := range []func(...operand.Op){build.VUNPCKLPS, build.VUNPCKHPS} {
		front, back := u.Apply(interleave, v[0], v[1]), u.Apply(interleave, v[2], v[3])
		for pair, join := range []func(...operand.Op){build.VUNPCKLPD, build.VUNPCKHPD} {
			rows := u.Apply(join, front, back)
			for quad := range u.Lanes / 4 {
				at := first.Offset(matrixSize * (4*quad + 2*half + pair))
				switch {
				case u.Wide():
					build.VEXTRACTF32X4(operand.U8(quad), rows, at)
				case u.NEON():
					u.Store(at, rows)
				default:
					build.VEXTRACTF128(operand.U8(quad), rows, at)
				}
			}
		}
	}
}
