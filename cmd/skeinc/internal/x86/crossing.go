package x86

import (
	"fmt"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
	"github.com/skein/skein/cmd/skeinc/internal/machine"
)

// crossing emits one of the operations that only the engine's own kernels have, and reports whether v is one.
func (s selector) crossing(v *ir.Value) bool {
	in := operands{selector: s}
	switch v.Op {
	case ir.MaskBits:
		s.Op(s.choose("KMOVW", "VMOVMSKPS")+" {0}, {d}", v.Args[0])
	case ir.OnesCount: // in place, since some processors wait for the old value of the result
		s.Update(v.Args[0], machine.Instr{Text: "POPCNTL {d}, {d}"})
	case ir.TrailingZeros:
		s.Op("BSFQ {0}, {d}", v.Args[0])
	case ir.Packing:
		s.packing(v.Args[0])
	case ir.Pack: // never straight to memory, which is microcoded on Zen 4
		s.Op(s.choose("VCOMPRESSPS.Z", "VPERMPS")+" {1}, {0}, {d}", v.Args...)
	case ir.Slide:
		s.Op(slides[v.Bits], v.Args[0])
	case ir.Interleave:
		s.Op(fmt.Sprintf("VUNPCK%cP%c {1}, {0}, {d}", "LH"[v.Bits], "SD"[v.Size/8]), v.Args...)
	case ir.StoreQuad:
		text := fmt.Sprintf("%s $%d, %s, %s", s.choose("VEXTRACTF32X4", "VEXTRACTF128"), v.Bits, in.hole(v.Args[2]),
			in.address(v))
		s.Emit(machine.Instr{Text: text, In: in.regs})
	case ir.Prefetch:
		text := "PREFETCHT0 " + in.address(v)
		s.Emit(machine.Instr{Text: text, In: in.regs})
	default:
		return false
	}
	return true
}

var slides = map[uint64]string{
	8: "VEXTRACTF32X8 $1, {0}, {d:y}",
	4: "VPERMPD $0xe, {0:y}, {d:y}",
	2: "VPSHUFD $0xe, {0:x}, {d:x}",
	1: "VPSHUFD $1, {0:x}, {d:x}",
}

// packing is a mask for AVX-512, and for AVX2 the numbers of the lanes to take.
func (s selector) packing(bits *ir.Value) {
	in := operands{selector: s}
	switch {
	case !s.wide:
		text := "LEAQ " + s.pool.PackingTable(8, 1) + ", {t}\nVPMOVZXBD ({t})({0}*8), {d}"
		s.Emit(machine.Instr{Text: text, In: s.Regs(bits), Temps: []*machine.Reg{s.Temp(machine.General)}})
	case bits.Op == ir.MaskBits:
		s.Selector.Copy(bits.Args[0])
	case bits.Op == ir.LoadOne: // loading it again is cheaper than moving it
		text := "KMOVW " + in.address(bits) + ", {d}"
		s.Emit(machine.Instr{Text: text, In: in.regs})
	default:
		s.Op("KMOVW {0}, {d}", bits)
	}
}
