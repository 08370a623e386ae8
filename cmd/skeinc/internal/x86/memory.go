package x86

import (
	"fmt"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
	"github.com/skein/skein/cmd/skeinc/internal/machine"
)

// These go by the size of an element in memory.
var (
	vectorLoads  = map[int]string{1: "VPMOVZXBD", 2: "VPMOVZXWD", 4: "VMOVUPS", 8: "VMOVUPS"}
	scalarLoads  = map[int]string{1: "MOVBLZX", 2: "MOVWLZX", 4: "MOVL", 8: "MOVQ"}
	narrowStores = map[int]string{1: "VPMOVDB", 2: "VPMOVDW"}
)

func broadcast(t ir.Type) string {
	if t == ir.F64 {
		return "VBROADCASTSD"
	}
	return "VBROADCASTSS"
}

func (s selector) load(v *ir.Value) {
	in := operands{selector: s}
	address := in.address(v)
	instr := machine.Instr{In: in.regs}
	switch {
	case v.Op == ir.Load:
		instr.Text = vectorLoads[v.Size] + " " + address + ", {d}"
	case v.Size >= 4:
		instr.Text = broadcast(v.Type) + " " + address + ", {d}"
	default:
		instr.Text = scalarLoads[v.Size] + " " + address + ", {t}\nVMOVD {t}, {d:x}\nVPBROADCASTD {d:x}, {d}"
		instr.Temps = []*machine.Reg{s.Temp(machine.General)}
	}
	s.Emit(instr)
}

// store relies on the front end for the upper bits of a narrow element, which are zero. A Word takes 4 bytes.
func (s selector) store(v *ir.Value) {
	in := operands{selector: s}
	stored := v.Args[2]
	if s.wide && stored.Op == ir.MaskBits {
		stored = stored.Args[0]
	}
	in.add(stored)
	address := in.address(v)
	instr := machine.Instr{In: in.regs}
	const toWords = "VEXTRACTI128 $1, {0}, {t:x}\nVPACKUSDW {t:x}, {0:x}, {t:x}\n"
	switch {
	case stored.Type == ir.Word:
		instr.Text = "MOVL {0}, " + address
	case stored.Type == ir.Bool:
		instr.Text = "KMOVD {0}, " + address
	case v.Size >= 4:
		instr.Text = "VMOVUPS {0}, " + address
	case s.wide:
		instr.Text = narrowStores[v.Size] + " {0}, " + address
	case v.Size == 2:
		instr.Text = toWords + "VMOVDQU {t:x}, " + address
		instr.Temps = []*machine.Reg{s.Temp(machine.Vector)}
	default:
		instr.Text = toWords + "VPACKUSWB {t:x}, {t:x}, {t:x}\nVMOVQ {t:x}, " + address
		instr.Temps = []*machine.Reg{s.Temp(machine.Vector)}
	}
	s.Emit(instr)
}

// gather works on a copy of the mask, which the instruction clears.
func (s selector) gather(v *ir.Value) {
	address := fmt.Sprintf("%d({0})({1}*1)", v.Offset)
	text := s.choose("KMOVW {2}, {t}\nVPGATHERDD "+address+", {t}, {d}",
		"VMOVAPS {2}, {t}\nVPGATHERDD {t}, "+address+", {d}")
	s.Emit(machine.Instr{
		Text: "VXORPS {d}, {d}, {d}\n" + text, In: s.Regs(v.Args...), Early: true,
		Temps: []*machine.Reg{s.Temp(s.ClassOf(ir.Bool))},
	})
}
