//go:build (amd64 || arm64) && !purego

package columns

import "github.com/skein/skein/internal/kernel"

//go:noescape
func addScaled(set kernel.Set, dst, src []float32, s float32)

//go:noescape
func scale(set kernel.Set, x []float32, s float32)

//go:noescape
func clamp(set kernel.Set, x []float32, least, most float32)

//go:noescape
func length(set kernel.Set, dst, x, y, z []float32)

//go:noescape
func normalize(set kernel.Set, x, y, z []float32)

//go:noescape
func choose(set kernel.Set, dst, test, below, other []float32, limit float32)

//go:noescape
func sum(set kernel.Set, x []float32, sums *[16]float32)

//go:noescape
func extremes(set kernel.Set, x []float32, lows, highs *[16]int32)

//go:noescape
func skipInside(set kernel.Set, x []float32, least, most float32) int

//go:noescape
func mix(set kernel.Set, dst, from, to, weights []float32, k float32)
