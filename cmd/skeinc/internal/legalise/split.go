package legalise

import (
	"slices"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
)

// A splitter turns each 64-bit integer into two U32 words, low first, and each F64 into two halves.
type splitter struct {
	*ir.Builder
	lanes int
}

func isWideInt(t ir.Type) bool { return t == ir.I64 || t == ir.U64 }

// Types implements [ir.Rewriter].
func (splitter) Types(t ir.Type) []ir.Type {
	switch {
	case isWideInt(t):
		return []ir.Type{ir.U32, ir.U32}
	case t == ir.F64:
		return []ir.Type{ir.F64, ir.F64}
	}
	return []ir.Type{t}
}

// Value implements [ir.Rewriter].
func (s splitter) Value(b *ir.Builder, v *ir.Value, parts func(*ir.Value) ir.Parts) ir.Parts {
	s.Builder = b
	args := make([]ir.Parts, len(v.Args))
	for i, arg := range v.Args {
		args[i] = parts(arg)
	}
	hasWideArg := slices.ContainsFunc(args, func(arg ir.Parts) bool { return len(arg) == 2 })
	switch {
	case !hasWideArg && len(s.Types(v.Type)) == 1:
		return ir.Parts{s.Copy(v, slices.Concat(args...))}
	case v.Op == ir.Load, v.Op == ir.LoadOne:
		return s.load(v, args[0][0], args[1][0])
	case v.Op == ir.Store:
		return s.store(v, args[0][0], args[1][0], args[2])
	case v.Op == ir.Convert, v.Op == ir.Truncate:
		return s.convert(v.Type, v.Args[0].Type, args[0])
	case v.Op == ir.Bitcast:
		return s.bitcast(v.Type, v.Args[0].Type, args[0])
	case v.Op.Compares() && v.Args[0].Type == ir.F64:
		return ir.Parts{s.To(ir.Bool, ir.Join, s.halves(v, ir.HalfBool, args)...)}
	case v.Op.Compares():
		return ir.Parts{s.compareWords(v.Op, v.Args[0].Type, args[0], args[1])}
	case v.Type == ir.F64:
		return s.halves(v, ir.F64, args)
	}
	return s.words(v, args)
}

// both returns the results of an operation on halves, for the first half and the second.
func (s splitter) both(op ir.Op, t ir.Type, args ...*ir.Value) ir.Parts {
	return ir.Parts{s.New(op, t, ir.Aux{Bits: 0}, args...), s.New(op, t, ir.Aux{Bits: 1}, args...)}
}

// halves does the operation of v on each half.
func (s splitter) halves(v *ir.Value, t ir.Type, args []ir.Parts) (result ir.Parts) {
	if v.Op == ir.Select {
		args[0] = s.both(ir.Half, ir.HalfBool, args[0][0])
	}
	for half := range 2 {
		var operands []*ir.Value
		for _, arg := range args {
			operands = append(operands, arg[half])
		}
		result = append(result, s.New(v.Op, t, v.Aux, operands...))
	}
	return result
}

func (s splitter) load(v, base, index *ir.Value) ir.Parts {
	second := v.Aux
	switch {
	case v.Op == ir.Load:
		second.Offset += 4 * s.lanes
		loaded := ir.Parts{s.New(ir.Load, ir.F64, v.Aux, base, index), s.New(ir.Load, ir.F64, second, base, index)}
		return s.bitcast(v.Type, ir.F64, loaded)
	case v.Type == ir.F64:
		x := s.New(ir.LoadOne, ir.F64, v.Aux, base, index)
		return ir.Parts{x, x}
	}
	second.Size = 4
	first := second
	second.Offset += 4
	return ir.Parts{s.New(ir.LoadOne, ir.U32, first, base, index), s.New(ir.LoadOne, ir.U32, second, base, index)}
}

func (s splitter) store(v, base, index *ir.Value, value ir.Parts) ir.Parts {
	aux := v.Aux
	for _, half := range s.bitcast(ir.F64, v.Args[2].Type, value) {
		s.New(ir.Store, ir.Void, aux, base, index, half)
		aux.Offset += 4 * s.lanes
	}
	return nil
}

func (s splitter) bitcast(to, from ir.Type, x ir.Parts) ir.Parts {
	switch {
	case isWideInt(to) == isWideInt(from):
		return x
	case to == ir.F64:
		return s.both(ir.Zip, ir.F64, x...)
	}
	return s.both(ir.Unzip, ir.U32, x...)
}

func (s splitter) convert(to, from ir.Type, x ir.Parts) ir.Parts {
	switch {
	case to == ir.F64:
		return s.both(ir.Half, ir.F64, x[0])
	case from == ir.F64:
		return ir.Parts{s.To(to, ir.Join, x...)}
	case !isWideInt(to):
		return ir.Parts{s.To(to, ir.Bitcast, x[0])}
	}
	low := s.To(ir.U32, ir.Bitcast, x[0])
	return ir.Parts{low, s.extension(low, from)}
}
