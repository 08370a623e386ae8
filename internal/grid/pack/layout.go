package pack

import (
	"iter"
	"math"
	"slices"

	"github.com/skein/skein/internal/kernel/columns"
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/vec"
)

const (
	// A cube is cut into this many cells along x, so that a row's groups barely overlap.
	fineness = 6

	maxSamples = 128
	maxCubes   = 1 << 21 // on one axis; a float32 counts their cells exactly

	// A coarse grid has about this many cells, and after rounding never more than maxBuckets.
	coarseCells = 200
)

// A layout is a grid, with x varying fastest. It never has more cells than points, unless
// those are very few.
type layout struct {
	axes  [3]grid.Axis
	cells int
	cube  int  // how many cells along x make a cube
	exact bool // it covers the bounds of all the points, and not those of a sample
}

func (l *layout) rowCells() int { return int(l.axes[1].Stride) }

func (l *layout) rows() int { return l.cells / l.rowCells() }

func (l *layout) key(p [3]float32) (key uint32) {
	for axis, x := range p {
		key += uint32(l.axes[axis].Cell(x) * l.axes[axis].Stride)
	}
	return key
}

// Walls yields where the cubes of the outermost grid meet along an axis.
func (p *Packer) Walls(axis int) iter.Seq[float32] {
	return func(yield func(float32) bool) {
		a, step := p.outer.axes[axis], float32(1)
		if axis == 0 {
			step = float32(max(1, p.outer.cube))
		}
		for cell := step; cell <= a.Last; cell += step {
			if !yield(a.Origin + cell/a.Scale) {
				return
			}
		}
	}
}

// An extent is the stretch of an axis that a grid covers.
type extent struct{ origin, length float64 }

// plan returns a grid of about so many cubes, each of cube cells.
func plan(extents [3]extent, cubes float64, cube int) layout {
	l := layout{cells: 1, cube: cube}
	side := cubeSide(extents, cubes)
	for axis, e := range extents {
		cells := 1.0
		if e.length > side {
			cells = min(math.Round(e.length/side), maxCubes)
		}
		if axis == 0 {
			cells *= float64(cube)
		}
		a := grid.Axis{Origin: float32(e.origin), Last: float32(cells - 1), Stride: int32(l.cells)}
		if e.length > 0 {
			a.Scale = float32(min(cells/e.length, math.MaxFloat32))
		}
		l.axes[axis] = a
		l.cells *= int(cells)
	}
	return l
}

// cubeSide returns the side at which so many cubes fill the extents. An axis that is
// thinner than that does not count, so flat worlds get squares.
func cubeSide(extents [3]extent, cubes float64) float64 {
	lengths := [3]float64{extents[0].length, extents[1].length, extents[2].length}
	slices.Sort(lengths[:])
	longest := lengths[2]
	if longest <= 0 {
		return 0
	}
	middle, shortest, share := lengths[1]/longest, lengths[0]/longest, 1/cubes
	side := share
	if middle > side {
		side = math.Sqrt(share * middle)
	}
	if shortest > side {
		side = float64(vec.Cbrt(float32(share * middle * shortest)))
	}
	return side * longest
}

func planFine(extents [3]extent, n int) layout { return plan(extents, float64(n)/grid.Lanes, fineness) }

// planFromBounds lays a grid over all the points of a region.
func planFromBounds(points *grid.Points, r region) layout {
	var extents [3]extent
	for axis, column := range points {
		lo, hi := columns.MinMax(column[r.first:r.end])
		extents[axis] = extent{origin: float64(lo), length: float64(hi) - float64(lo)}
	}
	l := planFine(extents, r.len())
	l.exact = true
	return l
}

// planFromSample lays a grid over most of the points, so that a few strays cost no extra sort.
func planFromSample(in *Input) layout {
	var samples [maxSamples][3]float32
	n := sample(in, &samples)
	var extents [3]extent
	for axis := range extents {
		var column [maxSamples]float32
		for i := range n {
			column[i] = samples[i][axis]
		}
		extents[axis] = trimmedExtent(column[:n], in.period[axis])
	}
	l := planFine(extents, in.Len())
	if in.Len() > largeRegion && lumpy(&l, samples[:n]) {
		return plan(extents, coarseCells, 1)
	}
	return l
}

// lumpy reports whether a large share of the points falls in a small range of cells. One worker
// would have to sort those, only for all to sort them again. A coarse grid parts the lumps in
// a single pass that all workers share.
func lumpy(l *layout, samples [][3]float32) bool {
	var counts [256]uint8
	for _, p := range samples {
		counts[int(l.key(p))*len(counts)/l.cells]++
	}
	return int(slices.Max(counts[:])) > len(samples)/6
}

// sample takes one point from each of several equal shares of the input, at a place
// that varies so that it cannot fall in step with a lattice or with the sorted order.
func sample(in *Input, samples *[maxSamples][3]float32) (n int) {
	total := in.Len()
	n = min(total, max(32, min(total/64, maxSamples)))
	random, part := vec.NewRand(0, 0, 0, 0), 0
	for i := range n {
		lo, hi := i*total/n, (i+1)*total/n
		at := lo + random.IntN(hi-lo)
		for in.offsets[part+1] <= at {
			part++
		}
		for axis, period := range in.period {
			x := in.parts[part][axis][at-in.offsets[part]]
			if period > 0 {
				x = vec.Wrap(x, period)
			}
			if !finite(x) {
				x = 0 // sorting will report it
			}
			samples[i][axis] = x
		}
	}
	return n
}

func finite(x float32) bool { return vec.Abs(x) <= math.MaxFloat32 }

// trimmedExtent drops the outermost samples, and widens the rest by what an even spread would have lost.
func trimmedExtent(samples []float32, period float32) extent {
	trim := len(samples) / 32
	lo, hi := nthLeast(samples, trim, 1), -nthLeast(samples, trim, -1)
	length := float64(hi) - float64(lo)
	if period > 0 && length > 0.7*float64(period) {
		return extent{length: float64(period)} // which keeps the cells still from step to step
	}
	margin := float64(length * float64(trim+1) / float64(max(1, len(samples)-2*trim-1)))
	return extent{origin: max(float64(lo)-margin, -math.MaxFloat32), length: length + margin + margin}
}

// nthLeast returns what would be at a small index n if the samples were multiplied by sign and sorted.
func nthLeast(samples []float32, n int, sign float32) float32 {
	var storage [maxSamples/32 + 1]float32
	least := storage[:n+1]
	for i := range least {
		least[i] = math.MaxFloat32
	}
	for _, x := range samples {
		x *= sign
		i := n + 1
		for ; i > 0 && x < least[i-1]; i-- {
			if i <= n {
				least[i] = least[i-1]
			}
		}
		if i <= n {
			least[i] = x
		}
	}
	return least[n]
}
