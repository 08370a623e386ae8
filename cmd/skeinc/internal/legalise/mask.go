package legalise

import "github.com/skein/skein/cmd/skeinc/internal/ir"

// A masker suits a function to targets whose masks are vectors of all ones or all zeros. There a selection is slow,
// unless one side is 0, and integers are compared only by Equal and a signed Less.
type masker struct {
	uses      []int  // by the ID of the old
	minusZero []bool // by the ID of the old: the value may be -0
}

func newMasker(f *ir.Func) *masker {
	return &masker{uses: f.Uses(), minusZero: propagate(f, mayBeMinusZero)}
}

// mayBeMinusZero proves that a sum which starts from 0 never is.
func mayBeMinusZero(v *ir.Value, minusZero []bool) bool {
	switch v.Op {
	case ir.Const:
		return v.Bits == 1<<(v.Type.Bits()-1)
	case ir.Undef:
		return false
	case ir.Phi:
		return anyMarked(minusZero, v.Args...)
	case ir.Select:
		return anyMarked(minusZero, v.Args[1:]...)
	case ir.Add:
		return minusZero[v.Args[0].ID] && minusZero[v.Args[1].ID]
	case ir.Sub:
		return minusZero[v.Args[0].ID]
	}
	return true
}

func (m *masker) rewrite(b *ir.Builder, v *ir.Value, args []*ir.Value) *ir.Value {
	switch {
	case v.Op.Compares() && args[0].Type.IsInt() && v.Type == ir.Bool:
		return compareIntegers(b, v.Op, args[0], args[1])
	case v.Op == ir.Select && m.uses[v.Args[1].ID] == 1:
		if sum := accumulate(b, args[0], args[1], args[2], m.minusZero[v.Args[2].ID]); sum != nil {
			return sum
		}
	}
	return b.Copy(v, args)
}

func compareIntegers(b *ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
	switch {
	case op == ir.NotEqual:
		return b.Op(ir.Not, b.Op(ir.Equal, x, y))
	case op == ir.LessEqual:
		return b.Op(ir.Not, compareIntegers(b, ir.Less, y, x))
	case op == ir.Less && x.Type == ir.U32:
		centred := func(v *ir.Value) *ir.Value {
			return b.To(ir.I32, ir.Bitcast, b.Op(ir.Xor, v, b.Const(ir.U32, 1<<31)))
		}
		return b.Op(ir.Less, centred(x), centred(y))
	}
	return b.Op(op, x, y)
}

// accumulate returns Select(mask, updated, total) as an update by a term that is 0 outside the mask, if it can.
func accumulate(b *ir.Builder, mask, updated, total *ir.Value, minusZero bool) *ir.Value {
	t := total.Type
	masked := func(term *ir.Value) *ir.Value { return b.Op(ir.Select, mask, term, b.Const(t, 0)) }
	args := updated.Args
	switch updated.Op {
	case ir.FMA, ir.FNMA:
		if args[2] != total {
			return nil
		}
		factor := args[0]
		if updated.Op == ir.FMA { // only taking 0 away keeps a total of -0
			factor = b.Op(ir.Xor, factor, b.Const(t, 1<<(t.Bits()-1)))
		}
		return b.Op(ir.FNMA, masked(factor), masked(args[1]), total) // both, as either may be infinite
	case ir.Add, ir.Sub:
		if updated.Op == ir.Add && args[1] == total {
			args = []*ir.Value{args[1], args[0]}
		}
		switch {
		case args[0] != total:
		case updated.Op == ir.Add && t.IsInt() && args[1].Is(1):
			return b.Op(ir.Sub, total, masked(b.Int(t, -1))) // which is the mask itself
		case updated.Op == ir.Sub, t.IsInt(), !minusZero: // adding 0 would change -0
			return b.Op(updated.Op, total, masked(args[1]))
		}
	}
	return nil
}
