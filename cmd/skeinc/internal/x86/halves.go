package x86

import (
	"fmt"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
	"github.com/skein/skein/cmd/skeinc/internal/machine"
)

// By the type of the lanes of 32 bits.
var (
	widenings  = map[ir.Type]string{ir.F32: "VCVTPS2PD", ir.I32: "VCVTDQ2PD", ir.Bool: "VPMOVSXDQ"}
	narrowings = map[ir.Type]string{ir.F32: "VCVTPD2PS", ir.I32: "VCVTTPD2DQ"}
)

// halves moves values between lanes of 32 and of 64 bits.
func (s selector) halves(v *ir.Value) {
	instr := machine.Instr{In: s.Regs(v.Args...)}
	switch {
	case v.Op == ir.Half && v.Type.IsMask() && s.wide:
		instr.Text = fmt.Sprintf("KSHIFTRW $%d, {0}, {d}", 8*v.Bits)
	case v.Op == ir.Join && v.Type.IsMask() && s.wide:
		instr.Text = "KUNPCKBW {0}, {1}, {d}"
	case v.Op == ir.Half && v.Bits == 0:
		instr.Text = widenings[v.Args[0].Type] + " {0:h}, {d}"
	case v.Op == ir.Half:
		instr.Text = s.upperHalf("0", "d") + widenings[v.Args[0].Type] + " {d:h}, {d}"
	case v.Op == ir.Join && !v.Type.IsMask():
		narrow := narrowings[v.Type] + s.choose("", "Y")
		instr.Text = narrow + " {1}, {t:h}\n" + narrow + " {0}, {d:h}\n" + s.insertUpperHalf()
		instr.Temps = []*machine.Reg{s.Temp(machine.Vector)}
	case v.Op == ir.Zip:
		instr.Text = s.zip(v.Bits)
		instr.Temps = []*machine.Reg{s.Temp(machine.Vector)}
	default: // an Unzip, which also joins the masks of AVX2
		instr.Text = s.unzip(v.Bits)
		instr.Temps = []*machine.Reg{s.Temp(machine.Vector)}
	}
	s.Emit(instr)
}

func (s selector) upperHalf(from, to string) string {
	return fmt.Sprintf("%s $1, {%s}, {%s:h}\n", s.choose("VEXTRACTF64X4", "VEXTRACTF128"), from, to)
}

func (s selector) insertUpperHalf() string {
	return s.choose("VINSERTF64X4", "VINSERTF128") + " $1, {t:h}, {d}, {d}"
}

func (s selector) zip(half uint64) string {
	if s.wide {
		return s.permute(func(word int) int { return word%2*16 + int(half)*8 + word/2 })
	}
	// Unpacking works within each 128 bits, so the right pairs of lanes are first brought there.
	order := [2]int{0x50, 0xfa}[half]
	return fmt.Sprintf("VPERMQ $%#x, {1}, {t}\nVPERMQ $%#x, {0}, {d}\nVUNPCKLPS {t}, {d}, {d}", order, order)
}

func (s selector) unzip(word uint64) string {
	if s.wide {
		return s.permute(func(lane int) int { return 2*lane + int(word) })
	}
	return fmt.Sprintf("VSHUFPS $%#x, {1}, {0}, {t}\nVPERMQ $0xd8, {t}, {d}", [2]int{0x88, 0xdd}[word])
}

// permute picks each word of the result from the 32 of both inputs.
func (s selector) permute(source func(word int) int) string {
	var order [16]byte
	for word := range order {
		order[word] = byte(source(word))
	}
	return "VPMOVZXBD " + s.pool.Table(order[:]) + ", {t}\nVPERMI2D {1}, {0}, {t}\nVMOVAPS {t}, {d}"
}
