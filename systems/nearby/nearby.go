package nearby

import (
	"iter"

	"github.com/skein/skein/internal/grid/index"
	"github.com/skein/skein/internal/grid/tree"
	"github.com/skein/skein/internal/private"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// Config describes an [Index]. Zero fields mean defaults.
type Config struct {
	// Period makes each axis for which it is not 0 wrap around, over [0, Period).
	Period vec.Vec3

	// Reorder lets the index move all rows inside every 16th build, so that neighbours stay
	// near in memory. It makes the access exclusive, and those steps longer, so most
	// programs want ReorderDeferred. It overrides that. See [soa.Sorter].
	Reorder bool

	// ReorderDeferred keeps neighbours near in memory by moving a few rows in every step, which
	// pays from about 50,000 entities. Other systems can run beside this one, since the rows
	// move at the end of the phase, with the commands. That is a structural change: after it,
	// as in a listener or a frame, find entities with [Entities] and not with [Index.Entity]
	// or [Index.Row], in any index over the same archetypes. See [soa.DeferredSorter].
	ReorderDeferred bool
}

func (c Config) reordering() index.Reordering {
	switch {
	case c.Reorder:
		return index.Exclusive
	case c.ReorderDeferred:
		return index.Deferred
	}
	return index.NoReordering
}

// Index finds the neighbours among the entities of a query. It numbers them from 0, anew
// at each [Index.Build].
type Index struct {
	indexPart

	entities *index.Index
	tree     *tree.Tree // that of entities
	query    *soa.Query
	sweep    *tree.Sweep[Block, spatial.Neighbours]
	copies   []copier
	filling  []copier           // those of them that are being taken
	resets   []func(blocks int) // of the sums
	passed   bool               // a pass may have written since the copies were taken
	yield    yield

	// What the caller has passed to the call under way.
	ctx     systems.Context
	visit   func(ctx systems.Context, b *Block)
	layer   func(i int) uint8
	ignored func(i int) spatial.Layers

	// These are bound once, so that no step allocates.
	copyAll            func(w *jobs.Worker, lo, hi int)
	visitOn            func(w *jobs.Worker, b *Block)
	layersOf, ignoreOf func(i int) uint32
}

// New returns an index over the entities of q, and declares that q reads position.
// The query must not filter by sparse components or by changes.
func New(q *soa.Query, position soa.Component[vec.Vec3, vec.Vec3s], config Config) *Index {
	x := &Index{tree: tree.New(tree.Config{Owner: "nearby", Period: config.Period}), query: q}
	x.indexPart = private.Share((*sharedIndex)(x))
	x.entities = index.New(x.tree, q, position, config.reordering())
	x.sweep = tree.NewSweep(x.tree, func(b *Block) *tree.Cursor[spatial.Neighbours] { return &b.cursor })
	x.copyAll = x.copyRange
	x.visitOn = func(w *jobs.Worker, b *Block) { x.visit(x.ctx.On(w), b) }
	x.layersOf = func(i int) uint32 { return x.tree.LayerBit(i, x.layer(i)) }
	x.ignoreOf = func(i int) uint32 { return uint32(x.ignored(i)) }
	return x
}

// Build indexes the entities and copies their components. What it finds holds until the
// next structural change. The error names an entity whose position is not finite.
func (x *Index) Build(ctx systems.Context) error {
	build := ctx.Zone("index.build")
	build.Begin(ctx.Lane())
	err := x.entities.Build(ctx)
	build.End(ctx.Lane())
	for _, reset := range x.resets {
		reset(x.Blocks())
	}
	x.filling = append(x.filling[:0], x.copies...)
	x.takeCopies(ctx)
	return err
}

// refreshCopies lets a pass see what those before it wrote.
func (x *Index) refreshCopies(ctx systems.Context) {
	if !x.passed {
		return
	}
	x.filling = x.filling[:0]
	for _, c := range x.copies {
		if c.writable() {
			x.filling = append(x.filling, c)
		}
	}
	x.takeCopies(ctx)
}

// takeCopies brings the copies in x.filling up to date.
func (x *Index) takeCopies(ctx systems.Context) {
	x.passed = false
	for _, c := range x.filling {
		c.prepare()
	}
	if len(x.filling) > 0 {
		zone := ctx.Zone("index.copy")
		zone.Begin(ctx.Lane())
		defer zone.End(ctx.Lane())
		ctx.Worker().For(x.Len(), x.copyAll)
	}
}

func (x *Index) copyRange(_ *jobs.Worker, lo, hi int) {
	for _, c := range x.filling {
		c.fill(lo, hi)
	}
}

// Len returns the number of entities.
func (x *Index) Len() int { return x.tree.Len() }

// Entity returns entity number i.
func (x *Index) Entity(i int) soa.Entity { return x.Row(i).Entity() }

// Position returns where entity number i was at the last build, within any period.
func (x *Index) Position(i int) vec.Vec3 {
	p := &x.tree.Points
	return vec.Vec3{X: p[0][i], Y: p[1][i], Z: p[2][i]}
}

// Row returns the row of entity number i, for columns of the query. In a pass, a visit may
// set only those of its own block.
func (x *Index) Row(i int) soa.Row { return x.entities.Row(x.tree.Refs[i]) }

// SetPeriod changes [Config.Period], as for a box that grows. Call it before a build.
func (x *Index) SetPeriod(period vec.Vec3) { x.tree.SetPeriod(period) }

// CellBoundaries yields the coordinates at which the cells of the last build meet along an axis, where 0 is X, 1 is Y
// and 2 is Z. It is for drawing the index.
func (x *Index) CellBoundaries(axis int) iter.Seq[float32] { return x.tree.Walls(axis) }

// Query returns the query that was given to [New].
func (x *Index) Query() *soa.Query { return x.query }

// SetLayers puts each entity of the last build in a layer from 0 to 31, such as its team, for
// searches that ignore some. It calls layerOf in parallel, with each entity's number.
func (x *Index) SetLayers(ctx systems.Context, layerOf func(i int) uint8) {
	x.layer = layerOf
	x.tree.SetLayers(ctx.Worker(), x.layersOf)
}

// SetRadii makes the entities of the last build spheres, for searches of those touching and for
// [Index.Along]. It calls radiusOf in parallel, with each entity's number. Radii may differ by any factor.
func (x *Index) SetRadii(ctx systems.Context, radiusOf func(i int) float32) {
	x.tree.SetRadii(ctx.Worker(), radiusOf)
}
