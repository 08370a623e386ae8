package simd

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Vec is a vector register.
type Vec = reg.VecVirtual

// New returns a register with no value yet.
func (u *Unit) New() Vec {
	switch {
	case u.Wide():
		return build.ZMM()
	case u.NEON():
		return build.XMM()
	}
	return build.YMM()
}

// Apply returns a op b for a three-operand instruction. Only b may be in memory.
// If a minimum or maximum meets a NaN or two zeros, it gives b.
func (u *Unit) Apply(op func(...operand.Op), a Vec, b operand.Op) Vec {
	v := u.New()
	op(b, a, v)
	return v
}

// Map returns the result of a two-operand instruction.
func (u *Unit) Map(op func(...operand.Op), a operand.Op) Vec {
	v := u.New()
	op(a, v)
	return v
}

// Load reads a vector.
func (u *Unit) Load(m operand.Mem) Vec { return u.Map(build.VMOVUPS, m) }

// Copy returns a register that starts with the value of v, and that Set can change.
func (u *Unit) Copy(v Vec) Vec { return u.Apply(build.VANDPS, v, v) }

// Set overwrites dst, which is how a value leaves a branch or a loop.
func (u *Unit) Set(dst, v Vec) { build.VANDPS(v, v, dst) }

// Store writes a vector.
func (u *Unit) Store(m operand.Mem, v Vec) { build.VMOVUPS(v, m) }

// Splat returns the 4 bytes at m in every lane.
func (u *Unit) Splat(m operand.Mem) Vec { return u.Map(build.VBROADCASTSS, m) }

// SplatInt returns the low half of a general register in every lane.
func (u *Unit) SplatInt(r reg.Register) Vec {
	low := r.(reg.GP).As32() //nolint:forcetypeassert // Word returns only these
	if u.Wide() {
		return u.Map(build.VPBROADCASTD, low)
	}
	x := build.XMM()
	build.VMOVD(low, x)
	return u.Map(build.VPBROADCASTD, x)
}

// Add returns a + b.
func (u *Unit) Add(a Vec, b operand.Op) Vec { return u.Apply(build.VADDPS, a, b) }

// Sub returns a - b.
func (u *Unit) Sub(a Vec, b operand.Op) Vec { return u.Apply(build.VSUBPS, a, b) }

// Mul returns a * b.
func (u *Unit) Mul(a Vec, b operand.Op) Vec { return u.Apply(build.VMULPS, a, b) }

// Div returns a / b.
func (u *Unit) Div(a Vec, b operand.Op) Vec { return u.Apply(build.VDIVPS, a, b) }

// Min returns a if a < b, and otherwise b.
func (u *Unit) Min(a Vec, b operand.Op) Vec { return u.Apply(build.VMINPS, a, b) }

// Max returns a if a > b, and otherwise b.
func (u *Unit) Max(a Vec, b operand.Op) Vec { return u.Apply(build.VMAXPS, a, b) }

// Least is like Min, for a b that is not NaN and where the sign of a zero does not matter.
func (u *Unit) Least(a Vec, b operand.Op) Vec { return u.loosely("FMINNM", build.VMINPS, a, b) }

// Greatest is to Max as Least is to Min.
func (u *Unit) Greatest(a Vec, b operand.Op) Vec { return u.loosely("FMAXNM", build.VMAXPS, a, b) }

func (u *Unit) loosely(opcode string, op func(...operand.Op), a Vec, b operand.Op) Vec {
	if u.NEON() {
		op = func(operands ...operand.Op) { native(opcode, operands...) }
	}
	return u.Apply(op, a, b)
}

// AddProduct adds a * b to sum, rounding once.
func (u *Unit) AddProduct(sum, a Vec, b operand.Op) { build.VFMADD231PS(b, a, sum) }

// SubProduct subtracts a * b from sum, rounding once.
func (u *Unit) SubProduct(sum, a Vec, b operand.Op) { build.VFNMADD231PS(b, a, sum) }

// Length2 returns (x² + y²) + z².
func (u *Unit) Length2(v [3]Vec) Vec {
	return u.Add(u.Add(u.Mul(v[0], v[0]), u.Mul(v[1], v[1])), u.Mul(v[2], v[2]))
}

// Keep returns v itself, but on AVX2, which has half the registers, it puts
// v on the stack and returns that place.
func (u *Unit) Keep(v Vec) operand.Op {
	if u.Wide() || u.NEON() {
		return v
	}
	m := build.AllocLocal(4 * u.Lanes)
	u.Store(m, v)
	return m
}

// Fetch returns what Keep returned in a register.
func (u *Unit) Fetch(kept operand.Op) Vec {
	if v, ok := kept.(Vec); ok {
		return v
	}
	return u.Map(build.VMOVUPS, kept)
}

// Fill overwrites dst with what Keep returned.
func (u *Unit) Fill(dst Vec, kept operand.Op) {
	if u.NEON() {
		u.Set(dst, u.Fetch(kept))
	} else {
		build.VMOVUPS(kept, dst) // which takes no execution unit
	}
}

// Const returns x in every lane.
func (u *Unit) Const(x float32) Vec { return u.Bits(math.Float32bits(x)) }

// Bits returns the bits in every lane.
func (u *Unit) Bits(bits uint32) Vec {
	return u.Splat(table(fmt.Sprintf("bits%08x", bits), 1, func(int) operand.Constant { return operand.U32(bits) }))
}

// Iota returns each lane's number.
func (u *Unit) Iota() Vec {
	return u.Load(table("iota", Group, func(i int) operand.Constant { return operand.U32(i) }))
}

var tables = map[string]operand.Mem{}

// table returns read-only data, defining it at its first use.
func table(name string, n int, entry func(i int) operand.Constant) operand.Mem {
	if _, ok := tables[name]; !ok {
		tables[name] = build.GLOBL(name, attr.RODATA|attr.NOPTR)
		for i := range n {
			build.DATA(i*entry(i).Bytes(), entry(i))
		}
	}
	return tables[name]
}
