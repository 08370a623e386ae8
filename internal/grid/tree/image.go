package tree

import (
	"github.com/skein/skein/internal/kernel/grid"
)

// A side says how a search sees the points along one axis: directly, or across a seam.
type side uint8

const (
	direct    side = iota
	belowSeam      // the period is subtracted from the points that are found
	aboveSeam      // the period is subtracted from those that search
)

// An image is a side for each axis.
type image [3]side

const maxImages = 27

// appendImages appends the images in which some point may be within reach of a box. They always
// come in one order, which is part of the order of neighbours.
func (t *Tree) appendImages(images []image, box *grid.Box, reach float32) []image {
	if t.space.Periodic == 0 {
		return append(images, image{})
	}
	reach = float32(reach * 1.0001) // beyond which no rounding can bring a point within it
	var storage [3][3]side
	var sides [3][]side
	for axis, period := range &t.period {
		sides[axis] = storage[axis][:1]
		if period > 0 && box.Lo[axis]-reach <= 0 {
			sides[axis] = append(sides[axis], belowSeam)
		}
		if period > 0 && box.Hi[axis]+reach >= period {
			sides[axis] = append(sides[axis], aboveSeam)
		}
	}
	for _, z := range sides[2] {
		for _, y := range sides[1] {
			for _, x := range sides[0] {
				images = append(images, image{x, y, z})
			}
		}
	}
	return images
}

// shift moves the ends of a searching box to where it sees the points from a side.
func (s side) shift(lo, hi *float32, period float32) {
	switch s {
	case belowSeam: // adding rounds, so the box is widened by more than that
		*lo = (*lo + period) * (1 - 0x1p-22)
		*hi = (*hi + period) * (1 + 0x1p-22)
	case aboveSeam:
		*lo -= period
		*hi -= period
	}
}
