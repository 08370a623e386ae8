package front

import (
	"fmt"
	"go/constant"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
)

func (c *call) instruction(instr ssa.Instruction) {
	if c.isOwn(c.fn) {
		c.moveTo(instr.Pos())
	}
	c.instructions++
	if c.instructions > mostInstructions {
		c.fail(fmt.Sprintf("with its calls inlined, the rule has over %d operations", mostInstructions),
			"split it, or call a long function from a loop and not from many places")
	}
	switch instr := instr.(type) {
	case *ssa.Store:
		c.store(c.value(instr.Addr), c.value(instr.Val))
	case *ssa.Jump:
		c.leave(instr.Block(), c.Bool(true))
	case *ssa.If:
		c.leave(instr.Block(), c.number(instr.Cond))
	case *ssa.Return:
		c.set(c.result, record(c.valuesOf(instr.Results)))
		c.Jump(c.after)
	case *ssa.Panic:
		c.abandon(panicMessage(instr.X))
	case *ssa.RunDefers, *ssa.DebugRef: // a defer is refused where it stands
	case ssa.Value:
		c.values[instr] = c.expression(instr)
	default:
		c.failUnsupported(instr)
	}
}

func (c *call) expression(v ssa.Value) value {
	switch v := v.(type) {
	case *ssa.Phi:
		return c.get(c.slotOf(v))
	case *ssa.Alloc:
		return c.allocate(v)
	case *ssa.UnOp:
		return c.unary(v)
	case *ssa.BinOp:
		return number{c.binary(v)}
	case *ssa.Convert:
		return number{c.convert(c.number(v.X), v.Type())}
	case *ssa.ChangeType:
		return c.value(v.X)
	case *ssa.Field:
		return c.value(v.X).(record)[v.Field]
	case *ssa.Extract:
		return c.value(v.Tuple).(record)[v.Index]
	case *ssa.FieldAddr:
		return c.fieldAddress(c.value(v.X), elementOf(v.X.Type()), v.Field)
	case *ssa.IndexAddr:
		return c.elementAddress(c.value(v.X), v.X.Type(), c.number(v.Index))
	case *ssa.Index:
		return c.load(c.elementAddress(c.value(v.X), v.X.Type(), c.number(v.Index)), v.Type())
	case *ssa.Slice:
		return c.reslice(v)
	case *ssa.MakeClosure:
		return &closure{fn: v.Fn.(*ssa.Function), bindings: c.valuesOf(v.Bindings)}
	case *ssa.MakeInterface, *ssa.ChangeInterface: // which lets the call that it is meant for be refused by name
		return unusable{typ: v.Type()}
	case *ssa.Call:
		if builtin, ok := v.Call.Value.(*ssa.Builtin); ok {
			return c.builtin(builtin.Name(), v.Call.Args)
		}
		return c.invoke(c.value(v.Call.Value), c.valuesOf(v.Call.Args))
	}
	c.failUnsupported(v.(ssa.Instruction))
	return nil
}

// allocate declares a variable. Go copies that of a for clause for each iteration. In a rule no pointer outlives the
// iteration that made it, so the first copy serves for all.
func (c *call) allocate(v *ssa.Alloc) value {
	for _, user := range *v.Referrers() {
		phi, ok := user.(*ssa.Phi)
		if !ok {
			continue
		}
		if first, ok := phi.Edges[0].(*ssa.Alloc); ok && first != v && first.Pos() == v.Pos() {
			return c.value(first)
		}
	}
	return c.declare(elementOf(v.Type()), c.zero(elementOf(v.Type())))
}

func (c *call) builtin(name string, args []ssa.Value) value {
	switch name {
	case "len", "cap":
		s, _ := c.sliceOf(c.value(args[0]), args[0].Type())
		if name == "cap" {
			return number{s.capacity}
		}
		return number{s.length}
	case "min", "max":
		op := ir.Min
		if name == "max" {
			op = ir.Max
		}
		result := c.number(args[0])
		for _, arg := range args[1:] {
			result = c.Op(op, result, c.number(arg))
		}
		return number{result}
	case "ssa:wrapnilchk":
		return c.value(args[0])
	case "append", "copy", "clear":
		c.fail("a rule cannot use "+name, "keep values in an array of fixed size, and assign to its elements")
	}
	c.fail("a rule cannot use "+name, markRemedy)
	return nil
}

const markRemedy = "set a *rule.Mark, and do that in its handler"

func (c *call) failUnsupported(instr ssa.Instruction) {
	switch instr.(type) {
	case *ssa.MakeMap, *ssa.MapUpdate, *ssa.Lookup:
		c.fail("a rule cannot use a map", "use a slice or an array in env, indexed by a number")
	case *ssa.Range, *ssa.Next:
		c.fail("a rule cannot range over a map or a string", "use a slice or an array in env")
	case *ssa.MakeSlice:
		c.fail("a rule cannot allocate", "use an array of fixed size")
	case *ssa.TypeAssert:
		c.fail("a rule cannot use interfaces", "keep the kind as a number, and switch on it")
	case *ssa.Defer:
		c.fail("a rule cannot defer", "make the call before each return")
	case *ssa.Go, *ssa.Send, *ssa.Select, *ssa.MakeChan, *ssa.UnOp:
		c.fail("a rule cannot use goroutines or channels", markRemedy)
	}
	c.fail("a rule cannot do this: "+instr.String(), "work with numbers, structs and small arrays")
}

// panicMessage returns what is known of a panic's value at compile time: its text, or the format that makes it.
func panicMessage(v ssa.Value) string {
	switch v := v.(type) {
	case *ssa.MakeInterface:
		return panicMessage(v.X)
	case *ssa.ChangeInterface:
		return panicMessage(v.X)
	case *ssa.Call:
		if len(v.Call.Args) > 0 {
			return panicMessage(v.Call.Args[0])
		}
	case *ssa.Const:
		if types.Identical(v.Type().Underlying(), types.Typ[types.String]) {
			return "panic: " + constant.StringVal(v.Value)
		}
	}
	return "panic"
}
