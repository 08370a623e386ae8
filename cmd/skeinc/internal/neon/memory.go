package neon

import (
	"fmt"
	"math/bits"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
	"github.com/skein/skein/cmd/skeinc/internal/machine"
)

const (
	fromShorts = "uxtl {d}.4s, {d}.4h"
	fromBytes  = "uxtl {d}.8h, {d}.8b\n" + fromShorts
)

// These go by the size of an element in memory. Each takes an address.
var (
	loads = map[int]string{
		1: "FMOVS %s, {d:f}\n" + fromBytes,
		2: "FMOVD %s, {d:f}\n" + fromShorts,
		4: "FMOVQ %s, {d:f}",
		8: "FMOVQ %s, {d:f}",
	}
	broadcasts = map[int]string{
		1: "MOVBU %s, R16\nVDUP R16, {d}.S4",
		2: "MOVHU %s, R16\nVDUP R16, {d}.S4",
		4: "FMOVS %s, {d:f}\nVDUP {d}.S[0], {d}.S4",
		8: "FMOVD %s, {d:f}\nVDUP {d}.D[0], {d}.D2",
	}
	stores = map[int]string{
		1: "xtn V31.4h, {0}.4s\nxtn V31.8b, V31.8h\nFMOVS F31, %s",
		2: "xtn V31.4h, {0}.4s\nFMOVD F31, %s",
		4: "FMOVQ {0:f}, %s",
		8: "FMOVQ {0:f}, %s",
	}
	scalarLoads = map[int]string{4: "MOVWU %s, {d}", 8: "MOVD %s, {d}"}
)

// access emits a load, a store or a prefetch.
func (s selector) access(v *ir.Value) {
	var format string
	var in []*ir.Value
	switch {
	case v.Op == ir.Prefetch:
		format = "MOVD $%s, R16\nPRFM (R16), PLDL1KEEP"
	case v.Op == ir.Store && v.Args[2].Type == ir.Word:
		format = "MOVW {0}, %s"
		in = append(in, v.Args[2])
	case v.Op == ir.Store, v.Op == ir.StoreQuad:
		format = stores[v.Size]
		in = append(in, v.Args[2])
	case v.Op == ir.Load:
		format = loads[v.Size]
	case v.Type.IsScalar():
		format = scalarLoads[v.Size]
	default:
		format = broadcasts[v.Size]
	}
	base, index := v.Args[0], v.Args[1]
	if index.Op == ir.Const {
		address := fmt.Sprintf("%d({%d})", v.Offset+int(index.Int())*v.Scale, len(in))
		s.Op(fmt.Sprintf(format, address), append(in, base)...)
		return
	}
	sum := fmt.Sprintf("ADD {%d}<<%d, {%d}, R16\n", len(in)+1, bits.TrailingZeros(uint(v.Scale)), len(in))
	s.Op(sum+fmt.Sprintf(format, fmt.Sprintf("%d(R16)", v.Offset)), append(in, base, index)...)
}

// gather loads lane by lane, and jumps over those that are masked off.
func (s selector) gather(v *ir.Value) {
	text := "VMOVI $0, {d}.B16"
	for lane := range 4 {
		text += fmt.Sprintf("\nVMOV {2}.S[%d], R16\nCBZW R16, 5(PC)\nVMOV {1}.S[%[1]d], R16\nADD R16.SXTW, {0}, R16",
			lane)
		text += fmt.Sprintf("\nMOVWU %d(R16), R16\nVMOV R16, {d}.S[%d]", v.Offset, lane)
	}
	s.Emit(machine.Instr{Text: text, In: s.Regs(v.Args...), Early: true})
}
