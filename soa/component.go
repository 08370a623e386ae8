package soa

import (
	"unsafe"

	"github.com/skein/skein/internal/platform/debug"
)

// Component is a handle to a registered component whose values have type T, and
// whose columns a [Chunk] shows as a V.
//
// Its methods reach any entity directly, and are meant for set-up, tools and
// programs with no scheduler. While [Access.Run] guards the world they panic: a
// system uses a [Column] or a [Lookup] instead.
type Component[T, V any] struct{ Schema }

// AnyComponent is a [Component] of any type, or its [Schema].
type AnyComponent interface{ info() *component }

// Value is a component with a value for it, made by [Component.With] or
// [Schema.Zero]. Passing one straight to a function of this package allocates nothing.
type Value struct {
	// A pointer to the component would count as data's escaping whenever it did.
	key  valueKey
	data unsafe.Pointer
}

// valueKey is a world's serial in the high half, and a component's id in the low.
type valueKey uint64

// With returns the component with the given value, to spawn or add.
func (c Component[T, V]) With(value T) Value {
	return Value{c.c.key, unsafe.Pointer(&value)}
}

// Get returns e's value, or false if e is dead or lacks the component.
func (c Component[T, V]) Get(e Entity) (value T, ok bool) {
	// Lookups in a scattered order wait on memory, and overlap only if they are short.
	if w := c.c.world; w.activity.Load() < guardedRun && int(e.index) < len(w.slots) {
		s, wholes := &w.slots[e.index], c.c.wholes
		if table := int(s.table); table < len(wholes) && uint32(s.generation) == e.generation && wholes[table] != nil {
			return *element[T](wholes[table].data, int(s.row)), true
		}
	}
	return c.getAnyhow(e)
}

//go:noinline
func (c Component[T, V]) getAnyhow(e Entity) (T, bool) {
	c.c.checkDirect()
	return get[T](c.c, e)
}

// Set replaces e's value. It panics if e is dead or lacks the component.
func (c Component[T, V]) Set(e Entity, value T) {
	c.c.checkDirect()
	set(c.c, e, value)
}

// Add gives e the component, or replaces its value. It is [World.Add] for one value.
func (c Component[T, V]) Add(e Entity, value T) {
	w, set := c.c.world, c.c.set
	switch {
	case w.busy():
		c.addLater(e, value)
	case set != nil && len(set.columns) > 0 && set.ready(e) && w.Alive(e):
		*element[T](set.columns[0].data, set.append(e)) = value
	case c.c.storage == InSplit:
		first, row := c.c.attach(e)
		store(c.c, first, row, value)
	default:
		first, row := c.c.attach(e)
		*element[T](first.data, row) = value
	}
}

//go:noinline
func (c Component[T, V]) addLater(e Entity, value T) { c.c.world.Add(e, c.With(value)) }

func get[T any](c *component, e Entity) (value T, ok bool) {
	first, row := c.locate(e)
	if first == nil {
		return value, false
	}
	return load[T](c, first, row), true
}

func set[T any](c *component, e Entity, value T) {
	first, row := c.locateForWrite(e)
	store(c, first, row, value)
}

// locate returns the first column and the row of e's value, or nil.
func (c *component) locate(e Entity) (first *column, row int) {
	s := c.world.find(e)
	if c.set == nil {
		return c.home(s.table), int(s.row)
	}
	if row = c.set.row(e.index); row < 0 || s.table == nowhere {
		return nil, 0
	}
	return c.first(&c.set.rows), row
}

func (c *component) mustLocate(e Entity) (first *column, row int) {
	if first, row = c.locate(e); first == nil {
		c.fail("is not on %v, or that is dead; check with Has, or use Add", e)
	}
	return first, row
}

func (c *component) locateForWrite(e Entity) (first *column, row int) {
	first, row = c.mustLocate(e)
	first.markRow(row, everyWatcher)
	if debug.Enabled {
		c.world.writes.Add(1)
	}
	return first, row
}

func (c *component) checkDirect() {
	if c.world.activity.Load() >= guardedRun {
		c.failDirect()
	}
}

//go:noinline
func (c *component) failDirect() {
	c.fail("was used directly while systems run; declare it with Read or Write on a query, with ReadLookup or WriteLookup, or with ReadSingleton or WriteSingleton")
}

// resolve returns the component of a value.
func (w *World) resolve(key valueKey) *component {
	if uint32(key>>32) != w.serial {
		panic("soa: a Value is empty or belongs to another world; make it with a component of this one")
	}
	return w.components[uint32(key)]
}
