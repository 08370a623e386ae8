package soa

import (
	"fmt"
	"reflect"
	"sync/atomic"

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

// A component is all that a world knows of a registered type. Every handle points to one.
//
// A Split component has a column for each field, a Tag has none, and the others have one. Wherever it is stored, its
// columns are adjacent elements of rows.columns, so a pointer to the first stands for them all. That "first column"
// and a row are how this package says where a value is.
type component struct {
	// What every get, add and remove reads comes first.
	world        *World
	firstColumns []*column  // by table id: its first column there, or nil; later tables may be missing
	wholeColumns []*column  // firstColumns if it is Whole, and otherwise empty, which saves Get a test
	storage      Storage    // the function that registered it
	inPlace      bool       // a value is a T in one column, to be loaded and stored as such
	unnoticed    bool       // nothing needs to hear of a write: no watcher, relation or audit
	id           int        // its index in World.components, and its bit in a mask
	key          valueKey   // what its Values carry
	layouts      []*layout  // one for each of its columns
	edges        []*edge    // by table id: the cached edge that adds it to that archetype or removes it, or nil
	sparse       *sparseSet // its values if it is Sparse, and otherwise nil
	singleton    *rows      // its one row if it is a singleton, and otherwise nil
	pool         *listPool  // the memory of its values if it is a List, and otherwise nil
	relation     *relation  // its index if it is a link, and otherwise nil
	observed     bool       // it has observers or a relation
	observers    observers
	pointers     bool // some query writes it through Pointers

	// The latest unguarded visits in which it was set in a job's own chunk, and read in another; see check.go.
	writtenIn, readIn atomic.Uint32

	name          string       // unique in the world; files find it by this
	root          *field       // the tree of its fields
	mirror        reflect.Type // the V of its handle
	presentation  bool         // it was registered with the option Presentation
	hidden        bool         // it was registered with the option Hidden
	derived       bool         // it was registered with the option Derived
	entityOffsets []uintptr    // where a value, or an element of a list, has fields of type Entity
	pointerWords  []bool       // for each word of a value, whether it is a pointer; nil if none is
	watchers      []*Query     // those that filter by its changes; watcher i owns bit i of column.dirty
	zero          address      // a zero value
	initial       address      // a singleton's initial value or a component's default; may be nil
	placeholder   column       // serves as its first column if it has none, so that nil always means absent
}

// Value is a component with a value for it, made by [Component.With] or
// [Schema.Zero]. Passing one straight to a function of this package allocates nothing,
// but for the slice literal of a [List].
type Value struct {
	// Escape analysis does not tell fields apart. If this were a pointer to the component, data would escape to the
	// heap whenever that pointer did.
	key  valueKey
	data address // a value of the component's type, often on the caller's stack
}

// valueKey is a world's serial in the high half, and a component's id in the low.
type valueKey uint64

// Get returns e's value, or false if e is dead or lacks the component.
func (c Component[T, V]) Get(e Entity) (value T, ok bool) {
	// This is the fast path, for a Whole component that is present. Lookups in a scattered order wait on memory, and
	// the processor can overlap them only if they are short.
	if c.c.world.activity.Load() < parallelQuery {
		if first, row := c.c.locateWhole(e); first != nil {
			return *element[T](first.data, row), true
		}
	}
	return c.getSlow(e)
}

// getSlow is Get for every case. Inlining it would lengthen the fast path.
//
//go:noinline
func (c Component[T, V]) getSlow(e Entity) (T, bool) {
	c.c.checkRead(nil, e)
	return getValue[T](c.c, e)
}

// Set replaces e's value. It panics if e is dead or lacks the component.
func (c Component[T, V]) Set(e Entity, value T) {
	_, first, row := c.locateForSet(e)
	store(c.c, first, row, value)
}

func (c Component[T, V]) locateForSet(e Entity) (_ *component, first *column, row int) {
	c.c.checkWrite(nil, true, e)
	first, row = c.c.locateForWrite(e)
	return c.c, first, row
}

func getValue[T any](c *component, e Entity) (value T, ok bool) {
	first, row := c.locate(e)
	if first == nil {
		return value, false
	}
	return load[T](c, first, row), true
}

// locateWhole is locate for a Whole component, and small enough to inline. It finds no other.
func (c *component) locateWhole(e Entity) (first *column, row int) {
	if slots := c.world.slots; int(e.index) < len(slots) {
		s := &slots[e.index]
		if int(s.table) < len(c.wholeColumns) && uint32(s.generation) == e.generation {
			return c.wholeColumns[s.table], int(s.row)
		}
	}
	return nil, 0
}

// locate returns the first column and the row of e's value. The column is nil if e is dead or lacks the component.
func (c *component) locate(e Entity) (first *column, row int) {
	s := c.world.slotOf(e)
	if c.sparse == nil {
		return c.firstColumnIn(s.table), int(s.row)
	}
	row = c.sparse.row(e.index)
	if row < 0 || s.table == noTable {
		return nil, 0
	}
	return c.firstColumnOf(&c.sparse.rows), row
}

func (c *component) mustLocate(e Entity) (first *column, row int) {
	first, row = c.locate(e)
	if first == nil {
		c.fail("is not on %v, or that is dead; check with Has, or use Add", e)
	}
	return first, row
}

// locateForWrite is like mustLocate, and marks the row's chunk as changed.
func (c *component) locateForWrite(e Entity) (first *column, row int) {
	first, row = c.mustLocate(e)
	first.markRow(row, everyWatcher)
	c.noteSet(e)
	if debug.Enabled {
		c.world.writes.Add(1)
	}
	return first, row
}

// firstColumnIn returns the first of c's columns in a table, or nil if the archetype lacks c.
func (c *component) firstColumnIn(table uint16) *column {
	if int(table) < len(c.firstColumns) {
		return c.firstColumns[table]
	}
	return nil
}

// firstColumnOf returns the first column of rows that hold c alone: those of a sparse set or a singleton.
func (c *component) firstColumnOf(r *rows) *column {
	if len(r.columns) == 0 {
		return &c.placeholder
	}
	return &r.columns[0]
}

// nonTableRows returns the rows of a sparse component or a singleton, and nil for any other.
func (c *component) nonTableRows() *rows {
	if c.sparse != nil {
		return &c.sparse.rows
	}
	return c.singleton
}

// fail panics with a message that begins with the component's name.
func (c *component) fail(format string, args ...any) { panic(c.message(fmt.Sprintf(format, args...))) }

func (c *component) message(text string) string {
	if c.storage == InResource {
		return fmt.Sprintf("soa: resource %q %s", c.name, text)
	}
	return fmt.Sprintf("soa: component %q %s", c.name, text)
}

// componentOf returns the component behind a handle. It must be one of w's, and one that an entity can have.
func (w *World) componentOf(handle AnyComponent) *component {
	c := handle.info()
	if c.world != w {
		c.fail("belongs to another world; register it with this one too")
	}
	if c.storage == InSingleton || c.storage == InResource {
		c.fail("is a singleton, which no entity can have")
	}
	return c
}

// componentByKey returns the component of a [Value], which must be one of w's.
func (w *World) componentByKey(key valueKey) *component {
	if uint32(key>>32) != w.serial {
		panic("soa: a Value is empty or belongs to another world; make it with a component of this one")
	}
	return w.components[uint32(key)]
}
