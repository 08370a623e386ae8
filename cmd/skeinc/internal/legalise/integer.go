package legalise

import "github.com/skein/skein/cmd/skeinc/internal/ir"

func (e expander) integer(v *ir.Value, args []*ir.Value) *ir.Value {
	x, y := args[0], args[len(args)-1]
	wide := v.Type.Bits() == 64
	switch {
	case v.Op == ir.Neg:
		return e.Op(ir.Sub, e.Int(v.Type, 0), x)
	case v.Op == ir.Not:
		return e.Op(ir.Xor, x, e.Int(v.Type, -1))
	case v.Op == ir.Div:
		return e.divide(x, y)
	case v.Op == ir.Rem:
		return e.Op(ir.Sub, x, e.Op(ir.Mul, e.divide(x, y), y))
	case v.Op == ir.Min && wide:
		return e.Op(ir.Select, e.Op(ir.Less, x, y), x, y)
	case v.Op == ir.Max && wide:
		return e.Op(ir.Select, e.Op(ir.Less, x, y), y, x)
	case v.Op == ir.MulHigh && wide:
		return e.mulHigh64(x, y)
	}
	return e.Copy(v, args)
}

// mulHigh64 is long multiplication, with digits of 32 bits.
func (e expander) mulHigh64(x, y *ir.Value) *ir.Value {
	low := func(v *ir.Value) *ir.Value { return e.Op(ir.And, v, e.Const(ir.U64, 1<<32-1)) }
	high := func(v *ir.Value) *ir.Value { return e.shift(ir.Shr, v, 32) }
	first := e.Op(ir.Add, e.Op(ir.Mul, high(x), low(y)), high(e.Op(ir.Mul, low(x), low(y))))
	second := e.Op(ir.Add, e.Op(ir.Mul, low(x), high(y)), low(first))
	return e.Op(ir.Add, e.Op(ir.Mul, high(x), high(y)), e.Op(ir.Add, high(first), high(second)))
}

func (e expander) divide(x, y *ir.Value) *ir.Value {
	t, unsigned := x.Type, ir.U32
	if t.Bits() == 64 {
		unsigned = ir.U64
	}
	if t == unsigned {
		return e.divideUnsigned(x, y)
	}
	sign := func(v *ir.Value) *ir.Value { return e.shift(ir.Shr, v, int(t.Bits()-1)) }
	withSign := func(v, sign *ir.Value) *ir.Value { return e.Op(ir.Sub, e.Op(ir.Xor, v, sign), sign) }
	magnitude := func(v *ir.Value) *ir.Value { return e.To(unsigned, ir.Bitcast, withSign(v, sign(v))) }
	quotient := e.To(t, ir.Bitcast, e.divideUnsigned(magnitude(x), magnitude(y)))
	return withSign(quotient, e.Op(ir.Xor, sign(x), sign(y)))
}

// divideUnsigned divides in float64, which is exact for 32 bits. For 64 it takes a quotient that is a little too
// small, and does the same for what remains. That leaves it short by 1 at most.
func (e expander) divideUnsigned(x, y *ir.Value) *ir.Value {
	divisor := e.convert(ir.F64, y)
	if x.Type == ir.U32 {
		return e.lowWord(e.round(e.Op(ir.Div, e.convert(ir.F64, x), divisor), ir.Down))
	}
	reciprocal := e.Op(ir.Div, e.Float(ir.F64, 1-0x1p-50), divisor)
	quotient, rest := e.Int(ir.U64, 0), x
	for range 2 {
		part := e.truncate64(ir.U64, e.Op(ir.Mul, e.convert(ir.F64, rest), reciprocal))
		quotient = e.Op(ir.Add, quotient, part)
		rest = e.Op(ir.Sub, rest, e.Op(ir.Mul, part, y))
	}
	return e.Op(ir.Select, e.Op(ir.Less, rest, y), quotient, e.Op(ir.Add, quotient, e.Int(ir.U64, 1)))
}
