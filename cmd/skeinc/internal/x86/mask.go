package x86

import (
	"github.com/skein/skein/cmd/skeinc/internal/ir"
	"github.com/skein/skein/cmd/skeinc/internal/machine"
)

// The predicates of the comparisons. Floats and integers share them, and one bit gives the opposite.
var predicates = map[ir.Op]uint64{ir.Equal: 0, ir.Less: 1, ir.LessEqual: 2, ir.NotEqual: 4}

// mirrored has those for operands that have changed places. Only floats have the last two.
var mirrored = map[ir.Op]uint64{ir.Equal: 0, ir.NotEqual: 4, ir.Less: 14, ir.LessEqual: 13}

const opposite = 4

// compare emits a comparison, or its opposite. Given a mask, the result is false outside it.
func (s selector) compare(v, mask *ir.Value, negate bool) {
	x, y := v.Args[0], v.Args[1]
	predicate := predicates[v.Op]
	if (v.Op.Commutes() || x.Type.IsFloat()) && s.prefersMemory(x) && !s.isFoldableLoad(y) {
		x, y = y, x
		predicate = mirrored[v.Op]
	}
	in := operands{selector: s}
	var name string
	switch {
	case x.Type.IsFloat():
		name = "VCMP" + precision(x.Type)
	case s.wide && x.Type.IsSigned():
		name = "VPCMPD"
	case s.wide:
		name = "VPCMPUD"
	case v.Op == ir.Equal:
		name = "VPCMPEQD"
	default:
		name = "VPCMPGTD"
		x, y = y, x
	}
	if x.Type.IsFloat() || s.wide {
		if negate {
			predicate ^= opposite
		}
		in.addImmediate(predicate)
	}
	name += in.addAnywhere(y)
	in.add(x)
	if mask != nil {
		in.add(mask)
	}
	s.Emit(in.instr(name))
}

var maskOps = map[ir.Op]string{ir.And: "KANDW", ir.Or: "KORW", ir.Xor: "KXORW", ir.AndNot: "KANDNW"}

// maskLogic emits logic on the mask registers of AVX-512, as part of a comparison where it can.
func (s selector) maskLogic(v *ir.Value) {
	foldable := func(operand *ir.Value) bool { return operand.Op.Compares() && s.CanFold(operand) }
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	switch {
	case v.Op == ir.Not && foldable(x):
		s.compare(x, nil, true)
	case v.Op == ir.Not:
		s.Op("KNOTW {0}, {d}", x)
	case (v.Op == ir.And || v.Op == ir.AndNot) && foldable(y):
		s.compare(y, x, v.Op == ir.AndNot)
	case v.Op == ir.And && foldable(x):
		s.compare(x, y, false)
	default:
		s.Op(maskOps[v.Op]+" {0}, {1}, {d}", x, y)
	}
}

// merge emits a selection for AVX-512, by masking the operation that makes one side where it can.
func (s selector) merge(mask, yes, no *ir.Value) {
	in := operands{selector: s}
	switch {
	case mnemonic(yes) != "" && s.CanFold(yes) && (len(yes.Args) < 3 || yes.Args[2] == no):
		s.arithmetic(yes, mask, no)
	case no.Is(0):
		s.Op("VMOVAP"+precision(yes.Type)[1:]+".Z {0}, {1}, {d}", yes, mask)
	default:
		suffix := in.addAnywhere(yes)
		in.add(no)
		in.add(mask)
		s.Emit(in.instr("VBLENDM" + precision(yes.Type) + suffix))
	}
}

// blend emits a selection for AVX2.
func (s selector) blend(mask, yes, no *ir.Value) {
	in := operands{selector: s}
	switch {
	case no.Is(0):
		in.addAnywhere(yes)
		in.add(mask)
		s.Emit(in.instr("VANDPS"))
	case yes.Is(0):
		in.addAnywhere(no)
		in.add(mask)
		s.Emit(in.instr("VANDNPS"))
	default:
		in.add(mask)
		in.addAnywhere(yes)
		in.add(no)
		s.Emit(in.instr("VBLENDVPS"))
	}
}

var jumps = map[ir.Op][2]string{
	ir.Equal: {"JEQ", "JNE"}, ir.NotEqual: {"JNE", "JEQ"}, ir.Less: {"JLT", "JGE"}, ir.LessEqual: {"JLE", "JGT"},
}

func (u unit) Test(base *machine.Selector, flag *ir.Value) machine.Test {
	if flag.Op == ir.Any {
		text := u.choose("KORTESTW {0}, {0}", "VTESTPS {0}, {0}")
		return machine.Test{Instr: machine.Instr{Text: text, In: base.Regs(flag.Args...)}, Yes: "JNE", No: "JEQ"}
	}
	in := operands{selector: selector{unit: u, Selector: base}}
	x, y := flag.Args[0], flag.Args[1]
	var text string
	if y.Is(0) && x.Op == ir.And && base.CanFold(x) {
		text = "TESTQ " + in.scalarOperand(x.Args[1]) + ", " + in.hole(x.Args[0])
	} else {
		text = "CMPQ " + in.hole(x) + ", " + in.scalarOperand(y)
	}
	instr := machine.Instr{Text: text, In: in.regs, Memory: in.memory}
	return machine.Test{Instr: instr, Yes: jumps[flag.Op][0], No: jumps[flag.Op][1]}
}
