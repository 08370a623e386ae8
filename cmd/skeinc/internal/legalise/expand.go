package legalise

import "github.com/skein/skein/cmd/skeinc/internal/ir"

// An expander spells out the operations that targets lack. Types stay as they are.
type expander struct {
	*ir.Builder
	target  Target
	varying []bool // by the ID of the old
}

func (e expander) expand(v *ir.Value, args []*ir.Value) *ir.Value {
	switch {
	case v.Op == ir.Undef: // in a lane that never set it, the condition of a read must be false and a length 0
		return e.Const(v.Type, 0)
	case v.Op == ir.Lanes:
		return e.Int(ir.Word, e.target.Lanes)
	case v.Op == ir.Read && anyMarked(e.varying, v.Args...):
		return e.gather(v, args[0], args[1], args[2])
	case v.Op == ir.Read:
		return e.readOne(v, args[0], args[1], args[2])
	case v.Op == ir.Except:
		return e.except(args[0], args[1])
	case v.Op == ir.Convert:
		return e.convert(v.Type, args[0])
	case v.Type.IsFloat() && len(args) > 0:
		return e.float(v, args)
	case v.Type.IsInt() && len(args) > 0:
		return e.integer(v, args)
	}
	return e.Copy(v, args)
}

func (e expander) float(v *ir.Value, args []*ir.Value) *ir.Value {
	x, y := args[0], args[len(args)-1]
	switch v.Op {
	case ir.Neg:
		return e.negate(x)
	case ir.Abs:
		return e.Op(ir.AndNot, x, e.signBit(v.Type))
	case ir.CopySign:
		return e.Op(ir.Or, e.Op(ir.AndNot, x, e.signBit(v.Type)), e.Op(ir.And, y, e.signBit(v.Type)))
	case ir.Select:
		if extreme := e.asExtreme(args[0], args[1], args[2]); extreme != nil {
			return extreme
		}
	case ir.Min:
		if !e.target.GoMinMax {
			return e.min(x, y)
		}
	case ir.Max:
		if !e.target.GoMinMax {
			return e.max(x, y)
		}
	}
	return e.Copy(v, args)
}

// asExtreme returns the one instruction of x86 that picks the lesser or the greater as a selection does, if any does.
func (e expander) asExtreme(cond, yes, no *ir.Value) *ir.Value {
	switch {
	case e.target.GoMinMax || cond.Op != ir.Less:
	case cond.Args[0] == yes && cond.Args[1] == no:
		return e.Op(ir.Least, yes, no)
	case cond.Args[0] == no && cond.Args[1] == yes:
		return e.Op(ir.Greatest, yes, no)
	}
	return nil
}

func (e expander) signBit(t ir.Type) *ir.Value { return e.Const(t, 1<<(t.Bits()-1)) }

func (e expander) negate(x *ir.Value) *ir.Value { return e.Op(ir.Xor, x, e.signBit(x.Type)) }

// min tries both orders. They differ only for a NaN or two zeros, and then the union of their bits is NaN or -0.
func (e expander) min(x, y *ir.Value) *ir.Value {
	if y.Is(0) || isNonZeroNumber(y) {
		return e.Op(ir.Least, y, x)
	}
	return e.Op(ir.Or, e.Op(ir.Least, x, y), e.Op(ir.Least, y, x))
}

func (e expander) max(x, y *ir.Value) *ir.Value {
	switch {
	case isNonZeroNumber(y):
		return e.Op(ir.Greatest, y, x)
	case y.Is(0):
		return e.Op(ir.Add, e.Op(ir.Greatest, y, x), y) // -0 + 0 is 0
	}
	return e.negate(e.min(e.negate(x), e.negate(y)))
}

func isNonZeroNumber(v *ir.Value) bool { return v.Op == ir.Const && (v.Float() < 0 || v.Float() > 0) }

// except branches, since that leaves the vector units free for all but the few numbers that are of a lane.
func (e expander) except(mask, lane *ir.Value) *ir.Value {
	result := e.Var(mask)
	beyond := e.Op(ir.And, lane, e.Int(ir.Word, -e.target.Lanes))
	e.If(e.Op(ir.Equal, beyond, e.Int(ir.Word, 0)), func() {
		e.Block().Cold = true
		isOther := e.Op(ir.NotEqual, e.To(ir.I32, ir.Iota), e.To(ir.I32, ir.Splat, lane))
		e.Set(result, e.Op(ir.And, mask, isOther))
	})
	return e.Get(result)
}

// readOne loads one element for all lanes, if there is one: the address of an empty table may be nil.
func (e expander) readOne(v, base, offset, valid *ir.Value) *ir.Value {
	result := e.Var(e.Const(v.Type, 0))
	e.If(e.Op(ir.Any, valid), func() {
		index := e.To(ir.Word, ir.First, e.To(ir.U32, ir.Convert, offset))
		e.Set(result, e.New(ir.LoadOne, v.Type, ir.Aux{Scale: 1, Size: v.Size}, base, index))
	})
	return e.Get(result)
}

// gather loads an element for each lane. The front end has checked that the offsets fit in 31 bits.
func (e expander) gather(v, base, offset, valid *ir.Value) *ir.Value {
	offset = e.To(ir.I32, ir.Convert, offset)
	word := func(offset *ir.Value, skip int) *ir.Value {
		return e.New(ir.Gather, ir.U32, ir.Aux{Offset: skip}, base, offset, valid)
	}
	switch v.Size {
	case 4:
		return e.To(v.Type, ir.Bitcast, word(offset, 0))
	case 8:
		return e.To(v.Type, ir.Bitcast, e.fromWords(word(offset, 4), word(offset, 0)))
	}
	// The aligned word around a smaller element never reaches into another page.
	within := e.Op(ir.And, e.Op(ir.Add, offset, e.To(ir.I32, ir.Splat, base)), e.Int(ir.I32, 3))
	shift := e.To(ir.U32, ir.Bitcast, e.shift(ir.Shl, within, 3))
	element := e.Op(ir.Shr, word(e.Op(ir.Sub, offset, within), 0), shift)
	return e.To(v.Type, ir.Bitcast, e.Op(ir.And, element, e.Int(ir.U32, 1<<(8*v.Size)-1)))
}

func (e expander) shift(op ir.Op, x *ir.Value, count int) *ir.Value {
	return e.Op(op, x, e.Int(ir.U32, count))
}

// fromWords returns the U64 with the given words. Once it is split, nothing is left of this.
func (e expander) fromWords(high, low *ir.Value) *ir.Value {
	return e.Op(ir.Or, e.shift(ir.Shl, e.To(ir.U64, ir.Convert, high), 32), e.To(ir.U64, ir.Convert, low))
}
