// Package index joins the tree to the entities of a query, for packages nearby and flock.
package index

import (
	"fmt"

	"github.com/skein/skein/internal/grid/pack"
	"github.com/skein/skein/internal/grid/tree"
	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// Reordering says whether and when an [Index] moves rows into its own order.
type Reordering uint8

const (
	// NoReordering leaves the rows alone.
	NoReordering Reordering = iota

	// Deferred moves a few rows at the end of each phase in which the index is built.
	Deferred

	// Exclusive moves all rows inside every 16th build, so the index's rows outlast the phase.
	Exclusive
)

// Entities move about a cell in this many steps. Moving their rows more often would cost
// more than the cache misses that it saves. Changing it changes results.
const reorderEvery = 16

// Index is a tree whose parts are the chunks of a query.
type Index struct {
	Tree   *tree.Tree
	Chunks []soa.Chunk

	query     *soa.Query
	position  soa.Column[vec.Vec3, vec.Vec3s]
	positions []grid.Points
	deferred  *soa.DeferredSorter // nil unless the reordering is Deferred

	// These are nil unless the reordering is Exclusive.
	sorter    *soa.Sorter
	order     []uint32
	fillOrder func(w *jobs.Worker, lo, hi int)
}

// New declares that q reads position, and whatever the reordering needs.
func New(t *tree.Tree, q *soa.Query, position soa.Component[vec.Vec3, vec.Vec3s], reordering Reordering) *Index {
	x := &Index{Tree: t, query: q, position: soa.Read(q, position)}
	switch reordering {
	case Deferred:
		x.deferred = soa.NewDeferredSorter(q)
	case Exclusive:
		x.sorter = soa.NewSorter(q)
		x.fillOrder = func(_ *jobs.Worker, lo, hi int) {
			for i, ref := range x.Tree.Refs[lo:hi] {
				x.order[lo+i] = uint32(x.Tree.Input().Offset(ref))
			}
		}
	}
	return x
}

// Columns returns the columns of v in the form that kernels take.
func Columns(v vec.Vec3s) grid.Points { return grid.Points{v.X, v.Y, v.Z} }

// Build indexes the entities where they are now.
func (x *Index) Build(ctx systems.Context) error {
	w := ctx.Worker()
	x.Chunks, x.positions = x.Chunks[:0], x.positions[:0]
	for c := range x.query.Chunks() {
		x.Chunks = append(x.Chunks, c)
		x.positions = append(x.positions, Columns(x.position.In(c)))
	}
	if bad, ok := x.Tree.Build(w, x.positions); !ok {
		row := x.Row(bad)
		return fmt.Errorf("%v is at %v, which is not a finite position; mend the system that moved it",
			row.Entity(), x.position.Get(row))
	}
	if x.deferred != nil {
		x.deferred.Request(w, x.Places(), ctx.Step())
	}
	if x.sorter != nil && ctx.Step()%reorderEvery == 0 {
		x.order = grow.Scratch(x.order, x.Tree.Len())
		w.For(len(x.order), x.fillOrder)
		x.sorter.Apply(w, x.order)
		x.Tree.Build(w, x.positions)
	}
	ctx.Count(x.Tree.Len())
	return nil
}

// Row returns the row that a point came from.
func (x *Index) Row(ref pack.Ref) soa.Row { return x.Chunks[ref.Part()].Row(ref.Row()) }
