package soa

import (
	"cmp"
	"fmt"
)

// MaxEntities is the most entities that a world can hold.
const MaxEntities = 1<<31 - 2

// Entity is a handle to an entity. The zero value is none, and is never alive.
// Once its entity is despawned a handle stays dead, unless the world is taken back
// in time by [World.Restore] or [World.Reset].
type Entity struct {
	index      uint32 // of its slot
	generation uint32 // that the slot had when the entity was spawned; but see provisionalBit
}

// ID returns a number that no other entity of the world has had or will have.
// It is the same in every run, which makes it a good key for random numbers.
func (e Entity) ID() uint64 { return uint64(e.generation)<<32 | uint64(e.index) }

// entityFromID is the inverse of [Entity.ID].
func entityFromID(id uint64) Entity { return Entity{index: uint32(id), generation: uint32(id >> 32)} }

// compareIndices orders entities by their indices.
func compareIndices(a, b Entity) int { return cmp.Compare(a.index, b.index) }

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

// Alive reports whether e has been spawned and not despawned.
func (w *World) Alive(e Entity) bool { return w.slotOf(e).table != noTable }

// TrackSpawnOrder makes the world remember the order in which entities are
// spawned, at 8 bytes each. Those alive already are numbered by their IDs.
func (w *World) TrackSpawnOrder() {
	w.mustBeUnlocked("TrackSpawnOrder")
	if w.tracksSpawnOrder {
		return
	}
	w.tracksSpawnOrder = true
	w.growSlots(0)
	for index, s := range w.slots {
		if s.table != noTable {
			w.recordSpawn(Entity{index: uint32(index)})
		}
	}
}

// SpawnNumber returns how many entities were spawned before e. It reports false if
// e is dead, or [World.TrackSpawnOrder] was not called.
func (w *World) SpawnNumber(e Entity) (uint64, bool) {
	if !w.tracksSpawnOrder || !w.Alive(e) {
		return 0, false
	}
	return w.spawnNumbers[e.index], true
}
