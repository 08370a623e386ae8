package front

import (
	"go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
)

var binaryOps = map[token.Token]ir.Op{
	token.ADD:     ir.Add,
	token.SUB:     ir.Sub,
	token.MUL:     ir.Mul,
	token.QUO:     ir.Div,
	token.REM:     ir.Rem,
	token.AND:     ir.And,
	token.OR:      ir.Or,
	token.XOR:     ir.Xor,
	token.AND_NOT: ir.AndNot,
	token.SHL:     ir.Shl,
	token.SHR:     ir.Shr,
	token.LSS:     ir.Less,
	token.LEQ:     ir.LessEqual,
	token.GTR:     ir.Less,
	token.GEQ:     ir.LessEqual,
}

func (t *translator) constant(c *ssa.Const) value {
	n, ok := numberOf(c.Type())
	switch {
	case !ok || c.Value == nil:
		return t.zero(c.Type())
	case n.Type == ir.Bool:
		return number{t.Bool(constant.BoolVal(c.Value))}
	case n.Type == ir.F32: // straight to float32, since rounding twice may differ
		x, _ := constant.Float32Val(constant.ToFloat(c.Value))
		return number{t.Float(ir.F32, float64(x+0))}
	case n.Type == ir.F64:
		return number{t.Float(ir.F64, c.Float64()+0)}
	case n.IsSigned():
		return number{t.Int(n.Type, int(c.Int64()))}
	}
	return number{t.Const(n.Type, c.Uint64())}
}

// wrap brings an integer of fewer than 32 bits back into its range.
func (t *translator) wrap(n numberType, x *ir.Value) *ir.Value {
	switch {
	case n.size >= 4 || !x.Type.IsInt():
		return x
	case n.IsSigned():
		spare := t.Int(ir.U32, 32-8*n.size)
		return t.Op(ir.Shr, t.Op(ir.Shl, x, spare), spare)
	}
	return t.Op(ir.And, x, t.Int(ir.U32, 1<<(8*n.size)-1))
}

func (c *call) unary(instr *ssa.UnOp) value {
	op := ir.Not
	switch instr.Op {
	case token.MUL:
		return c.load(c.value(instr.X), instr.Type())
	case token.ARROW:
		c.failUnsupported(instr)
	case token.SUB:
		op = ir.Neg
	}
	n, _ := numberOf(instr.Type())
	return number{c.wrap(n, c.Op(op, c.number(instr.X)))}
}

func (c *call) binary(instr *ssa.BinOp) *ir.Value {
	switch instr.Op {
	case token.EQL:
		return c.equal(c.value(instr.X), c.value(instr.Y))
	case token.NEQ:
		return c.Op(ir.Not, c.equal(c.value(instr.X), c.value(instr.Y)))
	}
	op, x, y := binaryOps[instr.Op], c.number(instr.X), c.number(instr.Y)
	switch {
	case instr.Op == token.GTR, instr.Op == token.GEQ:
		x, y = y, x
	case op == ir.Shl, op == ir.Shr:
		y = c.shiftCount(y)
	case (op == ir.Div || op == ir.Rem) && y.Type.IsInt():
		c.check(c.Op(ir.NotEqual, y, c.Int(y.Type, 0)), "integer divide by zero")
	}
	n, _ := numberOf(instr.Type())
	return c.wrap(n, c.Op(op, x, y))
}

func (t *translator) shiftCount(count *ir.Value) *ir.Value {
	if count.Type.IsSigned() {
		t.check(t.Op(ir.LessEqual, t.Int(count.Type, 0), count), "negative shift amount")
	}
	if count.Type.Bits() == 64 {
		count = t.Op(ir.Min, count, t.Int(count.Type, 64))
	}
	return t.To(ir.U32, ir.Convert, count)
}

func (t *translator) equal(x, y value) *ir.Value {
	if _, isNil := x.(unusable); isNil {
		x, y = y, x
	}
	_, againstNil := y.(unusable)
	switch x := x.(type) {
	case record:
		all := t.Bool(true)
		for i, member := range x {
			all = t.Op(ir.And, all, t.equal(member, y.(record)[i]))
		}
		return all
	case address:
		if againstNil {
			return t.Op(ir.Not, x.nonNil)
		}
	case slice:
		t.fail("a rule cannot compare a slice with nil", "compare its length with 0")
	}
	return t.Op(ir.Equal, t.numberIn(x), t.numberIn(y))
}

func (t *translator) convert(x *ir.Value, typ types.Type) *ir.Value {
	n, ok := numberOf(typ)
	if !ok {
		t.refuse(unusable{typ: typ})
	}
	result := t.To(n.Type, ir.Convert, x)
	if !x.Type.IsFloat() || n.size >= 4 {
		return t.wrap(n, result)
	}
	least, greatest := 0, 1<<(8*n.size)-1
	if n.IsSigned() {
		least, greatest = -(greatest+1)/2, greatest/2
	}
	return t.Op(ir.Min, t.Op(ir.Max, result, t.Int(n.Type, least)), t.Int(n.Type, greatest))
}
