// Columns generates the assembly of package columns.
package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/skein/skein/internal/kernel/gen/simd"
)

func main() {
	simd.Generate("columns", func() {
		simd.Kernel("addScaled", addScaled)
		simd.Kernel("mix", mix)
		simd.Kernel("scale", scale)
		simd.Kernel("clamp", clamp)
		simd.Kernel("length", length)
		simd.Kernel("normalize", normalize)
		simd.Kernel("choose", choose)
		simd.Kernel("sum", sum)
		simd.Kernel("extremes", extremes)
		simd.Kernel("skipInside", skipInside)
	})
}

func scalar(u *simd.Unit, param string) simd.Vec { return u.Splat(simd.Address(build.Param(param))) }

// along emits a loop over the named slices, and gives body each vector of them.
// It returns the loop's index.
func along(u *simd.Unit, body func(at []operand.Mem), params ...string) reg.Register {
	var bases []reg.Register
	for _, name := range params {
		bases = append(bases, simd.Word(build.Param(name).Base()))
	}
	i := simd.Zeroed()
	u.Loop(i, simd.Word(build.Param(params[0]).Len()), simd.Group, func() {
		u.Parts(func(offset int) {
			var at []operand.Mem
			for _, base := range bases {
				at = append(at, simd.At(base, i).Offset(offset))
			}
			body(at)
		})
	})
	return i
}

func addScaled(u *simd.Unit) {
	s := scalar(u, "s")
	along(u, func(at []operand.Mem) {
		// The processor's own prefetcher starts anew at every page and at every chunk.
		if at[0].Disp == 0 {
			build.PREFETCHT0(at[0].Offset(2048))
			build.PREFETCHT0(at[1].Offset(2048))
		}
		u.Store(at[0], u.Add(u.Mul(s, at[1]), at[0]))
	}, "dst", "src")
}

func mix(u *simd.Unit) {
	k := scalar(u, "k")
	along(u, func(at []operand.Mem) {
		from := u.Load(at[1])
		u.Store(at[0], u.Add(from, u.Mul(u.Sub(u.Load(at[2]), from), u.Mul(k, at[3]))))
	}, "dst", "from", "to", "weights")
}

func scale(u *simd.Unit) {
	s := scalar(u, "s")
	along(u, func(at []operand.Mem) { u.Store(at[0], u.Mul(s, at[0])) }, "x")
}

func clamp(u *simd.Unit) {
	least, most := scalar(u, "least"), scalar(u, "most")
	along(u, func(at []operand.Mem) { u.Store(at[0], u.Min(most, u.Max(least, at[0]))) }, "x")
}

func vectorAndNorm(u *simd.Unit, at []operand.Mem) (v [3]simd.Vec, norm simd.Vec) {
	v = [3]simd.Vec{u.Load(at[0]), u.Load(at[1]), u.Load(at[2])}
	return v, u.Map(build.VSQRTPS, u.Length2(v))
}

func length(u *simd.Unit) {
	along(u, func(at []operand.Mem) {
		_, norm := vectorAndNorm(u, at[1:])
		u.Store(at[0], norm)
	}, "dst", "x", "y", "z")
}

func normalize(u *simd.Unit) {
	zero := u.Const(0)
	along(u, func(at []operand.Mem) {
		v, norm := vectorAndNorm(u, at)
		some := u.Compare(norm, simd.NotEqual, zero)
		for axis := range v {
			u.Store(at[axis], u.Blend(some, u.Div(v[axis], norm), zero))
		}
	}, "x", "y", "z")
}

func choose(u *simd.Unit) {
	limit := scalar(u, "limit")
	along(u, func(at []operand.Mem) {
		u.Store(at[0], u.Blend(u.Compare(limit, simd.Greater, at[1]), u.Load(at[2]), u.Load(at[3])))
	}, "dst", "test", "below", "other")
}

func sum(u *simd.Unit) {
	out, sums := simd.Address(simd.Target("sums").Index(0)), map[int]simd.Vec{}
	u.Parts(func(offset int) { sums[offset] = u.Load(out.Offset(offset)) })
	along(u, func(at []operand.Mem) { build.VADDPS(at[0], sums[at[0].Disp], sums[at[0].Disp]) }, "x")
	u.Parts(func(offset int) { u.Store(out.Offset(offset), sums[offset]) })
}

func extremes(u *simd.Unit) {
	low, high := u.Bits(math.MaxInt32), u.Bits(1<<31)
	along(u, func(at []operand.Mem) {
		bits := u.Load(at[0])
		flip := u.Apply(build.VPSRLD, u.Signs(bits), operand.U8(1))
		key := u.Apply(build.VXORPS, bits, flip)
		build.VPMINSD(key, low, low)
		build.VPMAXSD(key, high, high)
	}, "x")
	lows, highs := simd.Address(simd.Target("lows").Index(0)), simd.Address(simd.Target("highs").Index(0))
	u.Parts(func(offset int) {
		u.Store(lows.Offset(offset), low)
		u.Store(highs.Offset(offset), high)
	})
}

// skipInside returns the start of the first group that has an element outside.
func skipInside(u *simd.Unit) {
	least, most, found := scalar(u, "least"), scalar(u, "most"), u.NewLabel("found")
	i := along(u, func(at []operand.Mem) {
		x := u.Load(at[0])
		inside := u.Compare(x, simd.LessEqual, most, u.Compare(x, simd.GreaterEqual, least))
		build.CMPL(u.MaskBits(inside).As32(), operand.U32(1<<u.Lanes-1))
		build.JNE(found)
	}, "x")
	build.Label(string(found))
	build.Store(i, build.ReturnIndex(0))
}
