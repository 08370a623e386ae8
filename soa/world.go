package soa

import (
	"fmt"
	"sync/atomic"
	"unsafe"

	"github.com/skein/skein/internal/grow"
)

// World is a set of entities and their components.
type World struct {
	registry
	tables []*table // by id

	// Structural changes are made at once only while activity is zero.
	activity atomic.Int64

	serial     uint32 // tells this world's Values from another's
	components []*component
	byName     map[string]*component
	layouts    int // how many the components have
	sets       []*sparseSet
	byMask     map[mask]*table
	ordered    []*table // see insertTable
	sorters    []*Sorter

	detour   route // scratch, for moves by several components
	lastPlan *spawnPlan
	plans    [16]spawnPlan
	deferred *Commands // changes made during a serial query
	skipped  int
	listed   []Entity // scratch for changes in bulk
	hasher   hasher
	writes   atomic.Uint64 // direct writes and Runs begun; counted in debug builds
}

// What World.activity counts, each in a field of its own.
const (
	serialPass   = 1
	parallelPass = 1 << 20
	guardedRun   = 1 << 40
)

var worlds atomic.Uint32

// NewWorld returns an empty world.
func NewWorld() *World {
	w := &World{
		registry: registry{slots: make([]slot, 1)},
		tables:   []*table{nowhere: {}},
		serial:   worlds.Add(1),
		byName:   map[string]*component{},
		byMask:   map[mask]*table{},
	}
	w.lastPlan = &w.plans[0]
	w.deferred = w.NewAccess().Commands()
	return w
}

// Len returns the number of living entities.
func (w *World) Len() int {
	n := 0
	for _, t := range w.ordered {
		n += t.len()
	}
	return n
}

// Reserve makes room for n more entities with the given components, so that
// spawning and despawning them allocates nothing.
func (w *World) Reserve(n int, components ...AnyComponent) {
	w.mustBeStill("Reserve")
	mustBeCount("Reserve", n)
	var m mask
	for _, each := range components {
		if c := w.own(each); c.set == nil {
			m.add(c.id)
		} else {
			c.set.reserve(c.set.len() + n)
		}
	}
	t := w.tableFor(&m)
	t.promised = max(t.promised, t.len()+n)
	t.reserve(t.promised)

	total := 0
	for _, t := range w.ordered {
		total += max(t.promised, t.len())
	}
	w.grow(max(0, total+1-len(w.slots)))
	w.free = grow.Reserve(w.free, cap(w.slots))
	for _, set := range w.sets {
		if cap(set.entities) > 0 {
			set.cover(cap(w.slots))
		}
	}
}

// Reset empties the world but keeps its memory, components and queries. From then
// on it behaves exactly like a new world, so earlier entities' handles are reused.
func (w *World) Reset() {
	w.mustBeStill("Reset")
	for _, t := range w.ordered {
		t.resize(0)
	}
	for _, set := range w.sets {
		set.replace(&rows{})
	}
	for _, c := range w.components {
		if c.single != nil {
			c.spread(c.first(c.single), 0, c.initial)
		}
	}
	w.slots, w.free, w.numbers = w.slots[:1], w.free[:0], w.numbers[:0]
	w.spawned, w.skipped = 0, 0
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
	s := Stats{SkippedCommands: w.skipped}
	s.Bytes = cap(w.slots)*int(unsafe.Sizeof(slot{})) + 4*cap(w.free) + 8*cap(w.numbers)
	for _, t := range w.ordered {
		s.Entities += t.len()
		s.Archetypes += min(1, t.len())
		s.Chunks += chunksFor(t.len())
		s.Bytes += t.footprint() + int(unsafe.Sizeof(*t))
	}
	for _, set := range w.sets {
		s.Bytes += set.footprint() + 4*cap(set.index)
	}
	return s
}

// busy reports whether a structural change cannot be made at once.
func (w *World) busy() bool { return w.activity.Load() != 0 }

// later returns where to record a change while the world is busy, if that is allowed.
func (w *World) later(operation string) *Buffer {
	w.mustBeSerial(operation)
	return w.deferred.At(0)
}

func (w *World) mustBeSerial(operation string) {
	if w.activity.Load() >= parallelPass {
		panic(fmt.Sprintf("soa: %s while systems or a parallel query run; use Commands, or make the system's access exclusive", operation))
	}
}

func (w *World) mustBeStill(operation string) {
	if w.busy() {
		w.mustBeSerial(operation)
		panic(fmt.Sprintf("soa: %s inside a query; call it before or after the loop", operation))
	}
}

func mustBeCount(operation string, n int) {
	if n < 0 || n > MaxEntities {
		panic(fmt.Sprintf("soa: %s of %d entities; pass 0 to %d", operation, n, MaxEntities))
	}
}
