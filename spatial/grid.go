package spatial

import (
	"fmt"

	"github.com/skein/skein/internal/grid/pack"
	"github.com/skein/skein/internal/grid/tree"
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

// MaxPoints is the most points that a [Grid] can hold.
const MaxPoints = pack.MaxPoints

// Config describes a [Grid]. Zero fields mean defaults.
type Config struct {
	// Period makes each axis for which it is not 0 wrap around, over [0, Period).
	// Points outside that range count as their images inside it.
	Period vec.Vec3

	// CellSize is a hint that the index has no use for: it sizes its cells to the density of
	// the points, which suits any radius.
	CellSize float32
}

// Grid is an index over a copy of some points, which it knows by their indices.
// Between builds, any number of goroutines can query it.
type Grid struct {
	tree    *tree.Tree
	parts   []grid.Points
	spheres bool // the last build had radii
	sweep   *tree.Sweep[Block, Neighbours]

	// What the caller has passed to the call under way.
	radii   []float32
	layers  []uint8
	ignored func(i int) Layers

	// These read those for the tree. They are bound once, so that no call allocates.
	radiusOf           func(i int) float32
	layersOf, ignoreOf func(i int) uint32
}

// NewGrid returns an empty grid. It panics if a length in config is negative, NaN or
// above 1e18.
func NewGrid(config Config) *Grid {
	if usable := config.CellSize >= 0 && config.CellSize <= 1e18; !usable {
		panic(fmt.Sprintf("spatial: the cell size is %v; make it from 0 to 1e18", config.CellSize))
	}
	g := &Grid{tree: tree.New(tree.Config{Owner: "spatial", Period: config.Period, ByRef: true})}
	g.sweep = tree.NewSweep(g.tree, func(b *Block) *tree.Cursor[Neighbours] { return &b.cursor })
	g.radiusOf = func(i int) float32 { return g.radii[i] }
	g.layersOf = func(i int) uint32 { return g.tree.LayerBit(i, g.layers[i]) }
	g.ignoreOf = func(i int) uint32 { return uint32(g.ignored(i)) }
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

// flat is the z of every part of a flat world.
var flat [pack.PartSize]float32

// Build replaces the grid's points, in parallel on w's pool. For a flat world, leave
// points.Z nil. If a point is not finite, it returns a [*PointError] for the first
// such and leaves the grid empty.
func (g *Grid) Build(w *jobs.Worker, points vec.Vec3s) error {
	n := points.Len()
	if len(points.Y) != n || points.Z != nil && len(points.Z) != n {
		panic(fmt.Sprintf("spatial: Build got columns of %d, %d and %d points; give them one length",
			n, len(points.Y), len(points.Z)))
	}
	g.spheres = false
	g.parts = g.parts[:0]
	for lo := 0; lo < n; lo += pack.PartSize {
		hi := min(n, lo+pack.PartSize)
		part := grid.Points{points.X[lo:hi], points.Y[lo:hi], flat[:hi-lo]}
		if points.Z != nil {
			part[2] = points.Z[lo:hi]
		}
		g.parts = append(g.parts, part)
	}
	// Every part but the last is full, so a Ref is the point's index.
	if bad, ok := g.tree.Build(w, g.parts); !ok {
		part, row := g.parts[bad.Part()], bad.Row()
		return &PointError{Index: int(bad), Point: vec.Vec3{X: part[0][row], Y: part[1][row], Z: part[2][row]}}
	}
	return nil
}

// BuildSpheres is like [Grid.Build] for points with radii, which [Grid.Cull] and [Filter.Touching]
// need. Building costs as much as culling many times without a grid, so for culling it suits
// things that seldom move.
func (g *Grid) BuildSpheres(w *jobs.Worker, centers vec.Vec3s, radii []float32) error {
	if len(radii) != centers.Len() {
		panic(fmt.Sprintf("spatial: BuildSpheres got %d radii for %d centres; give them one length",
			len(radii), centers.Len()))
	}
	err := g.Build(w, centers)
	g.radii = radii
	g.tree.SetRadii(w, g.radiusOf)
	g.radii = nil
	g.spheres = true
	return err
}

// SetLayers puts each point of the last build in a layer from 0 to 31, such as its team, for [Filter.Ignore]. It holds
// until the next build. Point i goes in layers[i]. Like a build, it must not run beside a query of the grid.
func (g *Grid) SetLayers(w *jobs.Worker, layers []uint8) {
	if len(layers) != g.Len() {
		panic(fmt.Sprintf("spatial: SetLayers got %d layers for %d points; give one for each", len(layers), g.Len()))
	}
	g.layers = layers
	g.tree.SetLayers(w, g.layersOf)
	g.layers = nil
}

// Len returns the number of points.
func (g *Grid) Len() int { return g.tree.Len() }

// Cull appends to visible the indices of the spheres that f sees: the same as
// [Frustum.Cull] would, in another order. It drops whole boxes, and tests only
// the spheres in the rest. The grid must have been built by [Grid.BuildSpheres].
func (g *Grid) Cull(visible []int32, f *Frustum) []int32 {
	if !g.spheres {
		panic("spatial: Cull on a grid that has no radii; build it with BuildSpheres")
	}
	return g.tree.Cull(visible, &f.planes)
}
