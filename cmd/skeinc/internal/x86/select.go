package x86

import (
	"fmt"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
	"github.com/skein/skein/cmd/skeinc/internal/machine"
)

// A selector picks the instructions for one value.
type selector struct {
	unit
	*machine.Selector
}

func (u unit) Select(base *machine.Selector, v *ir.Value) {
	s := selector{unit: u, Selector: base}
	switch {
	case s.crossing(v):
	case v.Type.IsScalar(), v.Op == ir.Result:
		s.scalar(v)
	case v.Op == ir.Const:
		s.constant(v)
	case v.Op == ir.Load, v.Op == ir.LoadOne:
		s.load(v)
	case v.Op == ir.Store:
		s.store(v)
	case v.Op == ir.Gather:
		s.gather(v)
	case v.Op == ir.Half, v.Op == ir.Join, v.Op == ir.Zip, v.Op == ir.Unzip:
		s.halves(v)
	case v.Op.Compares():
		s.compare(v, nil, false)
	case v.Op == ir.Select && u.wide:
		s.merge(v.Args[0], v.Args[1], v.Args[2])
	case v.Op == ir.Select:
		s.blend(v.Args[0], v.Args[1], v.Args[2])
	case v.Type.IsMask() && u.wide:
		s.maskLogic(v)
	case mnemonic(v) != "":
		s.arithmetic(v, nil, nil)
	default:
		s.sequence(v)
	}
}

// Floating-point mnemonics lack their last two letters, which give the precision.
var (
	floatOps = map[ir.Op]string{
		ir.Add: "VADD", ir.Sub: "VSUB", ir.Mul: "VMUL", ir.Div: "VDIV", ir.Sqrt: "VSQRT",
		ir.Least: "VMIN", ir.Greatest: "VMAX", ir.FMA: "VFMADD231", ir.FNMA: "VFNMADD231",
	}
	logicOps    = map[ir.Op]string{ir.And: "VAND", ir.Or: "VOR", ir.Xor: "VXOR", ir.AndNot: "VANDN"}
	integerOps  = map[ir.Op]string{ir.Add: "VPADDD", ir.Sub: "VPSUBD", ir.Mul: "VPMULLD", ir.Shl: "VPSLLVD"}
	signedOps   = map[ir.Op]string{ir.Min: "VPMINSD", ir.Max: "VPMAXSD", ir.Shr: "VPSRAVD"}
	unsignedOps = map[ir.Op]string{ir.Min: "VPMINUD", ir.Max: "VPMAXUD", ir.Shr: "VPSRLVD"}

	// The forms of the shifts for a constant count.
	shiftsByConstant = map[string]string{"VPSLLVD": "VPSLLD", "VPSRAVD": "VPSRAD", "VPSRLVD": "VPSRLD"}
)

func precision(t ir.Type) string {
	if t == ir.F64 || t == ir.HalfBool {
		return "PD"
	}
	return "PS"
}

// mnemonic returns the one instruction that does v, lane by lane, or "" if there is none.
func mnemonic(v *ir.Value) string {
	switch {
	case logicOps[v.Op] != "":
		return logicOps[v.Op] + precision(v.Type)
	case v.Type.IsFloat() && floatOps[v.Op] != "":
		return floatOps[v.Op] + precision(v.Type)
	case v.Type.IsFloat():
		return ""
	case integerOps[v.Op] != "":
		return integerOps[v.Op]
	case v.Type.IsSigned():
		return signedOps[v.Op]
	}
	return unsignedOps[v.Op]
}

// arithmetic emits the instruction for v. Given a mask, the lanes outside it take their values from otherwise.
func (s selector) arithmetic(v, mask, otherwise *ir.Value) {
	name, args := mnemonic(v), v.Args
	in := operands{selector: s}
	switch {
	case len(args) == 1:
		name += in.addAnywhere(args[0])
	case v.Op == ir.AndNot: // the instruction inverts its second operand
		name += in.addAnywhere(args[0])
		in.add(args[1])
	case shiftsByConstant[name] != "" && args[1].Op == ir.Const:
		name = shiftsByConstant[name]
		in.addImmediate(args[1].Bits)
		in.add(args[0])
	default:
		x, y := args[0], args[1]
		if (v.Op.Commutes() || len(args) == 3) && s.prefersMemory(x) && !s.isFoldableLoad(y) {
			x, y = y, x
		}
		name += in.addAnywhere(y)
		in.add(x)
	}
	if mask != nil {
		in.add(mask)
	}
	switch {
	case len(args) == 3:
		s.Update(args[2], in.instr(name))
	case mask == nil:
		s.Emit(in.instr(name))
	case otherwise.Is(0):
		s.Emit(in.instr(name + ".Z"))
	default:
		s.Update(otherwise, in.instr(name))
	}
}

// sequence emits the operations that have no file of their own.
func (s selector) sequence(v *ir.Value) {
	temps := func(n int) (regs []*machine.Reg) {
		for range n {
			regs = append(regs, s.Temp(machine.Vector))
		}
		return regs
	}
	switch v.Op {
	case ir.Iota:
		s.Op("VPMOVZXBD " + s.pool.Table([]byte{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}) + ", {d}")
	case ir.Splat:
		s.Op(s.choose("VPBROADCASTD {0}, {d}", "VMOVD {0}, {d:x}\nVPBROADCASTD {d:x}, {d}"), v.Args[0])
	case ir.Convert:
		s.Op("VCVTDQ2PS {0}, {d}", v.Args[0])
	case ir.Truncate:
		s.Op("VCVTTPS2DQ {0}, {d}", v.Args[0])
	case ir.Round:
		const quietly = 8
		name := s.choose("VRNDSCALE", "VROUND") + precision(v.Type)
		s.Op(fmt.Sprintf("%s $%d, {0}, {d}", name, v.Bits|quietly), v.Args[0])
	case ir.Not:
		s.Emit(
			machine.Instr{Text: "VPCMPEQD {t}, {t}, {t}\nVXORPS {t}, {0}, {d}", In: s.Regs(v.Args...), Temps: temps(1)})
	case ir.MulHigh:
		// The multiplier takes only the even lanes, so the odd ones are moved there for a second product.
		const products = "VPSRLQ $32, {0}, {t}\nVPSRLQ $32, {1}, {u}\nVPMULUDQ {u}, {t}, {t}\nVPMULUDQ {1}, {0}, {u}\n"
		const highWords = "VSHUFPS $0xdd, {t}, {u}, {d}\nVPSHUFD $0xd8, {d}, {d}"
		s.Emit(machine.Instr{Text: products + highWords, In: s.Regs(v.Args...), Temps: temps(2)})
	default:
		panic(fmt.Sprintf("x86: no instruction for %v", v))
	}
}

func (s selector) constant(v *ir.Value) {
	switch {
	case v.Type.IsMask() && s.wide && v.Is(0):
		s.Op("KXORW K0, K0, {d}")
	case v.Type.IsMask() && s.wide:
		s.Op("KXNORW K0, K0, {d}")
	case v.Is(0):
		s.Op("VXORPS {d}, {d}, {d}")
	case v.IsOnes() && !s.wide:
		s.Op("VPCMPEQD {d}, {d}, {d}")
	default:
		s.Op(broadcast(v.Type) + " " + s.pool.Address(v.Bits) + ", {d}")
	}
}
