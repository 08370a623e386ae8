//go:build !(amd64 || arm64) || purego

package columns

import "github.com/skein/skein/internal/kernel"

func sum(kernel.Set, []float32, *[16]float32) { panic(kernel.ErrNoAssembly) }

func extremes(kernel.Set, []float32, *[16]int32, *[16]int32) { panic(kernel.ErrNoAssembly) }

func skipInside(kernel.Set, []float32, float32, float32) int { panic(kernel.ErrNoAssembly) }

func prefetch(kernel.Set, *byte, int, int) { panic(kernel.ErrNoAssembly) }
