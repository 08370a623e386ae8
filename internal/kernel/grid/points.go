// Package grid holds the kernels of the neighbour index: they bin points, test boxes, filter
// neighbours and cull spheres.
//
// They read and write whole vectors, so every column that they are given must have
// [Lanes] spare elements after its last.
package grid

import (
	"unsafe"

	"github.com/skein/skein/internal/kernel"
)

// Lanes is the size of a group of points, at any vector width.
const Lanes = 16

// Slack widens a squared radius by more than any two ways of rounding a squared length differ.
const Slack = 1 + 1e-6

// Points is three columns of coordinates.
type Points [3][]float32

// Tile is a list of points. Where a kernel says so, any column but Points may be empty.
type Tile struct {
	Points Points
	IDs    []int32
	Radii  []float32
	Layers []uint32 // a set of bits
}

// Run is the points from Lo up to but not including Hi.
type Run struct{ Lo, Hi uint32 }

// Box is the region from Lo to Hi. The sign of a zero in it may vary by kernel.
type Box struct{ Lo, Hi [3]float32 }

// Bounds sets box to the bounds of n points from first on, for n from 1 to [Lanes].
func Bounds(box *Box, points *Points, first, n int) {
	if set := kernel.Active(); set != kernel.Go {
		bounds(set, box, points, first, n)
		return
	}
	for axis, column := range points {
		lo, hi := column[first], column[first]
		for _, x := range column[first+1 : first+n] {
			lo, hi = min(lo, x), max(hi, x)
		}
		box.Lo[axis], box.Hi[axis] = lo, hi
	}
}

// Length2 returns the squared length of an offset, as every kernel computes it.
func Length2(x, y, z float32) float32 { return (float32(x*x) + float32(y*y)) + float32(z*z) }

// One turns a condition that no predictor could guess into a number. A bool is one byte, 0 or 1.
func One(condition bool) int { return int(*(*uint8)(unsafe.Pointer(&condition))) }
