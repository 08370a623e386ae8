package neon

import (
	"fmt"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
)

// crossing emits one of the operations that only the engine's own kernels have, and reports whether v is one.
func (s selector) crossing(v *ir.Value) bool {
	switch v.Op {
	case ir.MaskBits:
		powers := s.pool.Address(2<<32|1, 8<<32|4)
		const sum = "and V31.16b, V31.16b, {0}.16b\nVADDV V31.S4, V31\nFMOVS F31, {d}"
		s.Op("MOVD $"+powers+", R16\nFMOVQ (R16), F31\n"+sum, v.Args[0])
	case ir.OnesCount: // of the four bits of a mask
		s.Op("FMOVS {0}, F31\nVCNT V31.B8, V31.B8\nFMOVS F31, {d}", v.Args[0])
	case ir.TrailingZeros:
		s.Op("RBIT {0}, {d}\nCLZ {d}, {d}", v.Args[0])
	case ir.Packing: // the numbers of the bytes to take
		s.Op("MOVD $"+s.pool.PackingTable(4, 4)+", R16\nADD {0}<<4, R16\nFMOVQ (R16), {d:f}", v.Args[0])
	case ir.Pack:
		s.Op("VTBL {0}.B16, [{1}.B16], {d}.B16", v.Args...)
	case ir.Slide:
		s.Op(fmt.Sprintf("VEXT $%d, {0}.B16, {0}.B16, {d}.B16", 4*v.Bits), v.Args[0])
	case ir.Interleave:
		s.Op(lanewise(fmt.Sprint("zip", v.Bits+1), [...]string{4: "4s", 8: "2d"}[v.Size], 2), v.Args...)
	default:
		return false
	}
	return true
}
