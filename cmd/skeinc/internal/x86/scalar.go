package x86

import (
	"fmt"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
	"github.com/skein/skein/cmd/skeinc/internal/machine"
)

var scalarOps = map[ir.Op]string{
	ir.Add: "ADDQ",
	ir.Sub: "SUBQ",
	ir.And: "ANDQ",
	ir.Or:  "ORQ",
	ir.Shl: "SHLQ",
	ir.Shr: "SARQ",
}

// scalar emits an operation on general registers. A factor or the count of a shift must be constant.
func (s selector) scalar(v *ir.Value) {
	in := operands{selector: s}
	switch v.Op {
	case ir.Const:
		s.Op(fmt.Sprintf("MOVQ $%d, {d}", v.Int()))
	case ir.Param:
		s.Op(fmt.Sprintf("%s %s+%d(FP), {d}", scalarLoads[v.Size], v.Text, v.Offset))
	case ir.Result:
		s.Op(fmt.Sprintf("MOVQ {0}, %s+%d(FP)", v.Text, v.Offset), v.Args[0])
	case ir.First:
		s.Op("VMOVD {0:x}, {d}", v.Args[0])
	case ir.LoadOne:
		text := scalarLoads[v.Size] + " " + in.address(v) + ", {d}"
		s.Emit(machine.Instr{Text: text, In: in.regs})
	case ir.Mul:
		s.Op(fmt.Sprintf("IMUL3Q $%d, {0}, {d}", v.Args[1].Int()), v.Args[0])
	case ir.Add, ir.Sub, ir.And, ir.Or, ir.Shl, ir.Shr:
		if v.Op == ir.Add && v.Args[1].Op != ir.Const { // it needs no copy to keep both operands
			s.Op("LEAQ ({0})({1}*1), {d}", v.Args...)
			return
		}
		in.texts = append(in.texts, in.scalarOperand(v.Args[1]))
		s.Update(v.Args[0], in.instr(scalarOps[v.Op]))
	default:
		panic(fmt.Sprintf("x86: no instruction for %v", v))
	}
}

// scalarOperand returns an operand that may be a constant, a register or a spill slot.
func (o *operands) scalarOperand(v *ir.Value) string {
	if v.Op == ir.Const && v.Int() == int64(int32(v.Int())) {
		return fmt.Sprintf("$%d", v.Int())
	}
	o.memory = o.selector.Reg(v)
	return o.hole(v)
}
