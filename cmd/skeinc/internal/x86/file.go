package x86

import (
	"fmt"
	"strings"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
	"github.com/skein/skein/cmd/skeinc/internal/legalise"
	"github.com/skein/skein/cmd/skeinc/internal/machine"
)

// File collects the kernels of one assembly file.
type File struct {
	text strings.Builder
	pool machine.Pool
}

// AddRule adds the vectorised function of a rule, and returns its code for each instruction set.
func (f *File) AddRule(name string, source *ir.Func) (avx512, avx2 machine.Code) {
	return f.Add(Kernel{
		Name: name, ArgumentBytes: ir.ArgumentBytes, IsWide: "CMPQ lanes+0(FP), $16",
		AVX512: legalise.Func(source, legalise.Target{Lanes: 16, MaskRegisters: true}),
		AVX2:   legalise.Func(source, legalise.Target{Lanes: 8}),
	})
}

// Kernel is a function in assembly, with a legalised body for each instruction set.
type Kernel struct {
	Name          string
	ArgumentBytes int
	IsWide        string // the comparison of an argument that finds it equal for AVX-512
	AVX512, AVX2  *ir.Func
}

// Add adds a kernel, and returns its code for each instruction set.
func (f *File) Add(k Kernel) (avx512, avx2 machine.Code) {
	avx512 = machine.Compile(k.AVX512, unit{wide: true, pool: &f.pool}, "avx512")
	avx2 = machine.Compile(k.AVX2, unit{pool: &f.pool}, "avx2")
	if slots := max(avx512.Slots, avx2.Slots); slots > 0 {
		fmt.Fprintf(&f.text, "\nTEXT ·%s(SB), 0, $%d-%d\n", k.Name, (slots+1)*slotSize, k.ArgumentBytes)
		fmt.Fprintf(&f.text, "\tLEAQ %d(SP), R14\n\tANDQ $-%d, R14\n", slotSize-1, slotSize)
	} else {
		fmt.Fprintf(&f.text, "\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", k.Name, k.ArgumentBytes)
	}
	const epilogue = "\tVZEROUPPER\n\tRET\n"
	fmt.Fprintf(&f.text, "\t%s\n\tJNE avx2\n%v%savx2:\n%v%[3]s", k.IsWide, avx512, epilogue, avx2)
	return avx512, avx2
}

// String returns the assembly.
func (f *File) String() string {
	return "#include \"textflag.h\"\n" + f.pool.String() + f.text.String()
}
