package field

import (
	"iter"
	"math"

	"github.com/skein/skein/vec"
)

// Fill sets every cell.
func (v *View) Fill(value float32) {
	v.mustBeWhole()
	for i := range v.Values {
		v.Values[i] = value
	}
}

// FillBox sets the cells that overlap the box between two corners.
func (v *View) FillBox(lo, hi vec.Vec3, value float32) {
	v.mustBeWhole()
	for index := range v.Overlapping(lo, hi) {
		v.Values[index] = value
	}
}

// FillSphere sets the cells whose centres are within a sphere, or on a flat lattice within its disc.
func (v *View) FillSphere(center vec.Vec3, radius, value float32) {
	v.mustBeWhole()
	reach := vec.Vec3{X: radius, Y: radius, Z: radius}
	for index, offset := range v.Overlapping(center.Sub(reach), center.Add(reach)) {
		if offset.Length() <= radius {
			v.Values[index] = value
		}
	}
}

// Overlapping yields the index of each cell that overlaps the box between two corners, with the offset from the
// box's centre to the cell's. That is 0 on a flat axis. A cell that only touches the box is left out, but a box with no
// thickness has the cells that its points are in. Across the seams of a periodic lattice, a cell may come twice.
func (l Lattice) Overlapping(lo, hi vec.Vec3) iter.Seq2[int32, vec.Vec3] {
	return func(yield func(int32, vec.Vec3) bool) { l.overlapping(lo, hi, yield) }
}

func (l Lattice) overlapping(lo, hi vec.Vec3, yield func(int32, vec.Vec3) bool) {
	n := l.counts()
	xs := l.span(lo.X-l.Origin.X, hi.X-l.Origin.X, n.X)
	ys := l.span(lo.Y-l.Origin.Y, hi.Y-l.Origin.Y, n.Y)
	zs := l.span(lo.Z-l.Origin.Z, hi.Z-l.Origin.Z, n.Z)
	for k := range zs.length {
		z, offsetZ := zs.at(k)
		for j := range ys.length {
			y, offsetY := ys.at(j)
			for i := range xs.length {
				x, offsetX := xs.at(i)
				if !yield(x+n.X*(y+n.Y*z), vec.Vec3{X: offsetX, Y: offsetY, Z: offsetZ}) {
					return
				}
			}
		}
	}
}

// A span is the run of cells that an interval overlaps on one axis.
type span struct {
	first, length int32
	count         int32   // of all cells on the axis
	offset, side  float32 // from the interval's middle to the centre of the first cell, and on to each next
}

func (l Lattice) span(lo, hi float32, count int32) span {
	if count == 1 {
		return span{length: 1, count: 1}
	}
	side, period := l.side(), float32(count)
	if hi-lo > math.MaxFloat32 { // it has no middle
		lo, hi = l.finite(lo, hi, period)
	}
	first := vec.Floor(lo / side)
	end := max(-vec.Floor(-hi/side), first+1)
	mid := float32((lo + hi) / 2)
	if l.Periodic {
		// Each cell's copy that is nearest to the middle lies within this.
		first = max(first, vec.Floor(mid/side)-period)
		end = min(end, first+period+period)
	} else {
		first = max(first, 0)
		end = min(end, period)
	}
	if !(first < end && lo <= hi) { // NaN overlaps nothing
		return span{}
	}
	return span{
		first:  clamp(wrap(first, count), count),
		length: int32(end - first),
		count:  count,
		offset: float32((first+0.5)*side) - mid,
		side:   side,
	}
}

// finite returns an interval that overlaps the same cells as an endless one.
func (l Lattice) finite(lo, hi, period float32) (from, to float32) {
	length := float32(period * l.side())
	if l.Periodic {
		return 0, length
	}
	return max(lo, -length), min(hi, 2*length)
}

func (s span) at(i int32) (cell int32, offset float32) {
	cell = s.first + i
	for cell >= s.count {
		cell -= s.count
	}
	return cell, s.offset + float32(float32(i)*s.side)
}
