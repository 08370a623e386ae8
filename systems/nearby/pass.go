package nearby

import (
	"iter"

	"github.com/skein/skein/internal/grid/tree"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems"
)

// Search says what every entity of an [Index] looks for. No entity finds itself.
type Search struct {
	spatial.Filter

	// Among, if it is set, holds the entities to find, and neighbours have its numbers. It must have
	// been built, with the same period, on a query of the same access.
	Among *Index

	// RadiusOf, if it is set, gives entity number i its own radius in place of the filter's. There
	// 0 is no distance, and an entity with a negative one finds nothing. It is called in parallel.
	RadiusOf func(i int) float32

	// IgnoreOf, if it is set, adds to the layers that entity number i ignores, such as its own team.
	// It is called in parallel.
	IgnoreOf func(i int) spatial.Layers
}

// Each calls visit for every block, in parallel and under the rules of [soa.Query.Each].
// The radius must be positive, and at most half of any period.
//
// That is one pass. If another follows before the next build, the copies are taken afresh
// as it begins, so it sees what the passes before it wrote. Positions stay those of the build.
func (x *Index) Each(ctx systems.Context, radius float32, visit func(ctx systems.Context, b *Block)) {
	x.Search(ctx, Search{Filter: spatial.Filter{Radius: radius}}, visit)
}

// Search is [Index.Each] with a choice of what each entity looks for: the nearest, other layers, another index or a
// radius of its own. In a periodic world, no radius may be more than half of any period, counting that of a sphere that
// it touches. A search for the nearest has no such limit.
func (x *Index) Search(ctx systems.Context, search Search, visit func(ctx systems.Context, b *Block)) {
	pass := tree.Pass{Filter: internalFilter(search.Filter), RadiusOf: search.RadiusOf}
	if search.IgnoreOf != nil {
		pass.IgnoreOf = x.ignoreOf
	}
	if among := search.Among; among != nil && among != x {
		if among.query.Access() != x.query.Access() {
			panic("nearby: a search among an index of another access; make both queries with one Access.Query")
		}
		pass.Among = among.tree
		among.refreshCopies(ctx)
	}
	body := x.sweep.Prepare(pass, x.visitOn)
	x.refreshCopies(ctx)
	x.passed = true
	x.ctx = ctx
	x.visit = visit
	x.ignored = search.IgnoreOf
	zone := ctx.Zone("index.search")
	zone.Begin(ctx.Lane())
	x.query.For(ctx.Worker(), x.Blocks(), body)
	zone.End(ctx.Lane())
	x.yield.count(ctx, x, search)
}

// Blocks returns the number of blocks that a pass over the last build visits.
func (x *Index) Blocks() int { return x.tree.Blocks() }

// Candidates returns how many pairs of entities the last pass has tested, whether or not they proved to be neighbours.
// The cost of a pass follows that number. Call it between passes.
func (x *Index) Candidates() int { return x.sweep.Candidates() }

// Block is up to 256 entities, most of which lie together. Each entity is in one block.
// It is valid only in the function that it was handed to.
type Block struct {
	cursor tree.Cursor[spatial.Neighbours]
}

// Index returns the block's number, below [Index.Blocks]. It is the key to use for commands and events.
func (b *Block) Index() int { return b.cursor.Block() }

// Neighbours yields the number of each entity of the block, with all the entities that it finds.
func (b *Block) Neighbours() iter.Seq2[int, *spatial.Neighbours] { return b.cursor.List(false) }

// Pairs is like [Block.Neighbours] but lists only neighbours with a higher number, so
// that over all blocks each pair comes once. It is not for the nearest, or for another set.
func (b *Block) Pairs() iter.Seq2[int, *spatial.Neighbours] { return b.cursor.List(true) }
