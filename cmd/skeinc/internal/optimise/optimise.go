// Package optimise holds the passes that make a function faster and leave its meaning and its form as they are.
package optimise

import (
	"slices"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
)

// Simplify builds f again until that gains nothing. Each round folds what removing the last one's phis has uncovered.
func Simplify(f *ir.Func) *ir.Func {
	for {
		simpler := ir.Rewrite(f, ir.Map((*ir.Builder).Copy))
		if size(simpler) >= size(f) {
			return simpler
		}
		f = simpler
	}
}

func size(f *ir.Func) int {
	n := len(f.Blocks)
	for range f.All {
		n++
	}
	return n
}

// Hoist moves each value out of the loops in which it does not change. In vector form every operation is harmless, so
// all may move. In a twin those that can trap stay behind their checks.
func Hoist(f *ir.Func, vectorised bool) *ir.Func {
	dropEarlyResults(f)
	for _, block := range f.Blocks {
		block.Values = slices.DeleteFunc(block.Values, func(v *ir.Value) bool {
			if v.Op.HasEffect() || !vectorised && canTrap(v) {
				return false
			}
			for isInvariant(v) {
				v.Block = v.Block.Loop.Header.Idom
			}
			if v.Block != block {
				v.Block.Values = append(v.Block.Values, v)
			}
			return v.Block != block
		})
	}
	return Simplify(f)
}

func isInvariant(v *ir.Value) bool {
	loop := v.Block.Loop
	if loop == nil || loop.Header.Idom.Loop != loop.Parent {
		return false
	}
	return !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return loop.Holds(arg.Block) })
}

func canTrap(v *ir.Value) bool {
	switch v.Op {
	case ir.Div, ir.Rem:
		return v.Type.IsInt()
	case ir.Read:
		return !v.Args[2].IsOnes()
	}
	return v.Op == ir.Call // which is too costly to run for nothing
}

// dropEarlyResults removes the results that loops set, from a kernel that cannot return before its end.
func dropEarlyResults(f *ir.Func) {
	for v := range f.All {
		if v.Op == ir.Leave || v.Op == ir.Check {
			return
		}
	}
	for _, block := range f.Blocks {
		if block.Loop != nil {
			block.Values = slices.DeleteFunc(block.Values, func(v *ir.Value) bool { return v.Op == ir.Result })
		}
	}
}

// SinkLoads moves each load down its block to its first use, so that it holds a register for less long.
// None passes a store, which may be to the same column.
func SinkLoads(f *ir.Func) {
	for _, block := range f.Blocks {
		var ordered, waiting []*ir.Value
		var place func(v *ir.Value)
		place = func(v *ir.Value) {
			for _, arg := range v.Args {
				if i := slices.Index(waiting, arg); i >= 0 {
					waiting = slices.Delete(waiting, i, i+1)
					place(arg)
				}
			}
			ordered = append(ordered, v)
		}
		for _, v := range block.Values {
			switch {
			case v.Op == ir.Load, v.Op == ir.LoadOne && !v.Type.IsScalar(), v.Op == ir.Const:
				waiting = append(waiting, v)
				continue
			case v.Op.HasEffect() && v.Op != ir.Leave:
				ordered = append(ordered, waiting...)
				waiting = nil
			}
			place(v)
		}
		block.Values = slices.Concat(ordered, waiting)
	}
}
