package soa

import (
	"fmt"
	"sync/atomic"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/private"
)

// World is a set of entities and their components.
type World struct {
	slotMap          // where each entity lives
	tables  []*table // by table id, or nil if the id is free; the first is noTable

	// activity counts the queries and systems under way. The world is locked unless it is zero; see lock.go.
	activity  atomic.Int64
	unguarded atomic.Pointer[Query] // whose parallel visit is under way outside any guarded system; see check.go
	exclusive *Access               // the exclusive one that is inside Run, if any

	serial       uint32                // tells this world's Values from another's
	components   []*component          // by component id, which is the order of registration
	byName       map[string]*component // the same components
	layoutCount  int                   // how many column layouts the components have in all
	loans        []*loan               // one for each variable that a singleton is lent to
	hasLists     bool                  // one of the components is a List
	sparseSets   []*sparseSet          // one for each sparse component
	byMask       map[mask]*table       // the table of each archetype
	sortedTables []*table              // all but noTable, in the order of iteration; see compareTables
	tableVersion uint64                // rises whenever a table comes or goes
	freeTableIDs []uint16              // those of reclaimed tables
	keptTables   int                   // how many the last reclaiming left
	sorters      []*Sorter             // in the order of creation, which decides who owns an archetype

	// What follows the world's changes; see observer.go.
	observesDeaths atomic.Bool // it has an observer of despawns, or a relation has indexed a target
	enforcesLinks  bool        // some relation has had a policy other than KeepLink
	relations      []*relation
	deathObservers []*Observer[Entity]
	discardRecords []func() // one for each observer
	hooks          sharedWorld
	worldPart

	scratchEdge     edge          // for a move that has no cached edge
	lastPlan        *spawnPlan    // the one of plans that was used last
	plans           [16]spawnPlan // a direct-mapped cache, indexed by a hash of the components
	deferred        *Commands     // the structural changes asked for during a serial query
	skippedCommands int           // see Stats
	scratchEntities []Entity      // the entities of a change in bulk
	freeBlocks      []freeBlock   // the scratch memory of allocator.compact
	digester        digester      // the state of Hash
	scratchRemovals []*component  // those of one change
	batch           batch         // the state of Commands.ApplyOn
	copier          copier        // that of Save and Restore
	shrinks         int           // how many times Shrink has been called
	writes          atomic.Uint64 // direct writes and Runs begun; counted in debug builds, for audits
}

// lastSerial is the serial of the latest world. No world has 0, so the zero Value belongs to none.
var lastSerial atomic.Uint32

// NewWorld returns an empty world.
func NewWorld() *World {
	w := &World{
		slotMap:      slotMap{allocator: allocator{issued: 1}},
		tables:       []*table{noTable: {}},
		serial:       lastSerial.Add(1),
		tableVersion: 1,
		byName:       map[string]*component{},
		byMask:       map[mask]*table{},
	}
	w.hooks.Slots = w.slotCount
	w.hooks.EntityAt = w.entityInSlot
	w.worldPart = private.Share(&w.hooks)
	w.lastPlan = &w.plans[0]
	w.deferred = w.NewAccess().Commands()
	return w
}

// Len returns the number of living entities.
func (w *World) Len() int {
	n := 0
	for _, t := range w.sortedTables {
		n += t.len()
	}
	return n
}

// Reserve makes room for n more entities with the given components, so that
// spawning and despawning them allocates nothing.
func (w *World) Reserve(n int, components ...AnyComponent) {
	w.mustBeUnlocked("Reserve")
	mustBeCount("Reserve", n)
	var archetype mask
	for _, handle := range components {
		if c := w.componentOf(handle); c.sparse == nil {
			archetype.add(c.id)
		} else {
			c.sparse.reserved = max(c.sparse.reserved, c.sparse.len()+n)
			c.sparse.reserve(c.sparse.reserved)
		}
	}
	t := w.tableFor(&archetype)
	t.reserved = max(t.reserved, t.len()+n)
	t.reserve(t.reserved)
	w.reserveHandles()
}

// reserveHandles makes room for the entities of every reservation at once, as all tables share the slots.
func (w *World) reserveHandles() {
	total := 0
	for _, t := range w.sortedTables {
		total += max(t.reserved, t.len())
	}
	w.mustHaveRoom(total - w.Len())
	w.growSlots(total + 1)
	w.freeList = grow.Reserve(w.freeList, len(w.slots))
	w.runs = grow.Reserve(w.runs, len(w.slots)/4+1) // at most a fifth of the indices are in use when it compacts
	w.freeBlocks = grow.Reserve(w.freeBlocks, len(w.slots)/generationBlock+1)
	for _, set := range w.sparseSets {
		if cap(set.entities) > 0 {
			set.growIndex(len(w.slots))
		}
	}
}

// Reset empties the world but keeps its memory, components and queries. From then
// on it behaves exactly like a new world, so earlier entities' handles are reused.
func (w *World) Reset() {
	w.mustBeUnlocked("Reset")
	for _, t := range w.sortedTables {
		w.clearSlots(t.entities)
		t.resize(0)
	}
	for _, set := range w.sparseSets {
		set.unindex(set.entities)
		set.resize(0)
	}
	for _, c := range w.components {
		if c.singleton != nil {
			c.writeInitial(c.singleton)
		}
	}
	w.copyAllocator(&allocator{issued: 1})
	w.spawnCount = 0
	w.forgetChanges()
	w.skippedCommands = 0
	for _, hook := range w.hooks.Reset {
		hook()
	}
}

// Stats describes a world's size.
type Stats struct {
	Entities   int
	Archetypes int // that hold an entity
	Chunks     int
	Bytes      int // allocated for entities and components, spare room included

	// SkippedCommands counts deferred changes whose entity was dead by their turn.
	SkippedCommands int
}

// Stats returns the world's present figures.
func (w *World) Stats() Stats {
	s := Stats{SkippedCommands: w.skippedCommands}
	s.Bytes = capacityBytes(w.slots) + capacityBytes(w.spawnNumbers) + capacityBytes(w.freeList) + capacityBytes(w.runs)
	for _, t := range w.sortedTables {
		s.Entities += t.len()
		if t.len() > 0 {
			s.Archetypes++
		}
		s.Chunks += chunksFor(t.len())
		s.Bytes += t.footprint() + int(tableSize)
	}
	for _, set := range w.sparseSets {
		s.Bytes += set.footprint() + capacityBytes(set.index)
	}
	for _, c := range w.components {
		if c.pool != nil {
			s.Bytes += c.pool.footprint()
		}
	}
	for _, r := range w.relations {
		s.Bytes += r.footprint()
	}
	return s
}

func mustBeCount(operation string, n int) {
	if n < 0 || n > MaxEntities {
		panic(fmt.Sprintf("soa: %s of %d entities; pass 0 to %d", operation, n, MaxEntities))
	}
}
