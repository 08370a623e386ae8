// Package poses holds the kernels that turn columns of poses into matrices.
//
// Each takes whole groups of 16 rows and returns how many rows it did, which without
// assembly is none. Its twin is the scalar code of package vec, with which the caller
// does the rest.
package poses

import (
	"unsafe"

	"github.com/skein/skein/internal/kernel"
)

// Columns is a position (x, y, z), a rotation (x, y, z, w) and a scale (x, y, z).
type Columns [10][]float32

// Matrix is where a transform takes the three axes and the origin.
type Matrix [12]float32

// AsMatrices views values of a type that is 12 float32s and nothing else.
func AsMatrices[T any](s []T) []Matrix {
	if unsafe.Sizeof(s[0]) != unsafe.Sizeof(Matrix{}) {
		panic("poses: the type is not a matrix")
	}
	return unsafe.Slice((*Matrix)(unsafe.Pointer(unsafe.SliceData(s))), len(s))
}

// whole returns how many of n rows a kernel can do, having checked that they exist.
func whole(n int, all ...*Columns) int {
	if kernel.Active() == kernel.Go {
		return 0
	}
	for _, columns := range all {
		for i := range columns {
			n = min(n, len(columns[i]), kernel.MaxSpan)
		}
	}
	return n &^ 15
}

// Compose sets dst[i] to the matrix that scales, rotates and moves by row i.
func Compose(dst []Matrix, src *Columns) (done int) {
	if done = whole(len(dst), src); done > 0 {
		compose(kernel.Active(), dst[:done], src)
	}
	return done
}

// Blend is like [Compose] for poses that lie lag[i]*back of the way from now to before.
func Blend(dst []Matrix, now, before *Columns, lag []float32, back float32) (done int) {
	if done = whole(len(dst), now, before); done > 0 {
		blend(kernel.Active(), dst[:done], now, before, lag[:done], back)
	}
	return done
}
