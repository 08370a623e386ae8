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

import "fmt"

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
