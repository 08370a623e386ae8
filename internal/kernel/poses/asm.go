//go:build (amd64 || arm64) && !purego

package poses

import "github.com/skein/skein/internal/kernel"

//go:noescape
func compose(set kernel.Set, dst []Matrix, src *Columns)

//go:noescape
func blend(set kernel.Set, dst []Matrix, now, before *Columns, lag []float32, back float32)
