package soa

import (
	"sync/atomic"

	"github.com/skein/skein/internal/platform/debug"
)

// Access is all that one system may touch. Its queries, lookups, singletons, resources and
// commands are made from it, so what it declares is what the system uses.
type Access struct {
	world     *World    // nil until the access of a zero Query is given a component
	reads     mask      // the components that it uses in any way
	writes    mask      // those of them that it may set
	lookups   mask      // those of them that it reaches on any entity, and not only in the rows that it visits
	exclusive bool      // see Exclusive
	presents  bool      // see Presents
	commands  *Commands // nil until they are asked for
	loans     *loanList // the variables that hold a singleton while it runs; a slice would make it incomparable

	// See fusion.go.
	queried   mask   // the components that one of its queries uses
	requeried mask   // those that more than one does
	fusedWith *Query // during fusion.each, the query of the other access

	// Other systems read these when they misuse its handles, and so they are atomic.
	running  atomic.Bool           // it is inside Run, and not exclusive
	parallel atomic.Bool           // it is inside Query.Each or Query.For
	visiting atomic.Pointer[Query] // the query of that, if it has several chunks or items
}

// NewAccess returns an access that declares nothing yet.
func (w *World) NewAccess() *Access { return &Access{world: w} }

// Query returns a new query that matches every entity until it is narrowed.
func (a *Access) Query() *Query { return &Query{access: a} }

// Exclusive declares the whole world. The system then runs alone, and may use
// components directly and make structural changes at once. In its parallel visits, direct
// handles may set values in the job's own chunk, and read those that no other job writes.
func (a *Access) Exclusive() { a.exclusive = true }

// Presents declares that the system only shows the simulation. Whatever it has made of
// the world is void after a [World.Restore], so its queries then see every chunk as changed.
func (a *Access) Presents() { a.presents = true }

// Writes returns the components, singletons and resources that a may set, which if it is exclusive
// are all of them.
func (a *Access) Writes() (written []Schema) {
	if a.world != nil {
		for _, c := range a.world.components {
			if a.exclusive || a.writes.has(c.id) {
				written = append(written, Schema{c: c})
			}
		}
	}
	return written
}

// Parallel reports whether one of a's queries is in [Query.Each] or [Query.For], so that
// what is meant for serial code can refuse to run.
func (a *Access) Parallel() bool { return a.parallel.Load() }

// Structural reports whether a may add, remove or reorder rows: whether it is exclusive
// or has commands.
func (a *Access) Structural() bool { return a.exclusive || a.commands != nil }

// Conflict reports whether a and b cannot run side by side. If that is because one
// writes a component that the other uses, it returns the first such; if one of them
// is exclusive, it returns the zero Schema.
func (a *Access) Conflict(b *Access) (Schema, bool) {
	if a.exclusive || b.exclusive {
		return Schema{}, true
	}
	if a.world == b.world && (a.writes.intersects(&b.reads) || b.writes.intersects(&a.reads)) {
		for _, c := range a.world.components {
			if a.writes.has(c.id) && b.reads.has(c.id) || b.writes.has(c.id) && a.reads.has(c.id) {
				return Schema{c: c}, true
			}
		}
	}
	return Schema{}, false
}

// Run calls system with the world guarded: until it returns, anything that a running
// access has not declared panics. Accesses that do not conflict may run at once.
func (a *Access) Run(system func()) {
	w := a.world
	if w == nil {
		system()
		return
	}
	if a.loans != nil {
		a.beginLoans()
		defer a.endLoans()
	}
	if a.exclusive {
		outer := w.exclusive
		w.exclusive = a
		defer func() { w.exclusive = outer }()
		system()
		return
	}
	activity := w.activity.Add(guardedRun)
	alone := activity < 2*guardedRun
	a.running.Store(true)
	defer func() {
		a.running.Store(false)
		w.activity.Add(-guardedRun)
	}()
	if !debug.Enabled {
		system()
		return
	}
	w.writes.Add(1)
	if !alone {
		// An audit could not tell this system's writes from those of the others.
		system()
		return
	}
	audit := a.audit(w.components)
	system()
	audit.verify()
}

// declare records that a reads c, and perhaps writes it.
func (a *Access) declare(c *component, write bool) {
	if a.world == nil {
		a.world = c.world
	}
	if c.world != a.world {
		c.fail("belongs to another world than the query or access that asks for it")
	}
	if a.running.Load() {
		c.fail("was declared while its system runs; declare it once, at set-up")
	}
	a.reads.add(c.id)
	if write {
		a.writes.add(c.id)
	}
}
