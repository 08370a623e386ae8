package systems

import (
	"math/bits"
	"sort"
	"sync/atomic"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
)

// A grouping sorts events by their targets, and finds those of one. Every pass over the events is parallel.
//
// The directory has about as many entries as there are events, however many entities the world has. Each stands for
// a range of entity indices, here four, and says where the targets in that range begin:
//
//	indices     0-3   4-7   8-11   end
//	directory    0     3     3      4
//	targets      1   1   2   9
//
// Entities are mostly visited near the order of their indices, so lookups then walk through memory.
type grouping[T any] struct {
	target func(event *T) soa.Entity // or nil, and then it stays empty
	source []T                       // the events in the order of their queue

	events    []T          // sorted by target, and otherwise in that order
	targets   []jobs.Keyed // the index and the generation of the target of each of those
	directory []uint32
	shift     int // turns an entity's index into its entry in the directory

	sorter     jobs.Sorter
	misordered atomic.Bool // two targets with one index are not in the order of their generations

	// These are bound once, so that a step does not allocate.
	keyByIndex, keyByGeneration, rekeyByIndex, gather, index func(w *jobs.Worker, lo, hi int)
}

func (g *grouping[T]) init(target func(event *T) soa.Entity) {
	g.target = target
	g.keyByIndex = func(_ *jobs.Worker, lo, hi int) {
		for i := lo; i < hi; i++ {
			g.targets[i] = jobs.Keyed{Key: splitEntity(target(&g.source[i])).Key, Value: uint32(i)}
		}
	}
	g.keyByGeneration = func(_ *jobs.Worker, lo, hi int) {
		for i := lo; i < hi; i++ {
			g.targets[i] = jobs.Keyed{Key: splitEntity(target(&g.source[i])).Value, Value: uint32(i)}
		}
	}
	g.rekeyByIndex = func(_ *jobs.Worker, lo, hi int) {
		for i := lo; i < hi; i++ {
			g.targets[i].Key = splitEntity(target(&g.source[g.targets[i].Value])).Key
		}
	}
	g.gather = g.gatherRange
	g.index = g.indexRange
}

// splitEntity returns an entity's index as a key, with its generation for a value.
func splitEntity(e soa.Entity) jobs.Keyed {
	return jobs.Keyed{Key: uint32(e.ID()), Value: uint32(e.ID() >> 32)}
}

// rankOf orders targets by index, and then by generation.
func rankOf(target jobs.Keyed) uint64 { return uint64(target.Key)<<32 | uint64(target.Value) }

func (g *grouping[T]) fill(w *jobs.Worker, events []T) {
	g.directory = g.directory[:0]
	n := len(events)
	if g.target == nil || n == 0 {
		return
	}
	g.source = events
	g.events = grow.Scratch(g.events, n)
	g.targets = grow.Scratch(g.targets, n)

	// The index alone nearly always tells targets apart, and sorting by it saves passes.
	w.For(n, g.keyByIndex)
	g.sortByIndex(w)
	if g.misordered.Load() {
		w.For(n, g.keyByGeneration)
		g.sorter.Sort(w, g.targets)
		w.For(n, g.rekeyByIndex)
		g.sortByIndex(w)
	}
}

// sortByIndex takes targets that hold an index and the place of an event in the source, and completes the grouping.
func (g *grouping[T]) sortByIndex(w *jobs.Worker) {
	n := len(g.targets)
	g.sorter.Sort(w, g.targets)
	w.For(n, g.gather)

	highest := g.targets[n-1].Key
	g.shift = max(0, bits.Len32(highest)-bits.Len(uint(n)))
	g.directory = grow.Scratch(g.directory, 2*cap(g.events)+2)[:highest>>g.shift+2]
	g.directory[len(g.directory)-1] = uint32(n)
	g.misordered.Store(false)
	w.For(n, g.index)
}

// gatherRange has two loops so that the cache misses of the first overlap.
func (g *grouping[T]) gatherRange(_ *jobs.Worker, lo, hi int) {
	events, targets := g.events[lo:hi], g.targets[lo:hi]
	for i := range events {
		events[i] = g.source[targets[i].Value]
	}
	for i := range events {
		targets[i] = splitEntity(g.target(&events[i]))
	}
}

// indexRange sets the entries of the directory that begin at the given targets.
func (g *grouping[T]) indexRange(_ *jobs.Worker, lo, hi int) {
	var next uint32 // the first entry that no earlier target has set
	var previous uint64
	if lo > 0 {
		next = g.targets[lo-1].Key>>g.shift + 1
		previous = rankOf(g.targets[lo-1])
	}
	for i := lo; i < hi; i++ {
		target := g.targets[i]
		for ; next <= target.Key>>g.shift; next++ {
			g.directory[next] = uint32(i)
		}
		if rankOf(target) < previous && !g.misordered.Load() {
			g.misordered.Store(true)
		}
		previous = rankOf(target)
	}
}

// of returns the events aimed at e.
func (g *grouping[T]) of(e soa.Entity) []T {
	target := splitEntity(e)
	entry := int(target.Key >> g.shift)
	if entry+1 >= len(g.directory) {
		return nil
	}
	lo, hi := g.directory[entry], g.directory[entry+1]
	events, targets := g.events[lo:hi], g.targets[lo:hi]
	if lo == hi || targets[0] == target && targets[len(targets)-1] == target {
		return events
	}
	first := sort.Search(len(targets), func(i int) bool { return rankOf(targets[i]) >= rankOf(target) })
	end := sort.Search(len(targets), func(i int) bool { return rankOf(targets[i]) > rankOf(target) })
	return events[first:end]
}
