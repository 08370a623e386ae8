package cells

import (
	"iter"
	"math"
	"slices"

	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/vec"
)

const (
	// Cells are this much finer along x, which trims both ends of every run.
	fineness = 6

	maxSamples = 128
	maxBins    = 1 << 22 // on one axis; a float32 counts exactly well past it
)

type layout struct {
	axes  [3]grid.Axis
	cells int
	side  float64 // the width of a row
}

// Spacing returns the side of a cube that holds about 16 points, or 0 if all points
// seem to coincide.
func (g *Grid) Spacing() float64 { return g.side }

// Walls yields where cells meet along an axis. Along x it leaves out the finer cuts.
func (g *Grid) Walls(axis int) iter.Seq[float32] {
	return func(yield func(float32) bool) {
		a, step := g.axes[axis], float32(1)
		if axis == 0 {
			step = fineness
		}
		for i := step; i <= a.Last; i += step {
			at := a.Origin + i/a.Scale
			if at > a.GapLo {
				at += a.GapHi - a.GapLo
			}
			if !yield(at) {
				return
			}
		}
	}
}

// An extent is where most points lie along one axis.
type extent struct {
	origin, length float64 // with the gap closed up
	gapLo, gapHi   float32
}

// plan lays out cells over a sample of the points. A few outliers, or a small flock in
// a vast box, therefore cost neither time nor memory.
func (g *Grid) plan() {
	var extents [3]extent
	var samples [3][maxSamples]float32
	n := g.sample(&samples)
	for axis := range extents {
		extents[axis] = measure(samples[axis][:n], g.period[axis])
	}
	g.side = rowWidth(extents, g.Len())
	if g.cellSize > 0 {
		g.side = max(float64(g.cellSize), g.side/2)
	}
	g.cells = 1
	for axis, e := range extents {
		a := grid.Axis{GapLo: e.gapLo, GapHi: e.gapHi, Origin: float32(e.origin), Stride: int32(g.cells)}
		side := g.side
		if axis == 0 {
			side /= fineness
		}
		if e.length > side {
			bins := min(math.Round(e.length/side), maxBins)
			a.Scale, a.Last = float32(min(bins/e.length, math.MaxFloat32)), float32(bins-1)
			g.cells *= int(bins)
		}
		g.axes[axis] = a
	}
}

// sample takes one point from each of several equal shares of the input, at a place
// that varies so that it cannot fall in step with a lattice or with the sorted order.
func (g *Grid) sample(samples *[3][maxSamples]float32) (n int) {
	total := g.Len()
	n = min(total, max(32, min(total/64, maxSamples)))
	random, part := vec.NewRand(0, 0, 0, 0), 0
	for i := range n {
		lo, hi := i*total/n, (i+1)*total/n
		at := lo + random.IntN(hi-lo)
		for g.offsets[part+1] <= at {
			part++
		}
		for axis, period := range g.period {
			x := g.parts[part][axis][at-g.offsets[part]]
			if period > 0 {
				x = vec.Wrap(x, period)
			}
			if finite := vec.Abs(x) <= math.MaxFloat32; !finite {
				x = 0 // sorting will report it
			}
			samples[axis][i] = x
		}
	}
	return n
}

func measure(samples []float32, period float32) extent {
	e := extent{gapLo: math.MaxFloat32, gapHi: math.MaxFloat32}
	if len(samples) < 8 {
		return e
	}
	slices.Sort(samples)
	trim := len(samples) / 32
	kept := samples[trim : len(samples)-trim]
	gap := func(i int) float64 { return float64(kept[i+1]) - float64(kept[i]) }
	widest := 0
	for i := range len(kept) - 1 {
		if gap(i) > gap(widest) {
			widest = i
		}
	}
	length := float64(kept[len(kept)-1]) - float64(kept[0])
	switch {
	case gap(widest) > length/3: // two clumps, or one that straddles the seam
		e.gapLo, e.gapHi = kept[widest], kept[widest+1]
		length -= gap(widest)
	case period > 0 && length > 0.7*float64(period): // keep the cells still from step to step
		e.length = float64(period)
		return e
	}
	margin := float64(length * float64(trim+1) / float64(len(kept)-1))
	e.origin, e.length = max(float64(kept[0])-margin, -math.MaxFloat32), length+margin+margin
	return e
}

// rowWidth returns the side of a cube that holds a group of points. An axis that is
// thinner than that does not count, so flat worlds get squares.
func rowWidth(extents [3]extent, n int) float64 {
	lengths := [3]float64{extents[0].length, extents[1].length, extents[2].length}
	slices.Sort(lengths[:])
	longest := lengths[2]
	if longest <= 0 {
		return 0
	}
	middle, shortest, share := lengths[1]/longest, lengths[0]/longest, grid.Lanes/float64(n)
	side := share
	if middle > side {
		side = math.Sqrt(share * middle)
	}
	if shortest > side {
		side = float64(vec.Cbrt(float32(share * middle * shortest)))
	}
	return side * longest
}
