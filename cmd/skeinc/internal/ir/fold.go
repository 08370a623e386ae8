package ir

import (
	"math"
	"math/bits"
	"slices"
)

// fold returns a simpler value with the bits of v, or nil. All NaNs count as the same.
func (b *Builder) fold(v *Value) *Value {
	if len(v.Args) == 0 {
		return nil
	}
	x := v.Args[0]
	if v.Op == Check && x.IsOnes() || v.Op == Leave && x.Is(0) {
		return x // nothing uses an effect, so any value will do
	}
	if !v.Op.HasEffect() && !slices.ContainsFunc(v.Args, func(arg *Value) bool { return arg.Op != Const }) {
		if result := b.foldConstants(v); result != nil {
			return result
		}
	}
	y := v.Args[len(v.Args)-1]
	switch {
	case v.Op == Select:
		return b.foldSelect(x, v.Args[1], y)
	case v.Op == Pack, v.Op == Packing:
		return nil
	case v.Op == Read && v.Args[1].Op == Const && y.IsOnes():
		return b.New(LoadOne, v.Type, Aux{Offset: int(v.Args[1].Int()), Scale: 1, Size: v.Size}, x, b.Int(Word, 0))
	case v.Op == Convert, v.Op == Bitcast:
		return b.foldConversion(v.Op, v.Type, x)
	case v.Op == Half && x.Op == Join && x.Type == Bool:
		return x.Args[v.Bits]
	case v.Op == Zip && x.Op == Unzip && y.Op == Unzip && x.Bits == 0 && y.Bits == 1 && slices.Equal(x.Args, y.Args):
		return x.Args[v.Bits]
	case v.Op.Compares():
		return b.foldComparison(v, x, y)
	case v.Type.IsFloat():
		return b.foldFloat(v, x, y)
	case v.Type.IsInt():
		return b.foldInt(v.Op, x, y)
	case v.Type == Bool:
		return b.foldLogic(v.Op, x, y)
	}
	return nil
}

func (b *Builder) foldSelect(cond, yes, no *Value) *Value {
	switch {
	case cond.IsOnes(), yes == no, no.Op == Undef:
		return yes
	case cond.Is(0), yes.Op == Undef:
		return no
	case cond.Op == Not:
		return b.Op(Select, cond.Args[0], no, yes)
	case yes.Type == Bool:
		return b.Op(Or, b.Op(And, cond, yes), b.Op(AndNot, no, cond))
	case cond.Type != Bool:
		return nil
	case yes.Op == Select && yes.Args[2] == no:
		return b.Op(Select, b.Op(And, cond, yes.Args[0]), yes.Args[1], no)
	case yes.Op == Select && implies(cond, yes.Args[0]):
		return b.Op(Select, cond, yes.Args[1], no)
	case no.Op == Select && implies(no.Args[0], cond):
		return b.Op(Select, cond, yes, no.Args[2])
	}
	return nil
}

func (b *Builder) foldConversion(op Op, to Type, x *Value) *Value {
	switch {
	case x.Type == to:
		return x
	case op == Bitcast && x.Op == Bitcast:
		return b.To(to, Bitcast, x.Args[0])
	case op == Bitcast:
		return nil
	case x.Type.IsInt() && to.IsInt() && x.Type.Bits() == to.Bits():
		return b.To(to, Bitcast, x)
	case x.Op == Convert && x.Type == I64 && (x.Args[0].Type == I32 || x.Args[0].Type == U32):
		return b.To(to, Convert, x.Args[0])
	case isWidened(x):
		return b.To(to, Convert, x.Args[0])
	case to == F32 && (x.Op == Sqrt || x.Op == Round || x.Op == Abs) && isWidened(x.Args[0]):
		// Package math has only float64, but these round to the same float32.
		return b.New(x.Op, F32, x.Aux, x.Args[0].Args[0])
	}
	return nil
}

func isWidened(v *Value) bool { return v.Op == Convert && v.Type == F64 && v.Args[0].Type == F32 }

func (b *Builder) foldComparison(v, x, y *Value) *Value {
	unsigned := x.Type.IsInt() && !x.Type.IsSigned()
	switch {
	case x.Type == Bool && v.Op == NotEqual:
		return b.Op(Xor, x, y)
	case x.Type == Bool:
		return b.Op(Not, b.Op(Xor, x, y))
	case x == y && x.Type.IsInt():
		return b.Const(v.Type, bit(v.Op == Equal || v.Op == LessEqual))
	case unsigned && v.Op == Less && y.Is(0):
		return b.Const(v.Type, 0)
	case unsigned && v.Op == LessEqual && x.Is(0):
		return b.Const(v.Type, 1)
	}
	return nil
}

func (b *Builder) foldFloat(v, x, y *Value) *Value {
	switch {
	case v.Op == Mul && y.Op == Const && y.Float() == 1, v.Op == Sub && y.Is(0):
		return x
	case v.Op == Neg && x.Op == Neg:
		return x.Args[0]
	case v.Op == Add && y.Op == Neg:
		return b.Op(Sub, x, y.Args[0])
	case v.Op == FMA && x.Op == Neg:
		return b.Op(FNMA, x.Args[0], v.Args[1], y)
	case v.Op == FMA && v.Args[1].Op == Neg:
		return b.Op(FNMA, x, v.Args[1].Args[0], y)
	case v.Op == Div && y.Op == Const:
		if fraction, exponent := math.Frexp(y.Float()); fraction == 0.5 && exponent > -120 && exponent < 120 {
			return b.Op(Mul, x, b.Float(v.Type, 1/y.Float()))
		}
	}
	return nil
}

func (b *Builder) foldInt(op Op, x, y *Value) *Value {
	t := x.Type
	switch op {
	case Add, Sub, Or, Xor, AndNot, Shl, Shr:
		if y.Is(0) {
			return x
		}
	}
	switch {
	case (op == Mul || op == MulHigh || op == And) && y.Is(0):
		return y
	case op == And && y.IsOnes(), (op == And || op == Or) && x == y, (op == Shl || op == Shr) && x.Is(0):
		return x
	case y.Op != Const:
		return nil
	case op == Shr && y.Bits >= t.Bits() && t.IsSigned():
		return b.Op(Shr, x, b.Const(y.Type, t.Bits()-1))
	case (op == Shl || op == Shr) && y.Bits >= t.Bits():
		return b.Const(t, 0)
	case bits.OnesCount64(y.Bits) == 1 && (op == Mul || y.Int() > 0) && t != Word:
		return b.foldPowerOfTwo(op, x, y.Bits)
	}
	return nil
}

func (b *Builder) foldPowerOfTwo(op Op, x *Value, power uint64) *Value {
	t, shift := x.Type, b.Int(U32, bits.TrailingZeros64(power))
	switch op {
	case Mul:
		return b.Op(Shl, x, shift)
	case Div:
		if t.IsSigned() { // division rounds towards zero, and a shift rounds down
			sign := b.Op(Shr, x, b.Const(U32, t.Bits()-1))
			x = b.Op(Add, x, b.Op(And, sign, b.Const(t, power-1)))
		}
		return b.Op(Shr, x, shift)
	case Rem:
		if t.IsSigned() {
			return b.Op(Sub, x, b.Op(Shl, b.foldPowerOfTwo(Div, x, power), shift))
		}
		return b.Op(And, x, b.Const(t, power-1))
	}
	return nil
}

func (b *Builder) foldLogic(op Op, x, y *Value) *Value {
	switch op {
	case Not:
		return b.foldNot(x)
	case And:
		switch {
		case implies(x, y):
			return x
		case implies(y, x):
			return y
		case y.Op == Not:
			return b.Op(AndNot, x, y.Args[0])
		case x.Op == Not:
			return b.Op(AndNot, y, x.Args[0])
		}
	case Or:
		switch {
		case implies(x, y):
			return y
		case implies(y, x):
			return x
		}
	case AndNot:
		switch {
		case y.Is(0):
			return x
		case implies(x, y):
			return b.Bool(false)
		case x.IsOnes():
			return b.Op(Not, y)
		case y.Op == Not:
			return b.Op(And, x, y.Args[0])
		}
	case Xor:
		if y.Is(0) {
			return x
		}
	}
	return nil
}

func (b *Builder) foldNot(x *Value) *Value {
	switch x.Op {
	case Not:
		return x.Args[0]
	case NotEqual:
		return b.Op(Equal, x.Args...)
	}
	return nil
}

// implies reports whether y plainly holds wherever x does. It looks only so deep, to take constant time.
func implies(x, y *Value) bool { return impliesWithin(x, y, 6) }

func impliesWithin(x, y *Value, depth int) bool {
	switch {
	case x == y, x.Is(0), y.IsOnes():
		return true
	case depth == 0:
		return false
	case x.Op == And:
		return impliesWithin(x.Args[0], y, depth-1) || impliesWithin(x.Args[1], y, depth-1)
	case x.Op == AndNot:
		return impliesWithin(x.Args[0], y, depth-1)
	}
	return false
}
