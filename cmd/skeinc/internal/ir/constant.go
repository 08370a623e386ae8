package ir

import (
	"cmp"
	"math"
	"math/bits"
)

// foldConstants returns the result of an operation on constants, or nil if that is left for run time.
func (b *Builder) foldConstants(v *Value) *Value {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	switch {
	case v.Op == Bitcast, v.Op == Any, v.Op == Splat, v.Op == Half && x.Type == Bool:
		return b.Const(v.Type, x.Bits)
	case v.Op == Convert, v.Op == Half:
		return b.convertConstant(v.Type, x)
	case v.Op == Zip:
		return b.Const(v.Type, x.Bits|y.Bits<<32)
	case v.Op == Unzip && x == y:
		return b.Const(v.Type, x.Bits>>(32*v.Bits))
	case v.Op.Compares() && x.Type.IsFloat():
		return b.Const(v.Type, compare(v.Op, x.Float(), y.Float()))
	case v.Op.Compares() && x.Type.IsSigned():
		return b.Const(v.Type, compare(v.Op, x.Int(), y.Int()))
	case v.Op.Compares():
		return b.Const(v.Type, compare(v.Op, x.Bits, y.Bits))
	case v.Type.IsFloat():
		if result, ok := evaluateFloat(v.Op, x.Float(), y.Float()); ok {
			return b.Float(v.Type, result)
		}
	default:
		if result, ok := evaluateInt(v.Op, x, y); ok {
			return b.Const(v.Type, result)
		}
	}
	return nil
}

func compare[T cmp.Ordered](op Op, x, y T) uint64 {
	switch op {
	case Equal:
		return bit(x == y)
	case NotEqual:
		return bit(x != y)
	case Less:
		return bit(x < y)
	}
	return bit(x <= y)
}

func (b *Builder) convertConstant(to Type, x *Value) *Value {
	const exact = 1 << 53
	switch {
	case x.Type.IsFloat() && to.IsFloat():
		return b.Float(to, x.Float())
	case x.Type.IsInt() && to.IsInt():
		return b.Const(to, uint64(x.Int()))
	case x.Type.IsInt() && x.Int() < exact && (x.Int() >= 0 || x.Type == I32):
		return b.Float(to, float64(x.Int()))
	}
	return nil
}

// evaluateFloat serves F32 too: a float64 has so many more digits that rounding twice does no harm.
// A NaN is left for run time, since its bits would depend on the machine that compiles.
func evaluateFloat(op Op, x, y float64) (result float64, ok bool) {
	switch op {
	case Add:
		result = x + y
	case Sub:
		result = x - y
	case Mul:
		result = x * y
	case Div:
		result = x / y
	case Neg:
		result = -x
	case Abs:
		result = math.Abs(x)
	case Sqrt:
		result = math.Sqrt(x)
	default:
		return 0, false
	}
	return result, !math.IsNaN(result)
}

func evaluateInt(op Op, x, y *Value) (result uint64, ok bool) {
	switch op {
	case Add:
		return x.Bits + y.Bits, true
	case Sub:
		return x.Bits - y.Bits, true
	case Mul:
		return x.Bits * y.Bits, true
	case MulHigh:
		high, _ := bits.Mul64(x.Bits<<(64-x.Type.Bits()), y.Bits)
		return high, true
	case Neg:
		return -x.Bits, true
	case And:
		return x.Bits & y.Bits, true
	case Or:
		return x.Bits | y.Bits, true
	case Xor:
		return x.Bits ^ y.Bits, true
	case AndNot:
		return x.Bits &^ y.Bits, true
	case Not:
		return ^x.Bits, true
	case Shl:
		return x.Bits << y.Bits, true
	}
	if x.Type.IsSigned() {
		return evaluateBySign(op, x.Int(), y.Int())
	}
	return evaluateBySign(op, x.Bits, y.Bits)
}

func evaluateBySign[T int64 | uint64](op Op, x, y T) (result uint64, ok bool) {
	switch {
	case op == Shr:
		return uint64(x >> uint64(y)), true
	case op == Min:
		return uint64(min(x, y)), true
	case op == Max:
		return uint64(max(x, y)), true
	case op == Div && y != 0:
		return uint64(x / y), true
	case op == Rem && y != 0:
		return uint64(x % y), true
	}
	return 0, false
}
