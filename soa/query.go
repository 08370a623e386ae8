package soa

import "github.com/skein/skein/jobs"

// Query selects entities by their components, and stays up to date as archetypes
// appear. Narrow it with [Read], [Write], [Query.With], [Query.Without] and
// [Query.Changed].
//
// The zero value is ready for use, with an [Access] of its own, in the world of the
// first component that it is given. It must not be copied.
type Query struct {
	access             *Access
	required, excluded mask
	inSets, notInSets  []*sparseSet
	used               []*component // those that have a Column
	written            mask
	watches            []watch

	tables  []*table // the matching ones, in the world's order
	scanned int      // how many tables the world had when they were listed

	// The parallel pass under way.
	chunks []Chunk
	visit  func(w *jobs.Worker, c Chunk)
	body   func(w *jobs.Worker, lo, hi int)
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
	for _, c := range components {
		q.require(q.bind(c))
	}
	return q
}

// Without leaves out entities that have any of the components.
func (q *Query) Without(components ...AnyComponent) *Query {
	for _, each := range components {
		if c := q.bind(each); c.set != nil {
			q.notInSets = append(q.notInSets, c.set)
		} else {
			q.excluded.add(c.id)
		}
	}
	return q
}

func (q *Query) bind(handle AnyComponent) *component {
	a := q.Access()
	if a.world == nil {
		a.world = handle.info().world
	}
	q.scanned = 0
	return a.world.own(handle)
}

func (q *Query) declare(handle AnyComponent, write bool) *component {
	c := q.bind(handle)
	q.access.declare(c, write)
	q.used = append(q.used, c)
	if write {
		q.written.add(c.id)
	}
	return c
}

func (q *Query) require(c *component) {
	if c.set != nil {
		q.inSets = append(q.inSets, c.set)
	} else {
		q.required.add(c.id)
	}
}

// refresh brings the list of tables up to date.
func (q *Query) refresh() *World {
	w := q.Access().world
	if w == nil {
		panic("soa: the query has no components, and so no world; give it one, or make it with Access.Query")
	}
	if q.scanned != len(w.tables) {
		q.tables, q.scanned = q.tables[:0], len(w.tables)
		for _, t := range w.ordered {
			if q.matches(t) {
				q.tables = append(q.tables, t)
			}
		}
	}
	return w
}

func (q *Query) matches(t *table) bool {
	return t.mask.contains(&q.required) && !t.mask.meets(&q.excluded)
}

func (q *Query) filtersSparse() bool { return len(q.inSets)+len(q.notInSets) > 0 }

// admits applies the conditions on sparse components.
func (q *Query) admits(e Entity) bool {
	for _, set := range q.inSets {
		if set.row(e.index) < 0 {
			return false
		}
	}
	for _, set := range q.notInSets {
		if set.row(e.index) >= 0 {
			return false
		}
	}
	return true
}

// tableRows returns the number of rows in the matching tables.
func (q *Query) tableRows() (n int) {
	for _, t := range q.tables {
		n += t.len()
	}
	return n
}
