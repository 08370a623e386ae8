package legalise

import "github.com/skein/skein/cmd/skeinc/internal/ir"

// The parts of a 64-bit integer.
const (
	low = iota
	high
)

// words does an operation whose result is a 64-bit integer.
func (s splitter) words(v *ir.Value, args []ir.Parts) ir.Parts {
	switch v.Op {
	case ir.Const:
		return ir.Parts{s.Const(ir.U32, v.Bits), s.Const(ir.U32, v.Bits>>32)}
	case ir.Undef:
		return ir.Parts{s.Undef(ir.U32), s.Undef(ir.U32)}
	case ir.Select:
		cond, yes, no := args[0][0], args[1], args[2]
		return ir.Parts{s.Op(ir.Select, cond, yes[low], no[low]), s.Op(ir.Select, cond, yes[high], no[high])}
	case ir.Shl:
		return s.shiftLeft(args[0], args[1][0])
	case ir.Shr:
		return s.shiftRight(v.Type, args[0], args[1][0])
	}
	x, y := args[0], args[1]
	result := ir.Parts{s.Op(v.Op, x[low], y[low]), s.Op(v.Op, x[high], y[high])}
	switch v.Op {
	case ir.Add:
		result[high] = s.carry(ir.Add, result[high], s.Op(ir.Less, result[low], x[low]))
	case ir.Sub:
		result[high] = s.carry(ir.Sub, result[high], s.Op(ir.Less, x[low], y[low]))
	case ir.Mul:
		cross := s.Op(ir.Add, s.Op(ir.Mul, x[low], y[high]), s.Op(ir.Mul, x[high], y[low]))
		result[high] = s.Op(ir.Add, s.Op(ir.MulHigh, x[low], y[low]), cross)
	}
	return result
}

// carry adds or subtracts 1 where a condition holds.
func (s splitter) carry(op ir.Op, word, where *ir.Value) *ir.Value {
	return s.Op(ir.Select, where, s.Op(op, word, s.Int(ir.U32, 1)), word)
}

// shiftLeft leans on a shift by 32 or more giving 0: a count that has gone below 0 is such a one.
func (s splitter) shiftLeft(x ir.Parts, count *ir.Value) ir.Parts {
	width := s.Int(ir.U32, 32)
	crossing := s.Op(ir.Or,
		s.Op(ir.Shr, x[low], s.Op(ir.Sub, width, count)),
		s.Op(ir.Shl, x[low], s.Op(ir.Sub, count, width)))
	return ir.Parts{s.Op(ir.Shl, x[low], count), s.Op(ir.Or, s.Op(ir.Shl, x[high], count), crossing)}
}

func (s splitter) shiftRight(t ir.Type, x ir.Parts, count *ir.Value) ir.Parts {
	width := s.Int(ir.U32, 32)
	shiftHigh := func(count *ir.Value) *ir.Value {
		return s.To(ir.U32, ir.Bitcast, s.Op(ir.Shr, s.withSignOf(t, x[high]), count))
	}
	short := s.Op(ir.Or, s.Op(ir.Shr, x[low], count), s.Op(ir.Shl, x[high], s.Op(ir.Sub, width, count)))
	long := shiftHigh(s.Op(ir.Sub, count, width))
	return ir.Parts{s.Op(ir.Select, s.Op(ir.Less, count, width), short, long), shiftHigh(count)}
}

// withSignOf returns a word as an I32 if t is signed.
func (s splitter) withSignOf(t ir.Type, word *ir.Value) *ir.Value {
	if t.IsSigned() {
		return s.To(ir.I32, ir.Bitcast, word)
	}
	return word
}

// extension returns the high word that goes with a low one of type t.
func (s splitter) extension(word *ir.Value, t ir.Type) *ir.Value {
	return s.To(ir.U32, ir.Bitcast, s.Op(ir.Shr, s.withSignOf(t, word), s.Int(ir.U32, 32)))
}

func (s splitter) compareWords(op ir.Op, t ir.Type, x, y ir.Parts) *ir.Value {
	if op == ir.NotEqual {
		return s.Op(ir.Not, s.compareWords(ir.Equal, t, x, y))
	}
	byLow := s.Op(ir.And, s.Op(ir.Equal, x[high], y[high]), s.Op(op, x[low], y[low]))
	if op == ir.Equal {
		return byLow
	}
	return s.Op(ir.Or, s.Op(ir.Less, s.withSignOf(t, x[high]), s.withSignOf(t, y[high])), byLow)
}
