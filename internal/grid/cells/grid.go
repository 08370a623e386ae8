// Package cells is the uniform grid beneath packages spatial and nearby.
//
// It keeps a copy of the points sorted by cell, with x varying fastest, so that a row
// of cells is one contiguous run. Cells are sized by the density of the points and not
// by any radius: a row is so wide that a group of 16 consecutive points in it is about
// a cube, which is the shape with the fewest candidates around it. The layout is a
// function of the points alone, and so are all orders that follow from it.
package cells

import (
	"fmt"
	"math"
	"sync/atomic"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

const (
	partBits = 11

	// PartSize is the most points in one part of the input.
	PartSize = 1 << partBits

	// MaxPoints is the most points in a grid.
	MaxPoints = 1 << 29

	maxParts = 1 << (32 - partBits)
)

// Ref says where a point came from.
type Ref uint32

// Part returns the index of the point's part.
func (r Ref) Part() int { return int(r >> partBits) }

// Row returns the point's index in its part.
func (r Ref) Row() int { return int(r & (PartSize - 1)) }

// Grid is an index over points. A point's slot is its place in the sorted order.
type Grid struct {
	Points grid.Points // by slot, wrapped, and padded for the kernels
	Refs   []Ref       // by slot

	period   [3]float32 // 0 on an open axis
	cellSize float32
	layout
	starts []uint32 // the first slot of each cell, and then the number of points

	parts   []grid.Points
	source  Source
	offsets []int // how many points come before each part, and then the total
	sorter
	strays   atomic.Bool   // some point lies outside the period
	firstBad atomic.Uint64 // the lowest Ref that is not finite
	load     func(w *jobs.Worker, lo, hi int)
}

// New returns an empty grid. A period of 0 leaves an axis open, and a cell size of 0
// leaves it to the density. It panics in the name of pkg if one is not usable.
func New(pkg string, period vec.Vec3, cellSize float32) *Grid {
	g := &Grid{period: [3]float32{period.X, period.Y, period.Z}, cellSize: cellSize}
	for _, length := range append(g.period[:], cellSize) {
		if usable := length >= 0 && length <= 1e18; !usable {
			panic(fmt.Sprintf("%s: period %v and cell size %v; make each from 0 to 1e18", pkg, period, cellSize))
		}
	}
	g.load = g.loadRange
	g.initSorter()
	g.Sort(nil, nil)
	return g
}

// Len returns the number of points.
func (g *Grid) Len() int { return len(g.Refs) }

// Period returns an axis's period, or 0 if it is open.
func (g *Grid) Period(axis int) float32 { return g.period[axis] }

// Sort sets Refs for the points of the parts, none of which may be empty. If some
// point is not finite, it returns the first such and leaves the grid empty.
func (g *Grid) Sort(w *jobs.Worker, parts []grid.Points) (bad Ref, ok bool) {
	n := 0
	g.parts, g.offsets = parts, append(g.offsets[:0], 0)
	for i := range parts {
		n += len(parts[i][0])
		g.offsets = append(g.offsets, n)
	}
	if n > MaxPoints || len(parts) > maxParts {
		panic(fmt.Sprintf("a grid holds at most %d points, not %d", MaxPoints, n))
	}
	g.Refs = grow.Scratch(g.Refs, n)
	g.plan()
	g.strays.Store(false)
	g.firstBad.Store(math.MaxUint64)
	if !g.sort(w) {
		bad = Ref(g.firstBad.Load())
		g.Sort(nil, nil)
		return bad, false
	}
	return 0, true
}

// Load fills Points from the parts that were last sorted.
func (g *Grid) Load(w *jobs.Worker) {
	g.Fit(&g.Points)
	g.Bind(&g.source, g.parts)
	w.For(g.Len(), g.load)
}

func (g *Grid) loadRange(_ *jobs.Worker, lo, hi int) {
	g.Gather(&g.Points, &g.source, lo, hi)
	for axis, period := range g.period {
		if period > 0 && g.strays.Load() {
			vec.WrapAll(g.Points[axis][lo:hi], period)
		}
	}
}

// Fit gives the columns an element for each slot, and the padding that kernels need.
func (g *Grid) Fit(columns *grid.Points) {
	for axis := range columns {
		if n := g.Len() + grid.Lanes; n <= cap(columns[axis]) {
			columns[axis] = columns[axis][:n]
		} else {
			// Large blocks start on a page, and one row of each would share a cache set.
			skip := 336 * axis
			columns[axis] = grow.Scratch(columns[axis], skip+n)[skip:]
		}
	}
}

// Offset returns how many points come before the one at ref in the input.
func (g *Grid) Offset(ref Ref) int { return g.offsets[ref.Part()] + ref.Row() }
