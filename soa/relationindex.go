package soa

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/skein/skein/internal/grow"
)

// A relation files each source in the group of its target. Here A and C point at T, and B at a dead entity:
//
//	filings, by source        groups                          groupOf, by target
//	A   group 2, place 0      0   (no link)
//	B   group 1, place 0      1   orphans      B
//	C   group 2, place 1      2   target T     A C     ◀──    T   2
//
// The index is a cache. A change only notes which source to look at again, in constant time, and the next read files
// those. A group is sorted when it is read, so that no result shows the order in which its sources came.
//
// A loop over a group pins its slice. If the group must change meanwhile, it goes on with a copy (copy-on-write), and
// the slice is retired until its last loop ends.

// A relation is the index behind every [Relation] handle of one link.
type relation struct {
	link   *component
	policy LinkPolicy

	filings    []filing // by the source's index; later ones may be missing
	groups     []group
	groupOf    []uint32 // by the index of a living target; later ones may be missing
	freeGroups []uint32
	pool       *listPool // the memory of the groups' sources
	retired    []retiredSlice

	// Jobs and systems that only read the link may still find the index out of date, all at once.
	mu      sync.Mutex
	fresh   atomic.Bool // refresh has nothing to do
	built   bool        // if not, changes are not noted, and refresh starts from nothing
	pending []uint32    // the indices of the sources to file again
	doubts  bool        // an orphan's target may be an entity whose spawn is still deferred

	fetched atomic.Bool  // a query has handed out slices of the link for writing
	writers atomic.Int32 // how many loops that may still write to those are under way
}

// A retiredSlice is the former sources of a group, which loops are still going through.
type retiredSlice struct {
	sources []Entity
	pins    int32
}

// A filing says where a source is in the index.
type filing struct {
	group   uint32
	place   uint32 // among the group's sources
	pending bool   // it is in relation.pending
}

// A group is the sources of one target.
type group struct {
	target   Entity
	sources  []Entity
	unsorted atomic.Bool
	pins     atomic.Int32 // how many loops are going through sources, in code that may set the link
}

// These groups always exist.
const (
	noGroup     = 0 // stays empty
	orphanGroup = 1
)

func newRelation(link *component) *relation {
	r := &relation{link: link}
	r.shrink()
	return r
}

// shrink throws the index away, with its memory.
func (r *relation) shrink() {
	r.filings, r.groupOf, r.freeGroups, r.pending = nil, nil, nil, nil
	r.groups = make([]group, orphanGroup+1)
	r.pool = &listPool{elements: &entityLayout}
	r.invalidate()
}

// invalidate makes the next refresh start from nothing.
func (r *relation) invalidate() {
	r.built = false
	r.fresh.Store(false)
}

// touch notes that e's link may change, come or go. Jobs may call it at once.
func (r *relation) touch(e Entity) {
	if !r.built {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if f := r.filingOf(e.index); !f.pending {
		f.pending = true
		r.pending = append(r.pending, e.index)
		r.fresh.Store(false)
	}
}

func (r *relation) touchGroup(id uint32) {
	for _, source := range r.groups[id].sources {
		r.touch(source)
	}
}

// noteFetch notes that any link may change, with no further word.
func (r *relation) noteFetch() {
	if !r.fetched.Load() {
		r.fetched.Store(true)
		r.fresh.Store(false)
	}
}

// noteDeath notes that whatever points at e is about to be an orphan.
func (r *relation) noteDeath(e Entity) {
	if id := r.groupAt(e); id != noGroup && r.built {
		r.groupOf[e.index] = noGroup // the index may have a new entity before the group is empty
		r.touchGroup(id)
	}
}

// resolveDoubts notes that deferred spawns are about to come alive.
func (r *relation) resolveDoubts() {
	if r.doubts {
		r.doubts = false
		r.touchGroup(orphanGroup)
	}
}

// beginWrites comes before a loop that may write the link through slices. Whatever reads the index during the loop
// must see it as it was before, and not as far as those writes have got.
func (r *relation) beginWrites(mayRead bool) {
	if mayRead {
		r.refresh()
	}
	r.writers.Add(1)
}

func (r *relation) endWrites() {
	r.writers.Add(-1)
	if r.fetched.Load() {
		r.fresh.Store(false)
	}
}

// refresh brings the index up to date.
func (r *relation) refresh() {
	if r.fresh.Load() {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.fresh.Load() {
		return // another job has done it, and may be reading
	}
	fileAll := r.writers.Load() == 0 && r.fetched.Swap(false)
	if !r.built {
		r.empty()
		r.built = true
		fileAll = true
	}
	for _, index := range r.pending {
		r.filings[index].pending = false
		r.refile(index)
	}
	r.pending = r.pending[:0]
	if fileAll {
		r.fileAll()
	}
	r.fresh.Store(true)
}

// empty forgets every source, and keeps the memory.
func (r *relation) empty() {
	for i := range r.groups {
		releaseList(r.pool, &r.groups[i].sources)
	}
	r.groups = r.groups[:orphanGroup+1]
	r.filings, r.groupOf, r.freeGroups, r.pending = r.filings[:0], r.groupOf[:0], r.freeGroups[:0], r.pending[:0]
}

func (r *relation) fileAll() {
	fileRows := func(entities []Entity, first *column) {
		for row, e := range entities {
			r.file(e, *element[Entity](first.data, row))
		}
	}
	if set := r.link.sparse; set != nil {
		fileRows(set.entities, &set.columns[0])
	}
	for _, t := range r.link.world.sortedTables {
		if first := r.link.firstColumnIn(t.id); first != nil {
			fileRows(t.entities, first)
		}
	}
}

// refile files whichever entity has an index now, if any.
func (r *relation) refile(index uint32) {
	source := Entity{index: index, generation: uint32(r.link.world.slots[index].generation)}
	target, _ := getValue[Entity](r.link, source)
	r.file(source, target)
}

// file moves a source to the group for its target.
func (r *relation) file(source, target Entity) {
	f := r.filingOf(source.index)
	id := r.groupFor(target)
	if f.group == id && (id == noGroup || r.groups[id].sources[f.place] == source) {
		return
	}
	old := *f
	f.group = id
	if id != noGroup {
		g := r.groupToChange(id)
		f.place = uint32(len(g.sources))
		if f.place > 0 && g.sources[f.place-1].index > source.index {
			g.unsorted.Store(true)
		}
		spliceList(r.pool, &g.sources, len(g.sources), []Entity{source})
	}
	if old.group != noGroup {
		r.unfile(old)
	}
}

// unfile swap-removes a source from its group, and frees a group that is left empty.
func (r *relation) unfile(f filing) {
	g := r.groupToChange(f.group)
	last := len(g.sources) - 1
	if int(f.place) < last {
		g.sources[f.place] = g.sources[last]
		r.filings[g.sources[last].index].place = f.place
		g.unsorted.Store(true)
	}
	g.sources = g.sources[:last]
	if last > 0 || f.group == orphanGroup {
		return
	}
	if r.groupOf[g.target.index] == f.group {
		r.groupOf[g.target.index] = noGroup
	}
	releaseList(r.pool, &g.sources)
	r.freeGroups = append(r.freeGroups, f.group)
}

// groupToChange returns a group whose sources no loop is going through.
func (r *relation) groupToChange(id uint32) *group {
	g := &r.groups[id]
	if g.pins.Load() > 0 {
		pinned := g.sources
		r.retired = append(r.retired, retiredSlice{sources: pinned, pins: g.pins.Swap(0)})
		g.sources = nil
		spliceList(r.pool, &g.sources, 0, pinned)
	}
	return g
}

// unpin ends a loop over what were a group's sources when it began, which are not empty.
func (r *relation) unpin(id uint32, sources []Entity) {
	for i := range r.retired {
		old := &r.retired[i]
		if &old.sources[0] != &sources[0] {
			continue
		}
		old.pins--
		if old.pins == 0 {
			releaseList(r.pool, &old.sources)
			r.retired = slices.Delete(r.retired, i, i+1)
		}
		return
	}
	r.groups[id].pins.Add(-1)
}

func (r *relation) filingOf(index uint32) *filing {
	if int(index) >= len(r.filings) {
		r.filings = grow.Resize(r.filings, grow.Capacity(int(index)+1))
	}
	return &r.filings[index]
}

// groupAt returns the group of a target, or noGroup.
func (r *relation) groupAt(target Entity) uint32 {
	if int(target.index) < len(r.groupOf) {
		if id := r.groupOf[target.index]; r.groups[id].target == target {
			return id
		}
	}
	return noGroup
}

// groupFor returns the group for a source that points at target, and makes one if need be.
func (r *relation) groupFor(target Entity) uint32 {
	w := r.link.world
	id := r.groupAt(target)
	switch {
	case id != noGroup || target == Entity{}:
		return id
	case !w.Alive(target):
		r.doubts = r.doubts || w.deferred.buffers.Used()
		return orphanGroup
	case len(r.freeGroups) > 0:
		id = r.freeGroups[len(r.freeGroups)-1]
		r.freeGroups = r.freeGroups[:len(r.freeGroups)-1]
	default:
		id = uint32(len(r.groups))
		r.groups = append(r.groups, group{})
		w.observesDeaths.Store(true) // only now, so that a relation that nothing uses costs despawns nothing
	}
	r.groups[id].target = target
	if int(target.index) >= len(r.groupOf) {
		r.groupOf = grow.Resize(r.groupOf, grow.Capacity(int(target.index)+1))
	}
	r.groupOf[target.index] = id
	return id
}

// sorted returns a group's sources in the order of their indices. Jobs may call it at once.
func (r *relation) sorted(id uint32) []Entity {
	g := &r.groups[id]
	if g.unsorted.Load() {
		r.sort(g)
	}
	return g.sources
}

func (r *relation) sort(g *group) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !g.unsorted.Load() {
		return
	}
	slices.SortFunc(g.sources, compareIndices)
	for place, source := range g.sources {
		r.filings[source.index].place = uint32(place)
	}
	g.unsorted.Store(false)
}

// footprint returns the bytes allocated.
func (r *relation) footprint() int {
	return capacityBytes(r.filings) + capacityBytes(r.groups) + capacityBytes(r.groupOf) + r.pool.footprint()
}
