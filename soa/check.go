package soa

import (
	"sync/atomic"

	"github.com/skein/skein/internal/strand"
)

// Every handle belongs to an access, or to none if it is direct. Whether it may be used depends on what is under way:
//
//	under way                          own handle            another's, or a direct one
//	nothing, or serial queries         yes                   yes
//	a system                           yes                   no
//	a system's parallel visit          to read               no
//	any other parallel visit           to read               in the job's own chunk, or to read what no job writes
//
// The last is a visit of an exclusive system, or of a program with no scheduler. In any parallel visit, an inner loop
// over a query may read what the visit does not write. A visit with a single chunk or item can race with nothing, and
// is spared those two checks.
//
// A handle counts as a system's own whenever its access is running, since asking which system the calling goroutine
// is in would cost more than most uses of a handle. So two systems that run at once, or fused, can use each other's
// unnoticed. A debug build runs one at a time.

// isForeign reports whether systems run, and a's is not among them. A nil access is that of a direct handle.
func (w *World) isForeign(a *Access) bool {
	return w.activity.Load() >= guardedRun && (a == nil || !a.running.Load())
}

// check panics if a handle to c that came from a, or a direct one, is used by a system that has not declared it.
func (c *component) check(a *Access) {
	if c.world.isForeign(a) {
		c.failForeign(a)
	}
}

// failForeign is a function of its own so that check, which every handle calls, stays short.
//
//go:noinline
func (c *component) failForeign(a *Access) {
	if a != nil {
		c.fail("was used through another system's access; declare it in this system's own")
	}
	if c.storage == InResource {
		c.fail("was used directly while systems run; declare it with ReadResource or WriteResource")
	}
	c.fail("was used directly while systems run; declare it with Read or Write on a query, " +
		"with ReadLookup or WriteLookup, or with ReadSingleton or WriteSingleton")
}

// checkRead panics unless a handle from a, or a direct one, may read e's value.
func (c *component) checkRead(a *Access, e Entity) {
	c.check(a)
	if q := c.world.unguarded.Load(); q != nil {
		q.checkVisitor(c, e, false)
	}
}

// checkReadAll is checkRead for a handle that may read any entity's value.
func (c *component) checkReadAll(a *Access) {
	c.check(a)
	if q := c.world.enclosingVisit(nil); q != nil {
		if q.written.has(c.id) {
			c.failRace()
		}
		q.noteUse(c, &c.readIn, &c.writtenIn)
	}
}

// checkWrite is checkRead for setting the value. A direct handle needs no declaration.
func (c *component) checkWrite(a *Access, declared bool, e Entity) {
	c.check(a)
	if a != nil {
		c.mustBeWritable(declared)
		if a.Parallel() {
			c.failShared()
		}
	}
	if q := c.world.unguarded.Load(); q != nil {
		q.checkVisitor(c, e, true)
	}
}

func (c *component) mustBeWritable(declared bool) {
	if !declared {
		c.fail("was declared for reading only; declare it for writing")
	}
}

func (c *component) failShared() {
	c.fail("cannot be set for others from a parallel query; use Commands")
}

func (c *component) failRace() {
	c.fail("is written by a parallel query, and read for other entities within it; " +
		"write to a second component, or loop over Chunks")
}

// checkVisitor checks a use of e's value during q's unguarded parallel visit.
func (q *Query) checkVisitor(c *component, e Entity, write bool) {
	job := strand.Current()
	switch {
	case !q.includes(job):
		return
	case c.singleton != nil && write:
		c.failShared()
	case c.singleton != nil || q.loop == 0:
		return // the body of For decides for itself which entities are whose
	}
	s := c.world.slotOf(e)
	chunk := &q.chunks[job.Item()]
	own := s.table == chunk.table.id && int32(s.row) >= chunk.lo && int32(s.row) < chunk.hi
	switch {
	case own && write:
		q.noteUse(c, &c.writtenIn, &c.readIn)
	case own || s.table == noTable:
	case write:
		c.failShared()
	case !q.matchesTable(c.world.tables[s.table]):
	case q.written.has(c.id):
		c.failRace()
	default:
		q.noteUse(c, &c.readIn, &c.writtenIn)
	}
}

// noteUse stamps c with q's visit, as written by its owners or as read by others, and panics if it has both stamps.
// Of two jobs that stamp at once, at least one sees the other's, and so never reaches the value.
func (q *Query) noteUse(c *component, stamp, opposite *atomic.Uint32) {
	if q.loop == 0 {
		return
	}
	if stamp.Load() != uint32(q.loop) {
		stamp.Store(uint32(q.loop))
	}
	if opposite.Load() == uint32(q.loop) {
		c.failRace()
	}
}

// includes reports whether a strand is one of q's visit. The loop of For has no known number, and so takes any.
func (q *Query) includes(job strand.ID) bool {
	return job != 0 && (q.loop == 0 || job.Loop() == q.loop)
}

// enclosingVisit returns the query in whose parallel visit a handle from a, or a direct one, is used, or else nil.
func (w *World) enclosingVisit(a *Access) *Query {
	if a != nil {
		if q := a.visiting.Load(); q != nil {
			return q
		}
	}
	if q := w.unguarded.Load(); q != nil && q.includes(strand.Current()) {
		return q
	}
	return nil
}

// checkNested checks a use of c in a table, by a loop over q inside a parallel visit.
func (c *component) checkNested(q *Query, t *table, write bool) {
	outer := c.world.enclosingVisit(q.access)
	switch {
	case outer == nil || c.sparse == nil && !t.mask.has(c.id) || len(c.layouts) == 0:
	case write:
		c.fail("is written by a loop inside a parallel query, whose jobs would race; " +
			"declare it there with Read, or use Commands")
	case !outer.matchesTable(t):
	case outer.written.has(c.id):
		c.failRace()
	default:
		outer.checkFused(c, t)
		outer.noteUse(c, &c.readIn, &c.writtenIn)
	}
}
