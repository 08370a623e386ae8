package soa

import "github.com/skein/skein/internal/grow"

// Entities are generational indices into a slot map. An index goes through these states:
//
//	          newEntity                  placeEntity
//	free ───────────────▶ allocated ───────────────▶ alive
//	  ▲                                                │ freeEntity raises the generation
//	  └────────────────────────────────────────────────┴─────▶ retired, if that was the last one
//
// A handle is valid while its generation equals its slot's, so despawning invalidates every copy of it at once.
// Only the slots of living entities matter, so the slots follow from the tables, and no snapshot holds them.

// A slot says where the entity with its index lives, or has noTable. The code in unsafe_slot.go depends on its layout.
type slot struct {
	row        uint32 // in the table
	table      uint16 // the table's id
	generation uint16 // the entity's
}

// noTable is the id of a table that has no rows and matches no query.
const noTable = 0

// A slotMap allocates entities, and finds their rows.
type slotMap struct {
	slots []slot // by entity index; it covers those that are allocated or alive, and its length is its capacity
	allocator

	tracksSpawnOrder bool     // TrackSpawnOrder was called; the next two are kept only then
	spawnNumbers     []uint64 // as long as slots: how many entities were spawned before each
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

// setSlot records where e lives.
func (m *slotMap) setSlot(e Entity, table uint16, row int) {
	m.slots[e.index] = slot{row: uint32(row), table: table, generation: uint16(e.generation)}
}

// newEntity allocates an entity, which comes alive when its slot is set.
func (m *slotMap) newEntity() Entity {
	var e Entity
	if last := len(m.freeList) - 1; last >= 0 {
		e = m.freeList[last]
		m.freeList = m.freeList[:last]
	} else {
		run := m.takeRun(1)
		e = Entity{index: run.first, generation: run.generation}
	}
	if int(e.index) >= len(m.slots) {
		m.growSlots(int(e.index) + 1)
	}
	if m.tracksSpawnOrder {
		m.recordSpawn(e)
	}
	return e
}

// newEntities fills entities with the ones that as many calls of newEntity would give. Unless the table is noTable,
// they come alive in it, in consecutive rows from firstRow on.
func (m *slotMap) newEntities(entities []Entity, table uint16, firstRow int) {
	m.allocate(entities, table, firstRow)
	m.numberSpawns(entities, 0)
	m.countSpawns(len(entities))
}

// allocate is newEntities, but leaves the spawn numbers to the caller.
func (m *slotMap) allocate(entities []Entity, table uint16, firstRow int) {
	m.mustHaveRoom(len(entities))
	done := min(len(entities), len(m.freeList))
	for i := range done {
		e := m.freeList[len(m.freeList)-1-i]
		entities[i] = e
		if int(e.index) >= len(m.slots) {
			m.growSlots(int(e.index) + 1)
		}
		if table != noTable {
			m.setSlot(e, table, firstRow+i)
		}
	}
	m.freeList = m.freeList[:len(m.freeList)-done]

	for done < len(entities) {
		run := m.takeRun(len(entities) - done)
		end := int(run.first + run.count)
		m.growSlots(end)
		first := slot{row: uint32(firstRow + done), table: table, generation: uint16(run.generation)}
		fillRun(m.slots[run.first:end], entities[done:], run.first, first)
		done += int(run.count)
	}
}

// numberSpawns numbers the entities in turn, from the next spawn number plus an offset. Jobs may call it at once.
func (m *slotMap) numberSpawns(entities []Entity, offset int) {
	if m.tracksSpawnOrder {
		for i, e := range entities {
			m.spawnNumbers[e.index] = m.spawnCount + uint64(offset+i)
		}
	}
}

// countSpawns uses up the next n spawn numbers.
func (m *slotMap) countSpawns(n int) {
	if m.tracksSpawnOrder {
		m.spawnCount += uint64(n)
	}
}

// freeEntity invalidates the handle of e, which is allocated or alive.
func (m *slotMap) freeEntity(e Entity) {
	m.slots[e.index] = slot{}
	m.release(e)
}

// clearSlots empties the slots of entities whose rows are about to be overwritten.
func (m *slotMap) clearSlots(entities []Entity) {
	for _, e := range entities {
		m.slots[e.index] = slot{}
	}
}

// growSlots makes the slots cover the indices below n.
func (m *slotMap) growSlots(n int) {
	m.slots = grow.Reserve(m.slots, n)
	m.slots = m.slots[:cap(m.slots)]
	if m.tracksSpawnOrder && len(m.spawnNumbers) < len(m.slots) {
		m.spawnNumbers = grow.Reserve(m.spawnNumbers, len(m.slots))[:len(m.slots)]
	}
}

// recordSpawn gives e the next spawn number.
func (m *slotMap) recordSpawn(e Entity) {
	m.spawnNumbers[e.index] = m.spawnCount
	m.spawnCount++
}

// indexLimit returns one more than the highest index among the entities.
func indexLimit(entities []Entity) (limit int) {
	for _, e := range entities {
		limit = max(limit, int(e.index)+1)
	}
	return limit
}
