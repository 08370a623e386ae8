//go:build !(amd64 || arm64) || purego

package poses

import "github.com/skein/skein/internal/kernel"

func compose(kernel.Set, []Matrix, *Columns) { panic(kernel.ErrNoAssembly) }

func blend(kernel.Set, []Matrix, *Columns, *Columns, []float32, float32) { panic(kernel.ErrNoAssembly) }
