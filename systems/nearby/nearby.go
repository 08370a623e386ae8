package nearby

import (
	"iter"

	"github.com/skein/skein/internal/grid/cells"
	"github.com/skein/skein/internal/grid/index"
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

	// Reorder lets the index move rows now and then, so that neighbours stay near in
	// memory. That pays from about 100,000 entities, and makes the access exclusive.
	// See [soa.Sorter].
	Reorder bool
}

// Index finds the neighbours among the entities of a query. It numbers them from 0, anew
// at each [Index.Build].
type Index struct {
	entities *index.Index
	query    *soa.Query
	copies   []copier
	copyAll  func(w *jobs.Worker, lo, hi int)
	sweep    *cells.Sweep[Block, spatial.Neighbours]

	// The Each under way.
	ctx     systems.Context
	visit   func(ctx systems.Context, b *Block)
	visitOn func(w *jobs.Worker, b *Block) // calls visit with ctx on that worker
}

// New returns an index over the entities of q, and declares that q reads position.
// The query must not filter by sparse components or by changes.
func New(q *soa.Query, position soa.Component[vec.Vec3, vec.Vec3s], config Config) *Index {
	x := &Index{entities: index.New(cells.New("nearby", config.Period, 0), q, position, config.Reorder), query: q}
	x.copyAll = x.copyRange
	x.sweep = cells.NewSweep(x.entities.Grid, func(b *Block) *cells.Cursor[spatial.Neighbours] { return &b.cursor })
	x.visitOn = func(w *jobs.Worker, b *Block) { x.visit(x.ctx.On(w), b) }
	return x
}

// Build indexes the entities and copies their components. What it finds holds until the
// next structural change. The error names an entity whose position is not finite.
func (x *Index) Build(ctx systems.Context) error {
	err := x.entities.Build(ctx)
	for _, c := range x.copies {
		c.resize(x.Len())
	}
	ctx.Worker().For(x.Len(), x.copyAll)
	return err
}

func (x *Index) copyRange(_ *jobs.Worker, lo, hi int) {
	for _, c := range x.copies {
		c.fill(lo, hi)
	}
}

// Len returns the number of entities.
func (x *Index) Len() int { return x.entities.Grid.Len() }

// Entity returns entity number i.
func (x *Index) Entity(i int) soa.Entity { return x.Row(i).Entity() }

// Position returns where entity number i was at the last build, within any period.
func (x *Index) Position(i int) vec.Vec3 {
	p := &x.entities.Grid.Points
	return vec.Vec3{X: p[0][i], Y: p[1][i], Z: p[2][i]}
}

// Near yields the number of each entity that was nearer to a point than radius, with the offset
// to it. It suits a few scattered questions, where [Index.Each] suits one for every entity.
// Any number of jobs can use it at once.
func (x *Index) Near(center vec.Vec3, radius float32) iter.Seq2[int, vec.Vec3] {
	return func(yield func(int, vec.Vec3) bool) { x.entities.Grid.Near(center, radius, yield) }
}

// Row returns the row of entity number i, for columns of the query. In [Index.Each], a visit may
// set only those of its own block.
func (x *Index) Row(i int) soa.Row { return x.entities.Row(x.entities.Grid.Refs[i]) }

// Each calls visit for every block, in parallel and under the rules of [soa.Query.Each].
// The radius must be positive, and at most half of any period.
func (x *Index) Each(ctx systems.Context, radius float32, visit func(ctx systems.Context, b *Block)) {
	x.entities.Grid.CheckRadius("nearby", radius)
	x.ctx = ctx
	x.visit = visit
	x.query.For(ctx.Worker(), x.entities.Grid.Blocks(), x.sweep.Prepare(cells.Listing{Radius: radius}, x.visitOn))
}

// Block is a few hundred entities in neighbouring cells. Each entity is in one block.
// It is valid only in the function that it was handed to.
type Block struct {
	cursor cells.Cursor[spatial.Neighbours]
}

// Index returns the block's number, which is the key to use for commands and events.
func (b *Block) Index() int { return b.cursor.Block() }

// Neighbours yields the number of each entity of the block, with all the other entities
// within the radius of it.
func (b *Block) Neighbours() iter.Seq2[int, *spatial.Neighbours] {
	return b.cursor.List(false)
}

// Pairs is like [Block.Neighbours] but lists only neighbours with a higher number, so
// that over all blocks each pair comes once.
func (b *Block) Pairs() iter.Seq2[int, *spatial.Neighbours] {
	return b.cursor.List(true)
}
