//go:build (amd64 || arm64) && !purego

package columns

import "github.com/skein/skein/internal/kernel"

//go:noescape
func sum(set kernel.Set, x []float32, sums *[16]float32)

//go:noescape
func extremes(set kernel.Set, x []float32, lows, highs *[16]int32)

//go:noescape
func skipInside(set kernel.Set, x []float32, least, most float32) int

//go:noescape
func prefetch(set kernel.Set, base *byte, lo, hi int)
