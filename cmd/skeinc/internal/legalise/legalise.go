// Package legalise rewrites a vectorised function in the few operations that every back end has.
//
// A vector holds one 32-bit word for each lane, so wider types take two. A 64-bit integer becomes its low and its high
// words, which keeps it in step with masks and lets an unused word vanish. A float64 has to stay whole, so it becomes
// the first and the second half of the lanes:
//
//	lanes    0    1    2    3
//	I64    [lo0  lo1  lo2  lo3]  [hi0  hi1  hi2  hi3]
//	F64    [   x0   |    x1   ]  [   x2   |    x3   ]
//
// Three rewrites follow each other. The first expands what no target has, such as integer division. The second splits
// the wide types. The third suits the result to targets that keep their masks in vectors.
package legalise

import (
	"github.com/skein/skein/cmd/skeinc/internal/ir"
	"github.com/skein/skein/cmd/skeinc/internal/optimise"
)

// Target is what legalising must know of an instruction set.
type Target struct {
	Lanes int

	// MaskRegisters says that any operation can be masked, and that every comparison exists.
	MaskRegisters bool

	// GoMinMax says that the minimum and the maximum of floats treat NaN and -0 as Go does.
	GoMinMax bool
}

// Func returns f in the operations of a target.
func Func(f *ir.Func, target Target) *ir.Func {
	varying := findVarying(f)
	f = ir.Rewrite(f, ir.Map(func(b *ir.Builder, v *ir.Value, args []*ir.Value) *ir.Value {
		return expander{Builder: b, target: target, varying: varying}.expand(v, args)
	}))
	f = optimise.Simplify(ir.Rewrite(f, splitter{lanes: target.Lanes}))
	if !target.MaskRegisters {
		f = VectorMasks(f)
	}
	f = optimise.Hoist(f, true)
	optimise.SinkLoads(f)
	return f
}

// VectorMasks is the last rewrite alone, for a function that needs no other.
func VectorMasks(f *ir.Func) *ir.Func { return ir.Rewrite(f, ir.Map(newMasker(f).rewrite)) }

// findVarying reports, by ID, whether the lanes of a value may differ.
func findVarying(f *ir.Func) []bool {
	return propagate(f, func(v *ir.Value, varying []bool) bool {
		if v.Type.IsScalar() {
			return false
		}
		return v.Op == ir.Load || v.Op == ir.Iota || v.Op == ir.Except || anyMarked(varying, v.Args...)
	})
}

// propagate marks the fewest values, by ID, such that each one for which holds is true is marked.
func propagate(f *ir.Func, holds func(v *ir.Value, marked []bool) bool) []bool {
	marked := make([]bool, f.Values)
	for changed := true; changed; {
		changed = false
		for v := range f.All {
			if !marked[v.ID] && holds(v, marked) {
				marked[v.ID] = true
				changed = true
			}
		}
	}
	return marked
}

func anyMarked(marked []bool, values ...*ir.Value) bool {
	for _, v := range values {
		if marked[v.ID] {
			return true
		}
	}
	return false
}
