package simd

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Mask is a condition for each lane: a mask register on AVX-512, and elsewhere a vector
// whose lanes are all ones or all zeros.
type Mask = reg.Register

// Predicate is a comparison of floats.
type Predicate uint8

// The predicates. Only NotEqual holds for a NaN.
const (
	Less         Predicate = 0x11
	LessEqual    Predicate = 0x12
	NotEqual     Predicate = 0x04
	GreaterEqual Predicate = 0x1d
	Greater      Predicate = 0x1e
)

func (u *Unit) newMask() Mask {
	if u.Wide() {
		return build.K()
	}
	return u.New()
}

// narrowed returns the lanes of where, if given, in which a comparison holds.
func (u *Unit) narrowed(where []Mask, compare func(...operand.Op), operands ...operand.Op) Mask {
	m := u.newMask()
	if u.Wide() && len(where) > 0 {
		operands = append(operands, where[0])
	}
	compare(append(operands, m)...)
	if !u.Wide() && len(where) > 0 {
		build.VANDPS(where[0], m, m)
	}
	return m
}

// Compare returns the lanes in which a p b holds, within one optional mask.
func (u *Unit) Compare(a Vec, p Predicate, b operand.Op, where ...Mask) Mask {
	return u.narrowed(where, build.VCMPPS, operand.U8(p), b, a)
}

// IntGreater is like Compare for signed integers.
func (u *Unit) IntGreater(a Vec, b operand.Op, where ...Mask) Mask {
	return u.narrowed(where, build.VPCMPGTD, b, a)
}

// Where returns v in the lanes of m, and zero in the others.
func (u *Unit) Where(m Mask, v Vec) Vec {
	masked := u.New()
	if u.Wide() {
		build.VMOVAPS_Z(v, m, masked)
	} else {
		build.VANDPS(v, m, masked)
	}
	return masked
}

// Signs returns all ones in the lanes whose top bit is set, and zeros in the others.
func (u *Unit) Signs(v Vec) Vec {
	if u.NEON() {
		return u.Apply(build.VPCMPGTD, u.Bits(0), v)
	}
	return u.Apply(build.VPSRAD, v, operand.U8(31))
}

// Blend returns yes in the lanes of m and no in the others.
func (u *Unit) Blend(m Mask, yes, no Vec) Vec {
	v := u.New()
	if u.Wide() {
		build.VBLENDMPS(yes, no, m, v)
	} else {
		build.VBLENDVPS(m, yes, no, v)
	}
	return v
}

// AddWhere adds v to sum in the lanes of m. The sum must not be -0.
func (u *Unit) AddWhere(m Mask, sum, v Vec) {
	if u.Wide() {
		build.VADDPS(v, sum, m, sum)
	} else {
		build.VADDPS(u.Where(m, v), sum, sum)
	}
}

// MaskBits returns a bit for each lane of m.
func (u *Unit) MaskBits(m Mask) reg.GPVirtual {
	bits := build.GP64()
	switch {
	case u.Wide():
		build.KMOVW(m, bits.As32())
	case u.NEON():
		native("ADDV", u.Apply(build.VANDPS, u.Load(table("powers", 4, func(i int) operand.Constant { return operand.U32(1 << i) })), m), bits)
	default:
		build.VMOVMSKPS(m, bits.As32())
	}
	return bits
}

// Append moves the lanes of m to the front of each vector, stores each at element n
// of the column that base gives for it, and adds their number to n.
func (u *Unit) Append(m Mask, n reg.Register, base func(i int) reg.Register, vectors ...Vec) {
	u.appendBits(m, u.MaskBits(m), n, base, vectors)
}

// StoreMask writes a bit for each lane of m, in 4 bytes.
func (u *Unit) StoreMask(at operand.Mem, m Mask) {
	if u.Wide() {
		build.KMOVD(m, at)
	} else {
		build.MOVL(u.MaskBits(m).As32(), at)
	}
}

// AppendStored is Append for one column, and a mask that StoreMask wrote.
func (u *Unit) AppendStored(mask operand.Mem, n, base reg.Register, v Vec) {
	var m Mask
	if u.Wide() {
		m = build.K()
		build.KMOVW(mask, m)
	}
	u.appendBits(m, Word32(mask), n, func(int) reg.Register { return base }, []Vec{v})
}

func (u *Unit) appendBits(m Mask, bits reg.GPVirtual, n reg.Register, base func(i int) reg.Register, vectors []Vec) {
	compress := u.compressor(m, bits)
	for i, v := range vectors {
		u.Store(At(base(i), n), compress(v))
	}
	build.POPCNTL(bits.As32(), bits.As32())
	build.ADDQ(bits, n)
}

func (u *Unit) compressor(m Mask, bits reg.GPVirtual) func(v Vec) Vec {
	if u.Wide() {
		return func(v Vec) Vec {
			// Compressing straight to memory is microcoded on Zen 4.
			packed := u.New()
			build.VCOMPRESSPS_Z(v, m, packed)
			return packed
		}
	}
	entries := build.GP64()
	entry := operand.Mem{Base: entries, Index: bits, Scale: 8}
	if u.NEON() {
		build.LEAQ(table("compress", 64, setBytes), entries)
		build.LEAQ(entry, entries) // an entry has twice the 8 bytes that an index can scale by
		shuffle := u.Load(entry)
		return func(v Vec) Vec { return u.Apply(build.VPSHUFB, v, shuffle) }
	}
	build.LEAQ(table("compress", 256, setLanes), entries)
	shuffle := u.Map(build.VPMOVZXBD, entry)
	return func(v Vec) Vec { return u.Apply(build.VPERMPS, shuffle, v) }
}

// setBytes lists the bytes of set bit number i%4 of i/4.
func setBytes(i int) operand.Constant {
	lanes, _ := setLanes(i / 4).(operand.U64)
	return operand.U32(uint32(lanes>>(i%4*8)&3)*0x04040404 + 0x03020100)
}

// setLanes lists the set bits of a byte, one to a byte.
func setLanes(bits int) operand.Constant {
	var list uint64
	for lane := 7; lane >= 0; lane-- {
		if bits>>lane&1 != 0 {
			list = list<<8 | uint64(lane)
		}
	}
	return operand.U64(list)
}
