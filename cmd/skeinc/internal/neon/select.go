package neon

import (
	"fmt"
	"strings"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
	"github.com/skein/skein/cmd/skeinc/internal/machine"
)

// A selector picks the instructions for one value.
type selector struct {
	*machine.Selector
	pool *machine.Pool
}

var (
	floatOps = map[ir.Op]string{
		ir.Add: "fadd", ir.Sub: "fsub", ir.Mul: "fmul", ir.Div: "fdiv", ir.Sqrt: "fsqrt", ir.Convert: "scvtf",
		ir.Min: "fmin", ir.Max: "fmax", ir.Least: "fminnm", ir.Greatest: "fmaxnm",
	}
	logicOps   = map[ir.Op]string{ir.And: "and", ir.Or: "orr", ir.Xor: "eor", ir.AndNot: "bic", ir.Not: "mvn"}
	integerOps = map[ir.Op]string{ir.Add: "add", ir.Sub: "sub", ir.Mul: "mul", ir.Truncate: "fcvtzs"}
	roundings  = [...]string{ir.ToEven: "frintn", ir.Down: "frintm", ir.Up: "frintp", ir.ToZero: "frintz"}
)

func (u unit) Select(base *machine.Selector, v *ir.Value) {
	s := selector{Selector: base, pool: u.pool}
	switch {
	case s.crossing(v):
	case v.Type.IsScalar(), v.Op == ir.Result:
		s.scalar(v)
	case v.Op == ir.Load, v.Op == ir.LoadOne, v.Op == ir.Store, v.Op == ir.StoreQuad, v.Op == ir.Prefetch:
		s.access(v)
	case v.Op == ir.Gather:
		s.gather(v)
	case v.Op == ir.Half, v.Op == ir.Join, v.Op == ir.Zip, v.Op == ir.Unzip:
		s.halves(v)
	case v.Op.Compares():
		s.compare(v.Op, v.Args[0], v.Args[1])
	case v.Op == ir.Select:
		s.choose(v.Args[0], v.Args[1], v.Args[2])
	case v.Op == ir.Shl, v.Op == ir.Shr:
		s.shift(v)
	case logicOps[v.Op] != "":
		s.Op(lanewise(logicOps[v.Op], "16b", len(v.Args)), v.Args...)
	case v.Type.IsFloat() && floatOps[v.Op] != "":
		s.Op(lanewise(floatOps[v.Op], arrangement(v.Type), len(v.Args)), v.Args...)
	case integerOps[v.Op] != "":
		s.Op(lanewise(integerOps[v.Op], "4s", len(v.Args)), v.Args...)
	default:
		s.sequence(v)
	}
}

func arrangement(t ir.Type) string {
	if t == ir.F64 {
		return "2d"
	}
	return "4s"
}

// signLetter begins the mnemonics that differ by sign.
func signLetter(t ir.Type) string {
	if t.IsSigned() {
		return "s"
	}
	return "u"
}

// lanewise returns an instruction whose result and inputs all have one arrangement.
func lanewise(mnemonic, arrangement string, inputs int) string {
	operands := []string{"{d}." + arrangement}
	for i := range inputs {
		operands = append(operands, fmt.Sprintf("{%d}.%s", i, arrangement))
	}
	return mnemonic + " " + strings.Join(operands, ", ")
}

func (s selector) sequence(v *ir.Value) {
	switch v.Op {
	case ir.Const:
		s.constant(v)
	case ir.Iota:
		s.Op("MOVD $0x03020100, R16\nFMOVS R16, {d:f}\n" + fromBytes)
	case ir.Splat:
		s.Op("VDUP {0}, {d}.S4", v.Args[0])
	case ir.Round:
		s.Op(lanewise(roundings[v.Bits], arrangement(v.Type), 1), v.Args...)
	case ir.Min, ir.Max:
		s.Op(lanewise(signLetter(v.Type)+strings.ToLower(string(v.Op)), "4s", 2), v.Args...)
	case ir.FMA:
		s.Update(v.Args[2], machine.Instr{Text: lanewise("fmla", arrangement(v.Type), 2), In: s.Regs(v.Args[:2]...)})
	case ir.FNMA:
		s.Update(v.Args[2], machine.Instr{Text: lanewise("fmls", arrangement(v.Type), 2), In: s.Regs(v.Args[:2]...)})
	case ir.MulHigh:
		s.Op("umull V31.2d, {0}.2s, {1}.2s\numull2 {d}.2d, {0}.4s, {1}.4s\nuzp2 {d}.4s, V31.4s, {d}.4s", v.Args...)
	default:
		panic(fmt.Sprintf("neon: no instruction for %v", v))
	}
}

func (s selector) constant(v *ir.Value) {
	switch {
	case v.Is(0):
		s.Op("VMOVI $0, {d}.B16")
	case v.IsOnes():
		s.Op("VMOVI $255, {d}.B16")
	case v.Type == ir.F64:
		s.Op(fmt.Sprintf("MOVD $%#x, R16\nVDUP R16, {d}.D2", v.Bits))
	default:
		s.Op(fmt.Sprintf("MOVD $%#x, R16\nVDUP R16, {d}.S4", v.Bits))
	}
}

func (s selector) compare(op ir.Op, x, y *ir.Value) {
	name := map[ir.Op]string{ir.Equal: "cmeq", ir.NotEqual: "cmeq", ir.Less: "cmgt", ir.LessEqual: "cmge"}[op]
	if x.Type.IsFloat() {
		name = "f" + name
	}
	text := lanewise(name, arrangement(x.Type), 2)
	if op == ir.NotEqual {
		text += "\nmvn {d}.16b, {d}.16b"
	}
	s.Op(text, y, x)
}

func (s selector) choose(mask, yes, no *ir.Value) {
	switch {
	case no.Is(0):
		s.Op(lanewise("and", "16b", 2), yes, mask)
	case yes.Is(0):
		s.Op(lanewise("bic", "16b", 2), no, mask)
	default:
		s.Update(no, machine.Instr{Text: lanewise("bit", "16b", 2), In: s.Regs(yes, mask)})
	}
}

// shift limits a count in a vector to 32, since the instruction reads only its low byte. A negative one shifts right.
func (s selector) shift(v *ir.Value) {
	x, count := v.Args[0], v.Args[1]
	const limit = "MOVD $32, R16\nVDUP R16, V31.S4\numin V31.4s, V31.4s, {1}.4s\n"
	switch {
	case count.Op == ir.Const && v.Op == ir.Shl:
		s.Op(fmt.Sprintf("shl {d}.4s, {0}.4s, #%d", count.Bits), x)
	case count.Op == ir.Const:
		s.Op(fmt.Sprintf("%sshr {d}.4s, {0}.4s, #%d", signLetter(v.Type), count.Bits), x)
	case v.Op == ir.Shl:
		s.Op(limit+"ushl {d}.4s, {0}.4s, V31.4s", x, count)
	default:
		s.Op(limit+"neg V31.4s, V31.4s\n"+signLetter(v.Type)+"shl {d}.4s, {0}.4s, V31.4s", x, count)
	}
}

// halves moves values between lanes of 32 and of 64 bits.
func (s selector) halves(v *ir.Value) {
	source := [2]string{" {d}.2d, {0}.2s", "2 {d}.2d, {0}.4s"}[v.Bits]
	instr := machine.Instr{In: s.Regs(v.Args...)}
	switch {
	case v.Op == ir.Half && v.Args[0].Type == ir.F32:
		instr.Text = "fcvtl" + source
	case v.Op == ir.Half && v.Args[0].Type == ir.I32:
		instr.Text = "sxtl" + source + "\nscvtf {d}.2d, {d}.2d"
	case v.Op == ir.Half:
		instr.Text = "sxtl" + source
	case v.Op == ir.Join && v.Type == ir.F32:
		instr.Text = "fcvtn {d}.2s, {0}.2d\nfcvtn2 {d}.4s, {1}.2d"
		instr.Early = true
	case v.Op == ir.Join && v.Type == ir.I32:
		instr.Text = "fcvtzs V31.2d, {1}.2d\nfcvtzs {d}.2d, {0}.2d\nsqxtn {d}.2s, {d}.2d\nsqxtn2 {d}.4s, V31.2d"
	case v.Op == ir.Zip:
		instr.Text = lanewise(fmt.Sprint("zip", v.Bits+1), "4s", 2)
	default: // an Unzip, which also joins masks
		instr.Text = lanewise(fmt.Sprint("uzp", v.Bits+1), "4s", 2)
	}
	s.Emit(instr)
}
