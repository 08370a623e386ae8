// Package kernel chooses the instruction set that the packages below it run.
//
// Each of those packages holds a few hot loops in four forms: plain Go, AVX2,
// AVX-512 and NEON. All give the same bits, so the choice affects speed alone.
// The default is the widest set that the processor has. The environment
// variable SKEIN_KERNEL or a call of [Use] overrides it, and the build tag
// purego leaves the assembly out altogether.
//
// The assembly is generated, and committed so that importers need no tools.
// To regenerate it, run "make generate".
package kernel
