package legalise

import (
	"math"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
)

// convert leaves only the conversions between two integers, between two floats, and from an I32 to a float.
func (e expander) convert(to ir.Type, x *ir.Value) *ir.Value {
	switch {
	case to.IsFloat() == x.Type.IsFloat(), x.Type == ir.I32:
		return e.To(to, ir.Convert, x)
	case to == ir.F64:
		return e.toFloat64(x)
	case to == ir.F32:
		return e.To(ir.F32, ir.Convert, e.toFloat64(e.roundToOdd(x)))
	}
	return e.saturate(to, x)
}

func (e expander) toFloat64(x *ir.Value) *ir.Value {
	if x.Type == ir.U32 {
		centred := e.To(ir.I32, ir.Bitcast, e.Op(ir.Xor, x, e.signBit(ir.U32)))
		return e.Op(ir.Add, e.To(ir.F64, ir.Convert, centred), e.Float(ir.F64, 1<<31))
	}
	word := ir.U32
	if x.Type == ir.I64 {
		word = ir.I32
	}
	high := e.convert(ir.F64, e.To(word, ir.Convert, e.shift(ir.Shr, x, 32)))
	low := e.convert(ir.F64, e.To(ir.U32, ir.Convert, x))
	return e.Op(ir.FMA, high, e.Float(ir.F64, 1<<32), low)
}

// roundToOdd makes an integer fit in a float64, and keeps a trace of what it drops. Rounding that to a float32 then
// gives what one rounding would.
func (e expander) roundToOdd(x *ir.Value) *ir.Value {
	if x.Type == ir.U32 {
		return x
	}
	dropped := e.Int(x.Type, 1<<11-1)
	odd := e.Op(ir.AndNot, e.Op(ir.Or, x, e.Op(ir.Add, e.Op(ir.And, x, dropped), dropped)), dropped)
	fits := e.Op(ir.Less, x, e.Int(x.Type, 1<<53))
	if x.Type == ir.I64 {
		fits = e.Op(ir.And, fits, e.Op(ir.Less, e.Int(ir.I64, -1<<53), x))
	}
	return e.Op(ir.Select, fits, x, odd)
}

// saturate converts a float to an integer.
func (e expander) saturate(to ir.Type, x *ir.Value) *ir.Value {
	lowest, limit, greatest := 0.0, math.Ldexp(1, int(to.Bits())), to.Ones()
	if to.IsSigned() {
		lowest, limit, greatest = -limit/2, limit/2, greatest/2
	}
	number := e.Op(ir.Select, e.Op(ir.Equal, x, x), x, e.Float(x.Type, 0))
	if to != ir.I32 {
		number = e.To(ir.F64, ir.Convert, e.Op(ir.Greatest, number, e.Float(x.Type, lowest)))
	}
	var result *ir.Value
	switch to {
	case ir.I32:
		result = e.To(ir.I32, ir.Truncate, number)
	case ir.U32:
		result = e.lowWord(e.round(number, ir.ToZero))
	default:
		result = e.truncate64(to, number)
	}
	return e.Op(ir.Select, e.Op(ir.LessEqual, e.Float(x.Type, limit), x), e.Const(to, greatest), result)
}

// truncate64 converts an F64 that is within the range of a 64-bit integer.
func (e expander) truncate64(to ir.Type, x *ir.Value) *ir.Value {
	whole := e.round(x, ir.ToZero)
	high := e.round(e.Op(ir.Mul, whole, e.Float(ir.F64, 0x1p-32)), ir.Down)
	low := e.Op(ir.FNMA, high, e.Float(ir.F64, 1<<32), whole)
	return e.To(to, ir.Bitcast, e.fromWords(e.lowWord(high), e.lowWord(low)))
}

// lowWord returns a whole F64 of less than 51 bits, modulo 2^32. The addition moves it to the end of the mantissa.
func (e expander) lowWord(whole *ir.Value) *ir.Value {
	shifted := e.Op(ir.Add, whole, e.Float(ir.F64, 0x1.8p52))
	return e.To(ir.U32, ir.Convert, e.To(ir.U64, ir.Bitcast, shifted))
}

func (e expander) round(x *ir.Value, direction uint64) *ir.Value {
	return e.New(ir.Round, x.Type, ir.Aux{Bits: direction}, x)
}
