package soa

import (
	"sync"
	"sync/atomic"

	"github.com/skein/skein/internal/strand"
	"github.com/skein/skein/jobs"
)

// Query selects entities by their components, and stays up to date as archetypes
// appear. Narrow it with [Read], [Write], [Query.With], [Query.WithAny], [Query.Without] and
// [Query.Changed].
//
// The zero value is ready for use, with an [Access] of its own, in the world of the
// first component that it is given. It must not be copied.
type Query struct {
	// A query filters at three levels: tables by masks, rows by sparse sets, and chunks by watches.
	access       *Access         // where it declares what it uses; nil until a zero Query is first used
	required     mask            // an archetype must have all of these
	excluded     mask            // and none of these
	requiredSets []*sparseSet    // an entity must be in all of these
	excludedSets []*sparseSet    // and in none of these
	alternatives []alternative   // and it must meet each of these
	bySparse     bool            // some condition is on a sparse component
	pointed      []pointedColumn // what it has Pointers for
	used         []*component    // those that it reads or writes
	written      mask            // those that it writes
	watches      []watch         // if there are any, a chunk must have changed in one of them

	tables     []*table      // the matching ones, in the order of World.sortedTables
	tablesSeen atomic.Uint64 // World.tableVersion when those were listed; 0 forces a new list
	listing    sync.Mutex    // held while they are listed

	// The state of Each is kept here and not in a closure, so that it allocates nothing.
	chunks  []Chunk                          // those to visit
	visit   func(w *jobs.Worker, c Chunk)    // the caller's function
	body    func(w *jobs.Worker, lo, hi int) // visitChunks, bound once
	loop    strand.Loop                      // tells the jobs of this visit from all others; 0 in For
	tracker strand.Tracker                   // follows a goroutine that is no worker

	spawnSorter *spawnSorter // nil until InSpawnOrder is used
}

// An alternative is the components of which an entity must have at least one.
type alternative struct {
	mask mask
	sets []*sparseSet
}

// Access returns the access that the query belongs to.
func (q *Query) Access() *Access {
	if q.access == nil {
		q.access = new(Access)
	}
	return q.access
}

// With requires the components, without reading them.
func (q *Query) With(components ...AnyComponent) *Query {
	for _, handle := range components {
		q.require(q.bind(handle))
	}
	return q
}

// WithAny narrows q to the entities that have at least one of the components, without reading them. Each call adds a
// condition: WithAny(a, b).WithAny(c, d) needs a or b, and also c or d.
func (q *Query) WithAny(components ...AnyComponent) *Query {
	var one alternative
	for _, handle := range components {
		if c := q.bind(handle); c.sparse != nil {
			one.sets = append(one.sets, c.sparse)
			q.bySparse = true
		} else {
			one.mask.add(c.id)
		}
	}
	q.alternatives = append(q.alternatives, one)
	q.tablesSeen.Store(0)
	return q
}

// Without leaves out entities that have any of the components.
func (q *Query) Without(components ...AnyComponent) *Query {
	for _, handle := range components {
		if c := q.bind(handle); c.sparse != nil {
			q.excludedSets = append(q.excludedSets, c.sparse)
			q.bySparse = true
		} else {
			q.excluded.add(c.id)
		}
	}
	return q
}

// bind returns the component behind a handle that is about to narrow q. The first one gives a zero Query its world.
func (q *Query) bind(handle AnyComponent) *component {
	a := q.Access()
	if a.world == nil {
		a.world = handle.info().world
	}
	q.tablesSeen.Store(0)
	return a.world.componentOf(handle)
}

// declare records that q reads a component, and perhaps writes it.
func (q *Query) declare(handle AnyComponent, write bool) *component {
	c := q.bind(handle)
	q.access.declare(c, write)
	q.noteQueried(c)
	q.used = append(q.used, c)
	if write {
		q.written.add(c.id)
	}
	return c
}

func (q *Query) require(c *component) {
	if c.sparse != nil {
		q.requiredSets = append(q.requiredSets, c.sparse)
		q.bySparse = true
	} else {
		q.required.add(c.id)
	}
}

// refresh brings the list of tables up to date, and returns the world. Parallel jobs may call it at once.
func (q *Query) refresh() *World {
	w := q.Access().world
	if w == nil {
		panic("soa: the query has no components, and so no world; give it one, or make it with Access.Query")
	}
	if q.tablesSeen.Load() != w.tableVersion {
		q.listTables(w)
	}
	return w
}

func (q *Query) listTables(w *World) {
	q.listing.Lock()
	defer q.listing.Unlock()
	if q.tablesSeen.Load() == w.tableVersion {
		return // another job has listed them, and may be using the list
	}
	q.tables = q.tables[:0]
	for _, t := range w.sortedTables {
		if q.matchesTable(t) {
			q.tables = append(q.tables, t)
		}
	}
	q.tablesSeen.Store(w.tableVersion)
}

func (q *Query) matchesTable(t *table) bool {
	for i := range q.alternatives {
		if one := &q.alternatives[i]; len(one.sets) == 0 && !t.mask.intersects(&one.mask) {
			return false
		}
	}
	return t.mask.contains(&q.required) && !t.mask.intersects(&q.excluded)
}

// filtersRows reports whether only part of a matching table may match.
func (q *Query) filtersRows() bool { return q.bySparse || len(q.watches) > 0 }

// tableRows returns the number of rows in the matching tables.
func (q *Query) tableRows() (n int) {
	for _, t := range q.tables {
		n += t.len()
	}
	return n
}
