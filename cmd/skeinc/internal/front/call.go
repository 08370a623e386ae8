package front

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
)

// mostInstructions bounds a rule with all its calls inlined.
const mostInstructions = 100_000

// deepestCalls is where a function within itself counts as recursion. Short of that, it may well be an iterator
// whose loop holds another of its kind.
const deepestCalls = 100

// A call is one function as it is being inlined.
type call struct {
	*translator
	fn     *ssa.Function
	values map[ssa.Value]value
	phis   map[*ssa.Phi]*slot
	blocks []*ir.Block // by the index of Go's
	after  *ir.Block
	result *slot
}

// invoke calls a function value. After it, there is no block at hand if the function never returns.
func (t *translator) invoke(callee value, args []value) value {
	switch f := callee.(type) {
	case neighbours:
		t.visitNeighbours(args[0])
		return record{}
	case *closure:
		if result, ok := t.intrinsic(f.fn, args); ok {
			return result
		}
		return t.inline(f, args)
	}
	t.refuse(callee)
	return nil
}

func (t *translator) inline(f *closure, args []value) value {
	switch {
	case t.vector && HasDirective(f.fn.Syntax(), "rare"):
		t.abandon("a call of " + f.fn.Name())
		return nil
	case len(f.fn.Blocks) == 0:
		t.failForeign(f.fn)
	case len(t.calls) > deepestCalls && slices.Contains(t.calls, f.fn):
		t.fail(f.fn.Name()+" calls itself, and a rule has no stack", "write it as a loop")
	}
	c := &call{
		translator: t, fn: f.fn, values: map[ssa.Value]value{}, phis: map[*ssa.Phi]*slot{},
		after: new(ir.Block), result: newSlot(f.fn.Signature.Results()),
	}
	for i, param := range f.fn.Params {
		c.values[param] = args[i]
	}
	for i, free := range f.fn.FreeVars {
		c.values[free] = f.bindings[i]
	}
	position, pos := t.position, t.Pos
	t.calls = append(t.calls, f.fn)
	c.translate()
	t.calls = t.calls[:len(t.calls)-1]
	t.position = position
	t.Pos = pos

	if !t.Start(c.after) {
		return nil
	}
	results := t.get(c.result).(record)
	if len(results) == 1 {
		return results[0]
	}
	return results
}

// HasDirective reports whether a function's declaration has the comment //skein:name.
func HasDirective(node ast.Node, name string) bool {
	decl, ok := node.(*ast.FuncDecl)
	if !ok || decl.Doc == nil {
		return false
	}
	return slices.ContainsFunc(decl.Doc.List, func(c *ast.Comment) bool { return c.Text == "//skein:"+name })
}

// isOwn reports whether a function is from the rule's package.
func (t *translator) isOwn(fn *ssa.Function) bool {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	if fn.Origin() != nil {
		fn = fn.Origin()
	}
	return fn.Pkg == t.rule.Func.Pkg
}

func (c *call) translate() {
	for range c.fn.Blocks {
		c.blocks = append(c.blocks, new(ir.Block))
	}
	c.Jump(c.blocks[0])
	for _, block := range c.reversePostorder() {
		if !c.Start(c.blocks[block.Index]) {
			continue
		}
		instrs := block.Instrs
		if _, panics := instrs[len(instrs)-1].(*ssa.Panic); panics {
			instrs = instrs[len(instrs)-1:] // the rest only makes its message
		}
		for _, instr := range instrs {
			if c.Block() != nil {
				c.instruction(instr)
			}
		}
	}
}

// reversePostorder returns the blocks, each after all that jump forward to it.
func (c *call) reversePostorder() (order []*ssa.BasicBlock) {
	entered, left := map[*ssa.BasicBlock]bool{}, map[*ssa.BasicBlock]bool{}
	var visit func(block *ssa.BasicBlock)
	visit = func(block *ssa.BasicBlock) {
		entered[block] = true
		for _, next := range slices.Backward(block.Succs) {
			if !entered[next] {
				visit(next)
			} else if !left[next] && !next.Dominates(block) {
				c.fail("a goto in "+c.fn.Name()+" jumps into the middle of a loop", "write the loop with for")
			}
		}
		left[block] = true
		order = append(order, block)
	}
	visit(c.fn.Blocks[0])
	slices.Reverse(order)
	return order
}

// leave ends a block, and gives the phis of its successors their values.
func (c *call) leave(block *ssa.BasicBlock, cond *ir.Value) {
	for i, next := range block.Succs {
		if cond.Op == ir.Const && cond.IsOnes() != (i == 0) {
			continue
		}
		for _, instr := range next.Instrs {
			if phi, ok := instr.(*ssa.Phi); ok {
				c.set(c.slotOf(phi), c.value(phi.Edges[slices.Index(next.Preds, block)]))
			}
		}
	}
	yes, no := c.blocks[block.Succs[0].Index], c.blocks[block.Succs[len(block.Succs)-1].Index]
	if yes == no {
		c.Jump(yes)
	} else {
		c.Branch(cond, yes, no)
	}
}

func (c *call) slotOf(phi *ssa.Phi) *slot {
	if c.phis[phi] == nil {
		c.phis[phi] = newSlot(phi.Type())
	}
	return c.phis[phi]
}

func (c *call) value(v ssa.Value) value {
	switch v := v.(type) {
	case *ssa.Const:
		return c.constant(v)
	case *ssa.Global:
		return c.global(v)
	case *ssa.Function:
		return &closure{fn: v}
	}
	return c.values[v]
}

func (c *call) valuesOf(list []ssa.Value) (values []value) {
	for _, v := range list {
		values = append(values, c.value(v))
	}
	return values
}

func (c *call) number(v ssa.Value) *ir.Value { return c.numberIn(c.value(v)) }
