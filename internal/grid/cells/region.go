package cells

import (
	"iter"
	"math"
)

// Region is a box, which on a periodic axis may reach across seams.
type Region struct{ Lo, Hi [3]float64 }

// Slots yields, once each and in ascending order, the slots of the cells that the
// region touches.
func (g *Grid) Slots(r *Region) iter.Seq[int] {
	return func(yield func(slot int) bool) {
		xs, ys, zs := g.cover(0, r), g.cover(1, r), g.cover(2, r)
		for layer := range zs.all {
			for row := range ys.all {
				base := layer*g.axes[2].Stride + row*g.axes[1].Stride
				for _, x := range xs {
					for slot, end := g.starts[base+x.lo], g.starts[base+x.end]; slot < end; slot++ {
						if !yield(int(slot)) {
							return
						}
					}
				}
			}
		}
	}
}

// cover is two ranges of cells along one axis that do not overlap.
type cover [2]struct{ lo, end int32 }

func (c cover) all(yield func(int32) bool) {
	for _, part := range c {
		for cell := part.lo; cell < part.end; cell++ {
			if !yield(cell) {
				return
			}
		}
	}
}

func (g *Grid) cover(axis int, r *Region) cover {
	a, period := &g.axes[axis], float64(g.period[axis])
	lo, hi, whole := r.Lo[axis], r.Hi[axis], cover{{0, int32(a.Last) + 1}}
	if ordered := lo <= hi; !ordered {
		return cover{}
	}
	if period > 0 {
		if hi-lo >= period {
			return whole
		}
		lo, hi = lo-Turns(lo, period), hi-Turns(lo, period)
	}
	first := a.Cell(float32(max(lo, -math.MaxFloat32)))
	if period == 0 || hi < period {
		return cover{{first, a.Cell(float32(min(hi, math.MaxFloat32))) + 1}}
	}
	if end := a.Cell(float32(hi-period)) + 1; end < first {
		return cover{{0, end}, {first, whole[0].end}}
	}
	return whole
}

// Turns returns the greatest multiple of period that is at most x.
func Turns(x, period float64) float64 { return float64(math.Floor(x/period) * period) }

// Rows returns the number of rows of cells.
func (g *Grid) Rows() int { return g.cells / int(g.axes[1].Stride) }

// Row returns the first slot of each cell of a row, and then the end of the last.
func (g *Grid) Row(row int) []uint32 {
	width := int(g.axes[1].Stride)
	return g.starts[row*width:][:width+1]
}

// Column returns the cell of x within any row. It never decreases as x grows.
func (g *Grid) Column(x float32) int { return int(g.axes[0].Cell(x)) }
