package soa

import (
	"fmt"
	"math"

	"github.com/skein/skein/internal/grow"
)

// MaxEntities is the most entities that a world can hold.
const MaxEntities = 1<<31 - 2

// Entity is a handle to an entity. The zero value is none, and is never alive.
// Once its entity is despawned a handle stays dead, unless the world is taken back
// in time by [World.Restore] or [World.Reset].
type Entity struct{ index, generation uint32 }

// ID returns a number that no other entity of the world has had or will have.
// It is the same in every run, which makes it a good key for random numbers.
func (e Entity) ID() uint64 { return uint64(e.generation)<<32 | uint64(e.index) }

// String returns the form "entity 12", with a suffix such as "v3" if the number
// has been used before.
func (e Entity) String() string {
	switch {
	case e == Entity{}:
		return "no entity"
	case e.provisional():
		return "an entity not yet spawned"
	case e.generation == 0:
		return fmt.Sprintf("entity %d", e.index)
	}
	return fmt.Sprintf("entity %dv%d", e.index, e.generation)
}

// A slot says where the entity with its index lives.
type slot struct {
	row        uint32
	table      uint16 // nowhere while the slot is free
	generation uint16
}

const (
	nowhere = 0 // the id of a table that has no rows and matches no query

	// A slot that reaches this generation is never used again.
	retired = math.MaxUint16
)

// registry hands out entities. Slot 0 stays free, for the zero Entity.
type registry struct {
	slots []slot
	free  []uint32 // a stack, so that the warmest slot is reused first

	numbered bool
	numbers  []uint64 // by index: how many entities were spawned before this one
	spawned  uint64   // counted only while numbered
}

// find returns e's slot, whose table is nowhere if e is dead.
func (r *registry) find(e Entity) slot {
	if int(e.index) < len(r.slots) {
		if s := r.slots[e.index]; uint32(s.generation) == e.generation {
			return s
		}
	}
	return slot{}
}

// issue returns a new entity, which comes alive when its slot is given a table.
func (r *registry) issue() Entity {
	var e Entity
	if last := len(r.free) - 1; last >= 0 {
		e.index, r.free = r.free[last], r.free[:last]
		e.generation = uint32(r.slots[e.index].generation)
	} else {
		e.index = uint32(len(r.slots))
		if len(r.slots) == cap(r.slots) {
			r.grow(1)
		}
		r.slots = append(r.slots, slot{})
	}
	if r.numbered {
		r.number(e)
	}
	return e
}

// issueRows fills entities with new ones that live in table, from row first on.
func (r *registry) issueRows(entities []Entity, table uint16, first int) {
	reused := min(len(entities), len(r.free))
	r.grow(len(entities) - reused)
	fresh, kept := len(r.slots), len(r.free)-reused
	slots := r.slots[:fresh+len(entities)-reused]

	for i, index := range r.free[kept:] {
		at := reused - 1 - i
		generation := slots[index].generation
		slots[index] = slot{uint32(first + at), table, generation}
		entities[at] = Entity{index, uint32(generation)}
	}
	placeFresh(slots[fresh:], entities[reused:], uint32(fresh), slot{row: uint32(first + reused), table: table})
	r.slots, r.free = slots, r.free[:kept]
	if r.numbered {
		for _, e := range entities {
			r.number(e)
		}
	}
}

func (r *registry) release(e Entity) {
	next := uint16(e.generation + 1)
	r.slots[e.index] = slot{generation: next}
	if next != retired {
		r.free = append(r.free, e.index)
	}
}

// grow makes room for n more slots.
func (r *registry) grow(n int) {
	if n > MaxEntities+1-len(r.slots) {
		panic(fmt.Sprintf("soa: a world holds at most %d entities; spawn fewer", MaxEntities))
	}
	r.slots = grow.Reserve(r.slots, len(r.slots)+n)
	if r.numbered {
		r.numbers = grow.Reserve(r.numbers, cap(r.slots))
	}
}

func (r *registry) number(e Entity) {
	r.numbers = grow.Resize(r.numbers, max(len(r.numbers), int(e.index)+1))
	r.numbers[e.index] = r.spawned
	r.spawned++
}

func (r *registry) copyFrom(src *registry) {
	r.slots = append(grow.Reserve(r.slots[:0], len(src.slots)), src.slots...)
	r.free = append(grow.Reserve(r.free[:0], len(src.free)), src.free...)
	r.numbers = append(grow.Reserve(r.numbers[:0], len(src.numbers)), src.numbers...)
	r.numbered, r.spawned = src.numbered, src.spawned
}

// Alive reports whether e has been spawned and not despawned.
func (w *World) Alive(e Entity) bool { return w.find(e).table != nowhere }

// TrackSpawnOrder makes the world remember the order in which entities are
// spawned, at 8 bytes each. Those alive already are numbered by their IDs.
func (w *World) TrackSpawnOrder() {
	w.mustBeStill("TrackSpawnOrder")
	if w.numbered {
		return
	}
	w.numbered = true
	for index, s := range w.slots {
		if s.table != nowhere {
			w.number(Entity{index: uint32(index)})
		}
	}
}

// SpawnNumber returns how many entities were spawned before e. It reports false if
// e is dead, or [World.TrackSpawnOrder] was not called.
func (w *World) SpawnNumber(e Entity) (uint64, bool) {
	if !w.numbered || !w.Alive(e) {
		return 0, false
	}
	return w.numbers[e.index], true
}
