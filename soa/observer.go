package soa

import "github.com/skein/skein/internal/private"

// Observing costs nothing until something asks. Each structural change tests one flag, on its table, its sparse set or
// the world, and only then comes here. Relations (relation.go) hear of changes in the same way.

// Observer keeps a record of one kind of structural change, in the order in which they happen. That order does not
// depend on the workers. [World.Restore] and [World.Reset] record nothing, and empty the record.
//
// The record grows until it is drained. A schedule does that, and delivers it as events.
type Observer[E any] struct {
	sharedRecord[E]
	world  *World
	record private.Record[E]
}

// A sharedRecord lets a schedule hash and save a record without draining it.
type sharedRecord[E any] = private.Part[private.Record[E]]

// Removal is the last value that an entity had of a component.
type Removal[T any] struct {
	Entity Entity
	Value  T
}

// observers are those of one component.
type observers struct {
	added, removed []*Observer[Entity]
	removedValues  []func(e Entity, first *column, row int)
}

// Added returns a new observer of the entities that gain a component, by being spawned with it or later.
// Replacing a value does not count.
func Added(handle AnyComponent) *Observer[Entity] {
	c := observe(handle)
	o := newObserver[Entity](c.world)
	c.observers.added = append(c.observers.added, o)
	return o
}

// Removed returns a new observer of the entities that lose a component, by its removal or by being despawned.
func Removed(handle AnyComponent) *Observer[Entity] {
	c := observe(handle)
	o := newObserver[Entity](c.world)
	c.observers.removed = append(c.observers.removed, o)
	return o
}

// RemovedValues is like [Removed], and also keeps the values, so that whatever they stand for can be cleaned up.
// The component must not be a [List].
//
// A schedule's hash and snapshots leave out the same as the world's: the value of a [Presentation] component, and
// unsaved fields. So those are zero in an event that a snapshot has brought back.
func RemovedValues[T, V any](handle Component[T, V]) *Observer[Removal[T]] {
	if handle.info().pool != nil {
		handle.c.fail("is a List, whose values do not outlast it; use Removed")
	}
	c := observe(handle)
	o := newObserver[Removal[T]](c.world)
	c.observers.removedValues = append(c.observers.removedValues, func(e Entity, first *column, row int) {
		o.record.Events = append(o.record.Events, Removal[T]{Entity: e, Value: load[T](c, first, row)})
	})
	if unsaved := c.root.unsavedParts(); len(unsaved) > 0 {
		value := new(T) // made once, since reflection would move each event to the heap
		o.record.Saved = func(removal Removal[T]) Removal[T] {
			*value = removal.Value
			for _, f := range unsaved {
				f.valueWithin(addressOf(value)).SetZero()
			}
			return Removal[T]{Entity: removal.Entity, Value: *value}
		}
	}
	return o
}

// Despawned returns a new observer of the entities that are despawned.
func Despawned(w *World) *Observer[Entity] {
	w.mustBeUnlocked("Despawned")
	o := newObserver[Entity](w)
	w.deathObservers = append(w.deathObservers, o)
	w.observesDeaths.Store(true)
	return o
}

// Drain appends the record to list, empties the record, and returns the list, which is the caller's to keep. It may not
// be called inside a query, or while systems run. With a schedule, use systems.Observe instead.
func (o *Observer[E]) Drain(list []E) []E {
	o.world.mustBeUnlocked("Observer.Drain")
	list = append(list, o.record.Events...)
	o.discard()
	return list
}

func (o *Observer[E]) discard() {
	clear(o.record.Events)
	o.record.Events = o.record.Events[:0]
}

func (o *Observer[E]) shrink() { o.record.Events = trimmed(o.record.Events, len(o.record.Events)) }

func newObserver[E any](w *World) *Observer[E] {
	o := &Observer[E]{world: w}
	o.sharedRecord = private.Share(&o.record)
	w.discardRecords = append(w.discardRecords, o.discard)
	w.hooks.Shrink = append(w.hooks.Shrink, o.shrink)
	return o
}

// observe makes structural changes report on a component, and returns it.
func observe(handle AnyComponent) *component {
	w := handle.info().world
	c := w.componentOf(handle)
	w.mustBeUnlocked("observing " + c.name)
	c.observed = true
	if c.sparse != nil {
		c.sparse.observed = true
	}
	for _, t := range w.sortedTables {
		t.observed = t.observed || t.mask.has(c.id)
	}
	return c
}

// forgetChanges empties all that follows the world's changes, when its state is replaced.
func (w *World) forgetChanges() {
	for _, discard := range w.discardRecords {
		discard()
	}
	for _, r := range w.relations {
		r.invalidate()
	}
}

// noteMove reports that e is about to leave a row of one table for another. Either may be that of noTable.
func noteMove(e Entity, from *table, row int, to *table) {
	for _, c := range from.components {
		if c.observed && !to.mask.has(c.id) {
			c.noteRemoved(e, c.firstColumnIn(from.id), row)
		}
	}
	for _, c := range to.components {
		if c.observed && !from.mask.has(c.id) {
			c.noteAdded(e)
		}
	}
}

func (c *component) noteAdded(e Entity) {
	record(c.observers.added, e)
	c.noteSet(e)
}

// noteRemoved comes while the value is still in its row.
func (c *component) noteRemoved(e Entity, first *column, row int) {
	record(c.observers.removed, e)
	for _, keep := range c.observers.removedValues {
		keep(e, first, row)
	}
	c.noteSet(e)
}

// noteSet reports that e's value is about to change.
func (c *component) noteSet(e Entity) {
	if c.relation != nil {
		c.relation.touch(e)
	}
}

// noteDespawn reports that e, in a row of t, is about to be despawned.
func (w *World) noteDespawn(e Entity, t *table, row int) {
	if t.observed {
		noteMove(e, t, row, w.tables[noTable])
	}
	record(w.deathObservers, e)
	for _, r := range w.relations {
		r.noteDeath(e)
	}
}

func record(observers []*Observer[Entity], e Entity) {
	for _, o := range observers {
		o.record.Events = append(o.record.Events, e)
	}
}
