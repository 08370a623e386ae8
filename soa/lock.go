package soa

// A structural change moves rows and reallocates columns, which would invalidate the slices of a query. So the world
// is locked while any query or system runs. The lock never blocks; it decides what becomes of such a change:
//
//	under way                      Spawn, Despawn, Add, Remove       SpawnBatch, Query.Add, Save and the like
//	nothing                        happen at once                    happen at once
//	serial queries alone           wait for the outermost to end     panic
//	a parallel query or a system   panic; use Commands               panic
//
// A system with exclusive access does not lock the world.

import (
	"fmt"

	"github.com/skein/skein/internal/platform/debug"
)

// World.activity holds three counters, so that one load and one comparison answer each question about the lock.
// These are the amounts by which each kind of activity raises it.
const (
	serialQuery   = 1       // Query.Chunks or Query.Rows
	parallelQuery = 1 << 20 // Query.Each or Query.For
	guardedRun    = 1 << 40 // Access.Run
)

// locked reports whether a structural change cannot be made at once.
func (w *World) locked() bool { return w.activity.Load() != 0 }

// deferredBuffer returns where to record a change while the world is locked. It panics unless only serial queries run.
func (w *World) deferredBuffer(operation string) *Buffer {
	w.mustBeSerial(operation)
	return w.deferred.At(0)
}

func (w *World) mustBeSerial(operation string) {
	if w.activity.Load() >= parallelQuery {
		panic(fmt.Sprintf("soa: %s while systems or a parallel query run; "+
			"use Commands, or make the system's access exclusive", operation))
	}
}

func (w *World) mustBeUnlocked(operation string) {
	if w.locked() {
		w.mustBeSerial(operation)
		panic(fmt.Sprintf("soa: %s inside a query; call it before or after the loop", operation))
	}
}

// unlock ends an activity. If that was the last, it applies the changes that were deferred.
func (w *World) unlock(kind int64) {
	if w.activity.Add(-kind) != 0 || !w.deferred.buffers.Used() {
		return
	}
	for _, r := range w.relations {
		r.resolveDoubts()
	}
	w.deferred.Apply()
}

// runLocked calls run with the world locked, as a serialQuery or a parallelQuery. It unlocks even if run panics.
func (q *Query) runLocked(kind int64, run func()) {
	w := q.refresh()
	if len(q.used) > 0 {
		q.used[0].check(q.access)
	}
	if q.isNested() {
		if len(q.watches) > 0 {
			q.watches[0].component.fail("is watched by a loop inside a parallel query, " +
				"whose jobs would race to see each change; loop over it before or after")
		}
		run() // under the lock of the visit, which its jobs would otherwise all write to
		return
	}
	w.activity.Add(kind)
	defer w.unlock(kind)
	if len(w.relations) > 0 {
		q.beginLinkWrites()
		defer q.endLinkWrites()
	}
	if !debug.Enabled {
		run()
		return
	}
	if q.written != (mask{}) && !q.access.running.Load() {
		w.writes.Add(1)
	}
	audit := q.access.audit(q.used)
	run()
	audit.verify()
}

func (q *Query) beginLinkWrites() {
	a := q.access
	for _, r := range a.world.relations {
		if q.written.has(r.link.id) {
			r.beginWrites(!a.running.Load() || a.lookups.has(r.link.id))
		}
	}
}

func (q *Query) endLinkWrites() {
	for _, r := range q.access.world.relations {
		if q.written.has(r.link.id) {
			r.endWrites()
		}
	}
}

// runParallel is runLocked for a function that starts jobs. It first refuses what would let those jobs race.
func (q *Query) runParallel(run func()) {
	q.runLocked(parallelQuery, func() {
		a := q.access
		if !a.Parallel() && q.isNested() {
			panic("soa: a parallel query inside the jobs of another, which would all run it at once; loop over Chunks")
		}
		if a.parallel.Swap(true) {
			panic("soa: a parallel query inside another of the same access; use a Lookup to reach other entities")
		}
		defer a.parallel.Store(false)
		for _, c := range q.used {
			if q.written.has(c.id) && a.lookups.has(c.id) {
				c.fail("is both written by a parallel query and looked up; " +
					"write to a second component, or loop over Chunks")
			}
		}
		run()
	})
}
