package spatial

import (
	"fmt"
	"math"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/kernel/columns"
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

const (
	// This many rows of cells are first tested as one.
	sheafRows = 8

	// Testing fewer spheres than this is quicker than going round them.
	worthTaking = 96
)

// spheres is what a grid adds to its points in order to cull them.
type spheres struct {
	grid.Spheres
	built         bool
	source        []float32 // the radii, during a build
	rows, sheaves []extent
	measure       func(w *jobs.Worker, lo, hi int)
}

// An extent is a box around the centres of some spheres, and the range of their radii.
type extent struct {
	middle, half      [3]float64
	smallest, largest float64
	reach             float64 // bounds the sum of a centre's magnitudes
}

// BuildSpheres is like [Grid.Build] for points with radii, which [Grid.Cull] needs.
// Building costs as much as culling ten times without a grid, so it suits things that
// seldom move.
func (g *Grid) BuildSpheres(w *jobs.Worker, centers vec.Vec3s, radii []float32) error {
	if len(radii) != centers.Len() {
		panic(fmt.Sprintf("spatial: BuildSpheres got %d radii for %d centres; give them one length", len(radii), centers.Len()))
	}
	err := g.Build(w, centers)
	s, padded := &g.spheres, g.Len()+grid.Lanes
	if s.measure == nil {
		s.measure = g.measureSheaves
	}
	s.Points, s.IDs, s.Radii = g.cells.Points, grow.Scratch(s.IDs, padded), grow.Scratch(s.Radii, padded)
	s.rows = grow.Scratch(s.rows, g.cells.Rows())
	s.sheaves = grow.Scratch(s.sheaves, (g.cells.Rows()+sheafRows-1)/sheafRows)
	s.source, s.built = radii, true
	w.For(len(s.sheaves), s.measure)
	s.source = nil
	return err
}

func (g *Grid) slotsOfRows(lo, hi int) (from, to uint32) {
	last := g.cells.Row(hi - 1)
	return g.cells.Row(lo)[0], last[len(last)-1]
}

func (g *Grid) measureSheaves(_ *jobs.Worker, lo, hi int) {
	s := &g.spheres
	for sheaf := lo; sheaf < hi; sheaf++ {
		first, end := sheaf*sheafRows, min((sheaf+1)*sheafRows, len(s.rows))
		from, to := g.slotsOfRows(first, end)
		for slot := from; slot < to; slot++ {
			ref := g.cells.Refs[slot]
			s.IDs[slot], s.Radii[slot] = int32(ref), s.source[ref]
		}
		s.sheaves[sheaf] = s.extent(from, to)
		for row := first; row < end; row++ {
			s.rows[row] = s.extent(g.slotsOfRows(row, row+1))
		}
	}
}

func (s *spheres) extent(from, to uint32) (e extent) {
	if from == to {
		return extent{largest: math.Inf(-1)}
	}
	for axis, column := range &s.Points {
		lo, hi := columns.MinMax(column[from:to])
		e.middle[axis], e.half[axis] = (float64(hi)+float64(lo))/2, (float64(hi)-float64(lo))/2
		e.reach += math.Abs(e.middle[axis]) + e.half[axis]
	}
	smallest, largest := columns.MinMax(s.Radii[from:to])
	if e.smallest, e.largest = float64(smallest), float64(largest); math.IsNaN(e.largest) {
		e.smallest, e.largest = math.Inf(-1), math.Inf(1)
	}
	return e
}

// A slope is a plane in the form that finds where it crosses a row.
type slope struct {
	normal, size [3]float64 // size holds the magnitudes
	offset       float64
	inverse      float64 // of normal[0]
}

// margin covers the rounding of the float32 test that has the last word.
func (p *slope) margin(e *extent) float64 { return 1e-6 * (e.reach + math.Abs(p.offset)) }

// across returns the plane's value at the middle of e if x is 0, and how far from that
// the rest of e's cross-section can take it.
func (p *slope) across(e *extent) (value, spread float64) {
	return p.normal[1]*e.middle[1] + p.normal[2]*e.middle[2] + p.offset, p.size[1]*e.half[1] + p.size[2]*e.half[2] + p.margin(e)
}

// narrow cuts [lo, hi] down to the x at which normal[0]*x + rest is not negative.
func (p *slope) narrow(lo, hi, rest float64) (float64, float64) {
	switch x := -rest * p.inverse; {
	case p.normal[0] > 0 && x > lo:
		return x, hi
	case p.normal[0] < 0 && x < hi:
		return lo, x
	case p.normal[0] == 0 && rest < 0:
		return math.Inf(1), hi
	}
	return lo, hi
}

// span returns the x between which a sphere of e may be seen or, if sure, must be.
func span(slopes *[6]slope, e *extent, sure bool) (lo, hi float64) {
	lo, hi = e.middle[0]-e.half[0]-1e-6*e.reach, e.middle[0]+e.half[0]+1e-6*e.reach
	for i := 0; i < len(slopes) && lo <= hi; i++ {
		p := &slopes[i]
		if value, spread := p.across(e); sure {
			lo, hi = p.narrow(lo, hi, value-spread+e.smallest)
		} else {
			lo, hi = p.narrow(lo, hi, value+spread+e.largest)
		}
	}
	return lo, hi
}

// Cull appends to visible the indices of the spheres that f sees: the same as
// [Frustum.Cull] would, in another order. It drops and takes whole cells, and tests only
// the spheres in the rest. The grid must have been built by [Grid.BuildSpheres].
func (g *Grid) Cull(visible []int32, f *Frustum) []int32 {
	s := &g.spheres
	if !s.built {
		panic("spatial: Cull on a grid that has no radii; build it with BuildSpheres")
	}
	var slopes [6]slope
	for i, plane := range f.planes {
		p := &slopes[i]
		for axis := range p.normal {
			p.normal[axis], p.size[axis] = float64(plane[axis]), math.Abs(float64(plane[axis]))
		}
		if p.offset, p.inverse = float64(plane[3]), 1/p.normal[0]; math.IsNaN(p.offset + p.size[0] + p.size[1] + p.size[2]) {
			return visible
		}
	}
	for sheaf := range s.sheaves {
		if lo, hi := span(&slopes, &s.sheaves[sheaf], false); lo <= hi {
			for row := sheaf * sheafRows; row < min((sheaf+1)*sheafRows, len(s.rows)); row++ {
				visible = g.cullRow(visible, f, &slopes, row)
			}
		}
	}
	return visible
}

func (g *Grid) cullRow(visible []int32, f *Frustum, slopes *[6]slope, row int) []int32 {
	s := &g.spheres
	lo, hi := span(slopes, &s.rows[row], false)
	if lo > hi {
		return visible
	}
	starts := g.cells.Row(row)
	from, to := starts[g.cells.Column(float32(lo))], starts[g.cells.Column(float32(hi))+1]
	if to-from >= worthTaking {
		// The cells strictly between those of the two ends lie wholly between them.
		if lo, hi = span(slopes, &s.rows[row], true); lo < hi {
			if first, end := starts[g.cells.Column(float32(lo))+1], starts[g.cells.Column(float32(hi))]; first < end {
				visible, from = append(f.cullRun(visible, &s.Spheres, from, first, 0), s.IDs[first:end]...), end
			}
		}
	}
	return f.cullRun(visible, &s.Spheres, from, to, 0)
}
