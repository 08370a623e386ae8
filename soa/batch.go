package soa

import (
	"sort"
	"sync/atomic"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/jobs"
)

// A batch applies many commands in parallel, and leaves exactly what applying them one by one would: the same rows in
// the same order, the same free list, dirty bits and records of observers. Only the order of swap-removes is inherently
// serial, and that can be worked out on small numbers, without touching an entity or a value:
//
//	decode    by buffer    list the commands, and group them by their entities' indices
//	route     by group     follow each entity through its commands: which tables does each leave and enter?
//	place     serially     play the appends and swap-removes on tokens, to find each final row (batchplace.go)
//	gather    by command   copy each row that moves to a staging area (batchmove.go)
//	scatter   by token     copy it from there to its final row
//	write     by group     store the commands' values
//
// A batch gives up before it has changed anything if it meets a clone, an archetype that does not exist yet, or a
// value that an observer wants. The commands are then applied in order.
type batch struct {
	world    *World
	source   *Commands
	commands []routedCommand // in the order of application
	moves    []move          // likewise; apart, so that the serial stage reads few bytes

	grouped     []jobs.Keyed // each command's group and index, sorted by group
	groupStarts [commandGroups + 1]int
	sorter      jobs.Sorter

	tables  []tableBatch // by table id
	touched []*tableBatch
	pieces  []tokenRange

	givenUp    atomic.Bool
	addsSparse atomic.Bool // some command adds a sparse component
	skipped    atomic.Int64

	// The stages are bound once, so that a step allocates nothing.
	decode, route, unroute, gather, gatherTails, scatter, write func(w *jobs.Worker, lo, hi int)
}

// A routedCommand is what the parallel stages know of a command.
type routedCommand struct {
	entries    []uint64
	op         operation
	skipped    bool
	superseded bool // a later command moves the entity again
	origin     slot // where the entity was before the batch, if this command moves it
}

// A move is what the serial stage knows of a command.
type move struct {
	entity   Entity
	from, to uint16 // the tables; they are the same if the row stays, and noTable for a spawn or despawn
	row      uint32 // before the batch; or movedBit, and the index of the command that put it in its table
	arrival  uint32 // how many rows the batch has appended to the new table before this one
	noted    bool   // it concerns a sparse set, a watcher or a relation, which must hear of it in order
}

// movedBit marks the row in a slot while a batch routes its entity. No real row has it.
const movedBit = 1 << 31

// Entities are grouped by runs of indices, so that jobs seldom write to one cache line of the slots.
const (
	commandGroups = 256
	groupRun      = 64
)

// worthSharing reports whether a batch should be quicker than a plain loop. It starts seven parallel loops and does
// over twice the work, so two workers would only tie.
func worthSharing(w *jobs.Worker, commands int) bool { return commands >= 2048 && w.Workers() >= 3 }

// apply carries out the commands in cs.applying, whose entities have been allocated, unless it gives up.
func (b *batch) apply(w *jobs.Worker, cs *Commands, n int) (skipped int, ok bool) {
	if b.world == nil {
		b.world = cs.access.world
		b.decode, b.route, b.unroute, b.write = b.decodeBuffers, b.routeGroups, b.unrouteMoves, b.writeGroups
		b.gather, b.gatherTails, b.scatter = b.gatherMoves, b.gatherTailPieces, b.scatterPieces
	}
	b.source = cs
	b.commands = grow.Scratch(b.commands, n)
	b.moves = grow.Scratch(b.moves, n)
	b.grouped = grow.Scratch(b.grouped, n)
	b.resetTallies()
	b.givenUp.Store(false)
	b.addsSparse.Store(false)
	b.skipped.Store(0)

	w.For(len(cs.applying), b.decode)
	b.sorter.Sort(w, b.grouped)
	b.findGroups()
	w.For(commandGroups, b.route)
	if b.givenUp.Load() {
		w.For(n, b.unroute)
		return 0, false
	}
	b.place()
	w.For(n, b.gather)
	w.For(len(b.pieces), b.gatherTails)
	b.resizeTables()
	w.For(len(b.pieces), b.scatter)
	w.For(commandGroups, b.write)
	return int(b.skipped.Load()), true
}

func (b *batch) decodeBuffers(_ *jobs.Worker, first, end int) {
	for _, buffer := range b.source.applying[first:end] {
		b.world.numberSpawns(b.source.spawned[buffer.firstSpawn:][:buffer.spawns], buffer.firstSpawn)
		i := buffer.firstCommand
		for words := range buffer.words.Pages {
			for ; len(words) > 0; i++ {
				var cmd command
				words = b.source.decode(words, &cmd)
				b.commands[i] = routedCommand{op: cmd.op, entries: cmd.entries}
				b.moves[i] = move{entity: cmd.entity}
				b.grouped[i] = jobs.Keyed{Key: cmd.entity.index / groupRun % commandGroups, Value: uint32(i)}
			}
		}
	}
}

func (b *batch) findGroups() {
	for group := range b.groupStarts {
		b.groupStarts[group] = sort.Search(len(b.grouped), func(i int) bool { return int(b.grouped[i].Key) >= group })
	}
}

// groups returns the commands of some groups. Those for one entity are in their order.
func (b *batch) groups(first, end int) []jobs.Keyed {
	return b.grouped[b.groupStarts[first]:b.groupStarts[end]]
}

// routeGroups keeps track of each entity in its own slot: of its table so far, and of the last command that moved it.
func (b *batch) routeGroups(_ *jobs.Worker, first, end int) {
	w := b.world
	var recent tableCache
	var counts tallyCache
	skipped := 0
	items := b.groups(first, end)
	for i, item := range items {
		if i%lookahead == 0 {
			b.prefetchCommands(items[i:min(i+lookahead, len(items))])
		}
		cmd, m := &b.commands[item.Value], &b.moves[item.Value]
		s := w.slotOf(m.entity)
		if cmd.op == opClone {
			b.givenUp.Store(true)
		}
		if s.table == noTable && cmd.op != opSpawn {
			cmd.skipped = true
			skipped++
			continue
		}
		from := w.tables[s.table]
		to := b.destination(cmd, m, from, &recent)
		if to == nil || from.observed && losesObservedValue(from, to) {
			b.givenUp.Store(true)
			continue
		}
		m.from, m.to, m.row = from.id, to.id, s.row
		counts.count(b.tables, m)
		if from == to {
			continue
		}
		cmd.origin = s
		if s.row&movedBit != 0 {
			previous := &b.commands[s.row&^movedBit]
			previous.superseded = true
			cmd.origin = previous.origin
		}
		w.setSlot(m.entity, to.id, int(movedBit|item.Value))
	}
	counts.flush(b.tables)
	b.skipped.Add(int64(skipped))
}

// prefetchCommands asks for some commands, and then for their entries and their entities' slots.
func (b *batch) prefetchCommands(items []jobs.Keyed) {
	for _, item := range items {
		prefetch(&b.commands[item.Value])
		prefetch(&b.moves[item.Value])
	}
	for _, item := range items {
		b.world.prefetchSlot(b.moves[item.Value].entity)
		if entries := b.commands[item.Value].entries; len(entries) > 0 {
			prefetch(&entries[0])
			prefetch(&entries[len(entries)-1])
		}
	}
}

// destination returns the table that a command leaves its entity in, or nil if there is none such yet.
func (b *batch) destination(cmd *routedCommand, m *move, from *table, recent *tableCache) *table {
	w := b.world
	if cmd.op == opDespawn {
		for _, set := range w.sparseSets {
			m.noted = m.noted || set.row(m.entity.index) >= 0
		}
		return w.tables[noTable]
	}
	archetype := from.mask
	hash := uint(from.id)
	watched := false
	for entries := cmd.entries; len(entries) > 0; {
		c, value, rest := w.nextEntry(entries)
		entries = rest
		hash = hash*31 + uint(c.id)
		m.noted = m.noted || c.sparse != nil || c.relation != nil
		watched = watched || len(c.watchers) > 0
		switch {
		case value == nil:
			archetype.remove(c.id) // removals come first, so a value for the same component wins
		case c.sparse == nil:
			archetype.add(c.id)
		case !b.addsSparse.Load():
			b.addsSparse.Store(true)
		}
	}
	if cmd.op != opSpawn && archetype == from.mask {
		m.noted = m.noted || watched
		return from
	}
	cached := &recent[hash%uint(len(recent))]
	if *cached == nil || (*cached).mask != archetype {
		*cached = w.byMask[archetype]
	}
	return *cached
}

// A tableCache saves most lookups in World.byMask.
type tableCache [16]*table

func losesObservedValue(from, to *table) bool {
	for _, c := range from.components {
		if len(c.observers.removedValues) > 0 && !to.mask.has(c.id) {
			return true
		}
	}
	return false
}

// unrouteMoves puts back the slots that routing has used.
func (b *batch) unrouteMoves(_ *jobs.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		if m := &b.moves[i]; m.from != m.to && !b.commands[i].superseded {
			b.world.slots[m.entity.index] = b.commands[i].origin
		}
	}
}

// writeGroups stores each value whose entity and component are there in the end. The last one for each wins.
func (b *batch) writeGroups(_ *jobs.Worker, first, end int) {
	w := b.world
	items := b.groups(first, end)
	for i, item := range items {
		if i%lookahead == 0 {
			b.prefetchCommands(items[i:min(i+lookahead, len(items))])
		}
		cmd := &b.commands[item.Value]
		if cmd.skipped || len(cmd.entries) == 0 {
			continue
		}
		s := w.slotOf(b.moves[item.Value].entity)
		for entries := cmd.entries; len(entries) > 0; {
			c, value, rest := w.nextEntry(entries)
			entries = rest
			if column := c.firstColumnIn(s.table); value != nil && column != nil {
				b.source.resolveFields(c, value)
				c.writeRow(column, int(s.row), value)
			}
		}
	}
}
