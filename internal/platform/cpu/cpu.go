// Package cpu reports which families of vector instructions both the processor
// and the operating system support. On any architecture but amd64 it reports none.
package cpu

import "golang.org/x/sys/cpu"

// HasAVX2 reports whether AVX2 can be used, along with FMA and POPCNT.
func HasAVX2() bool {
	return cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasPOPCNT
}

// HasAVX512 reports whether the F, VL, DQ and BW parts of AVX-512 can be used,
// along with BMI2 and all that [HasAVX2] asks for.
func HasAVX512() bool {
	x := &cpu.X86
	return HasAVX2() && x.HasBMI2 &&
		x.HasAVX512F && x.HasAVX512VL && x.HasAVX512DQ && x.HasAVX512BW
}
