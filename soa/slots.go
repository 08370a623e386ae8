package soa

// Entities are generational indices into a slot map. A slot goes through these states:
//
//	          newEntity                  placeEntity
//	free ───────────────▶ allocated ───────────────▶ alive
//	  ▲                   (no table yet)               │ freeEntity raises the generation
//	  └────────────────────────────────────────────────┴─────▶ retired, if that was the last one
//
// A handle is valid while its generation equals its slot's, so despawning invalidates every copy of it at once.

import (
	"fmt"
	"math"

	"github.com/skein/skein/internal/grow"
)

// A slot says where the entity with its index lives. The code in unsafe_slot.go depends on its layout.
type slot struct {
	row        uint32 // in the table
	table      uint16 // the table's id, or noTable unless the entity is alive
	generation uint16 // how many entities have had this slot and been despawned
}

const (
	// noTable is the id of a table that has no rows and matches no query.
	noTable = 0

	// A slot that reaches retiredGeneration is never used again, so that no handle is ever given out twice.
	retiredGeneration = math.MaxUint16
)

// A slotMap allocates entities, and finds their rows.
type slotMap struct {
	slots    []slot   // by entity index; slot 0 is never used, so that the zero Entity is dead
	freeList []uint32 // the indices of free slots; a stack, as the latest is the likeliest to be in cache

	tracksSpawnOrder bool     // TrackSpawnOrder was called; the next two are kept only then
	spawnNumbers     []uint64 // by entity index: how many entities were spawned before this one
	spawnCount       uint64   // the next spawn number
}

// slotOf returns e's slot, whose table is noTable if e is dead.
func (m *slotMap) slotOf(e Entity) slot {
	if int(e.index) < len(m.slots) {
		if s := m.slots[e.index]; uint32(s.generation) == e.generation {
			return s
		}
	}
	return slot{}
}

// newEntity allocates an entity, which comes alive when its slot is given a table.
func (m *slotMap) newEntity() Entity {
	var e Entity
	if last := len(m.freeList) - 1; last >= 0 {
		e.index = m.freeList[last]
		m.freeList = m.freeList[:last]
		e.generation = uint32(m.slots[e.index].generation)
	} else {
		e.index = uint32(len(m.slots))
		if len(m.slots) == cap(m.slots) {
			m.reserveSlots(1)
		}
		m.slots = append(m.slots, slot{})
	}
	if m.tracksSpawnOrder {
		m.recordSpawn(e)
	}
	return e
}

// newEntities fills entities with new ones that live in a table, in consecutive rows from firstRow on.
// They are the ones that as many calls of newEntity would give.
func (m *slotMap) newEntities(entities []Entity, table uint16, firstRow int) {
	reused := min(len(entities), len(m.freeList))
	m.reserveSlots(len(entities) - reused)
	firstFresh := len(m.slots)
	stillFree := len(m.freeList) - reused
	slots := m.slots[:firstFresh+len(entities)-reused]

	for i, index := range m.freeList[stillFree:] {
		at := reused - 1 - i // the top of the stack goes first
		generation := slots[index].generation
		slots[index] = slot{row: uint32(firstRow + at), table: table, generation: generation}
		entities[at] = Entity{index: index, generation: uint32(generation)}
	}
	first := slot{row: uint32(firstRow + reused), table: table}
	fillFreshSlots(slots[firstFresh:], entities[reused:], uint32(firstFresh), first)

	m.slots = slots
	m.freeList = m.freeList[:stillFree]
	if m.tracksSpawnOrder {
		for _, e := range entities {
			m.recordSpawn(e)
		}
	}
}

// freeEntity invalidates the handle of the living entity e, and puts its slot on the free list.
func (m *slotMap) freeEntity(e Entity) {
	next := uint16(e.generation + 1)
	m.slots[e.index] = slot{generation: next}
	if next != retiredGeneration {
		m.freeList = append(m.freeList, e.index)
	}
}

// reserveSlots makes room for n more slots.
func (m *slotMap) reserveSlots(n int) {
	if n > MaxEntities+1-len(m.slots) {
		panic(fmt.Sprintf("soa: a world holds at most %d entities; spawn fewer", MaxEntities))
	}
	m.slots = grow.Reserve(m.slots, len(m.slots)+n)
	if m.tracksSpawnOrder {
		m.spawnNumbers = grow.Reserve(m.spawnNumbers, cap(m.slots))
	}
}

// recordSpawn gives e the next spawn number.
func (m *slotMap) recordSpawn(e Entity) {
	m.spawnNumbers = grow.Resize(m.spawnNumbers, max(len(m.spawnNumbers), int(e.index)+1))
	m.spawnNumbers[e.index] = m.spawnCount
	m.spawnCount++
}

// resetSlots forgets every entity and generation, and keeps the memory.
func (m *slotMap) resetSlots() {
	m.slots = m.slots[:1]
	m.freeList = m.freeList[:0]
	m.spawnNumbers = m.spawnNumbers[:0]
	m.spawnCount = 0
}

// copySlotsFrom makes m equal to src, reusing m's memory.
func (m *slotMap) copySlotsFrom(src *slotMap) {
	m.slots = append(grow.Reserve(m.slots[:0], len(src.slots)), src.slots...)
	m.freeList = append(grow.Reserve(m.freeList[:0], len(src.freeList)), src.freeList...)
	m.spawnNumbers = append(grow.Reserve(m.spawnNumbers[:0], len(src.spawnNumbers)), src.spawnNumbers...)
	m.tracksSpawnOrder = src.tracksSpawnOrder
	m.spawnCount = src.spawnCount
}
