package spatial

import (
	"fmt"

	"github.com/skein/skein/internal/grid/cells"
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

// MaxPoints is the most points that a [Grid] can hold.
const MaxPoints = cells.MaxPoints

// Config describes a [Grid]. Zero fields mean defaults.
type Config struct {
	// Period makes each axis for which it is not 0 wrap around, over [0, Period).
	// Points outside that range count as their images inside it.
	Period vec.Vec3

	// CellSize is a hint. By default cells are sized to the density of the points,
	// which suits any radius.
	CellSize float32
}

// Grid is an index over a copy of some points, which it knows by their indices.
// Between builds, any number of goroutines can query it.
type Grid struct {
	cells   *cells.Grid
	parts   []grid.Points
	spheres spheres
	sweep   *cells.Sweep[Block, Neighbours]
}

// NewGrid returns an empty grid. It panics if a length in config is negative, NaN or
// above 1e18.
func NewGrid(config Config) *Grid {
	g := &Grid{cells: cells.New("spatial", config.Period, config.CellSize)}
	g.sweep = cells.NewSweep(g.cells, func(b *Block) *cells.Cursor[Neighbours] { return &b.cursor })
	return g
}

// PointError reports a point with a coordinate that is NaN or infinite.
type PointError struct {
	Index int
	Point vec.Vec3
}

func (e *PointError) Error() string {
	return fmt.Sprintf("point %d is at %v, which is not a finite position", e.Index, e.Point)
}

var flat [cells.PartSize]float32

// Build replaces the grid's points, in parallel on w's pool. For a flat world, leave
// points.Z nil. If a point is not finite, it returns a [*PointError] for the first
// such and leaves the grid empty.
func (g *Grid) Build(w *jobs.Worker, points vec.Vec3s) error {
	n := points.Len()
	if len(points.Y) != n || points.Z != nil && len(points.Z) != n {
		panic(fmt.Sprintf("spatial: Build got columns of %d, %d and %d points; give them one length", n, len(points.Y), len(points.Z)))
	}
	g.parts, g.spheres.built = g.parts[:0], false
	for lo := 0; lo < n; lo += cells.PartSize {
		hi := min(n, lo+cells.PartSize)
		part := grid.Points{points.X[lo:hi], points.Y[lo:hi], flat[:hi-lo]}
		if points.Z != nil {
			part[2] = points.Z[lo:hi]
		}
		g.parts = append(g.parts, part)
	}
	// Every part but the last is full, so a Ref is the point's index.
	if bad, ok := g.cells.Sort(w, g.parts); !ok {
		part, row := g.parts[bad.Part()], bad.Row()
		return &PointError{int(bad), vec.Vec3{X: part[0][row], Y: part[1][row], Z: part[2][row]}}
	}
	g.cells.Load(w)
	return nil
}

// Len returns the number of points.
func (g *Grid) Len() int { return g.cells.Len() }
