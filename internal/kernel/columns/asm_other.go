//go:build !(amd64 || arm64) || purego

package columns

import "github.com/skein/skein/internal/kernel"

func addScaled(kernel.Set, []float32, []float32, float32) { panic(kernel.ErrNoAssembly) }

func scale(kernel.Set, []float32, float32) { panic(kernel.ErrNoAssembly) }

func clamp(kernel.Set, []float32, float32, float32) { panic(kernel.ErrNoAssembly) }

func length(kernel.Set, []float32, []float32, []float32, []float32) { panic(kernel.ErrNoAssembly) }

func normalize(kernel.Set, []float32, []float32, []float32) { panic(kernel.ErrNoAssembly) }

func choose(kernel.Set, []float32, []float32, []float32, []float32, float32) {
	panic(kernel.ErrNoAssembly)
}

func sum(kernel.Set, []float32, *[16]float32) { panic(kernel.ErrNoAssembly) }

func extremes(kernel.Set, []float32, *[16]int32, *[16]int32) { panic(kernel.ErrNoAssembly) }

func skipInside(kernel.Set, []float32, float32, float32) int { panic(kernel.ErrNoAssembly) }

func mix(kernel.Set, []float32, []float32, []float32, []float32, float32) {
	panic(kernel.ErrNoAssembly)
}
