package neon

import (
	"fmt"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
	"github.com/skein/skein/cmd/skeinc/internal/machine"
)

var (
	scalarOps = map[ir.Op]string{
		ir.Add: "ADD",
		ir.Sub: "SUB",
		ir.And: "AND",
		ir.Or:  "ORR",
		ir.Shl: "LSL",
		ir.Shr: "ASR",
	}
	jumps = map[ir.Op][2]string{
		ir.Equal: {"BEQ", "BNE"}, ir.NotEqual: {"BNE", "BEQ"}, ir.Less: {"BLT", "BGE"}, ir.LessEqual: {"BLE", "BGT"},
	}
)

// scalar emits an operation on general registers.
func (s selector) scalar(v *ir.Value) {
	switch v.Op {
	case ir.Const:
		s.Op(fmt.Sprintf("MOVD $%d, {d}", v.Int()))
	case ir.Param:
		s.Op(fmt.Sprintf(scalarLoads[v.Size], fmt.Sprintf("%s+%d(FP)", v.Text, v.Offset)))
	case ir.Result:
		s.Op(fmt.Sprintf("MOVD {0}, %s+%d(FP)", v.Text, v.Offset), v.Args[0])
	case ir.First:
		s.Op("VMOV {0}.S[0], {d}", v.Args[0])
	case ir.LoadOne:
		s.access(v)
	case ir.Mul:
		s.Op("MUL {1}, {0}, {d}", v.Args...)
	case ir.Add, ir.Sub, ir.And, ir.Or, ir.Shl, ir.Shr:
		operands, in := scalarOperands(v)
		s.Op(scalarOps[v.Op]+" "+operands+", {d}", in...)
	default:
		panic(fmt.Sprintf("neon: no instruction for %v", v))
	}
}

// scalarOperands returns the two operands of v, of which the second may be a constant, and those that need registers.
func scalarOperands(v *ir.Value) (text string, in []*ir.Value) {
	if y := v.Args[1]; y.Op == ir.Const {
		return fmt.Sprintf("$%d, {0}", y.Int()), v.Args[:1]
	}
	return "{1}, {0}", v.Args
}

func (unit) Test(s *machine.Selector, flag *ir.Value) machine.Test {
	if flag.Op == ir.Any {
		const text = "umaxp V31.4s, {0}.4s, {0}.4s\nFMOVD F31, R16"
		return machine.Test{
			Instr: machine.Instr{Text: text, In: s.Regs(flag.Args...)},
			Yes:   "CBNZ R16,",
			No:    "CBZ R16,",
		}
	}
	operands, in := scalarOperands(flag)
	instr := machine.Instr{Text: "CMP " + operands, In: s.Regs(in...)}
	return machine.Test{Instr: instr, Yes: jumps[flag.Op][0], No: jumps[flag.Op][1]}
}
