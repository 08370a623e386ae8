package soa

// Jobs cannot change the world's structure while a query runs, so they record commands. Each job has a buffer of its
// own, keyed by its chunk and not by its worker, and Apply goes through the buffers in the order of their keys:
//
//	worker 1 visits chunk 0  ──▶  buffer 0   despawn A, spawn s0      ─┐
//	worker 0 visits chunk 1  ──▶  buffer 1                             │  Apply
//	worker 1 visits chunk 2  ──▶  buffer 2   spawn s0, add to s0       ▼
//
// So the result does not depend on how many workers there are, or on which took which chunk.
//
// For the same reason a job cannot take a slot from the free list. Buffer.Spawn returns a provisional entity instead,
// which means "spawn number n of buffer k". Apply allocates the real entities in that order before it does anything
// else, and swaps them in as it decodes each command. The encoding is in unsafe_command.go.

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/merge"
	"github.com/skein/skein/jobs"
)

// Commands collects structural changes, from any number of jobs at once, and applies
// them later in an order that does not depend on the workers: buffer by buffer, and
// within a buffer as they were recorded.
type Commands struct {
	access       *Access             // that they belong to, which knows the world
	buffers      merge.Table[Buffer] // by key
	wordPages    merge.Pool[uint64]  // the memory of every Buffer.words
	pointerPages merge.Pool[address] // the memory of every Buffer.pointers
	sorters      []*DeferredSorter   // those of the access, whose requests Sort carries out
	shrinks      int                 // World.shrinks when the memory was last given back

	// These are used during Apply.
	applying []*Buffer    // by key, up to the highest that was used
	spawned  []Entity     // the real entities of all provisional ones, buffer by buffer
	values   []Value      // those of the command that was decoded last
	removals []*component // likewise

	// An exclusive system may record in the commands of any access, which perhaps no system has. Its own apply those.
	serial   uint64      // orders them, whichever job came first
	lent     atomic.Bool // they are among some others' borrowed
	borrowed []*Commands
}

var (
	lastCommands atomic.Uint64 // the latest serial
	borrowing    sync.Mutex    // held to borrow commands, which is rare
)

// Commands returns a's commands. A scheduler applies them; a program with none calls
// [Commands.Apply] itself.
func (a *Access) Commands() *Commands {
	if a.commands == nil {
		cs := &Commands{access: a, serial: lastCommands.Add(1)}
		cs.buffers.Init = func(b *Buffer, key int) {
			b.commands = cs
			b.key = uint32(key)
		}
		a.commands = cs
	}
	return a.commands
}

// For returns the buffer for the job that is visiting c.
func (cs *Commands) For(c Chunk) *Buffer { return cs.At(c.Index()) }

// At returns the buffer with the given key, for work that is cut up in another way
// than by chunk; serial code can use 0. Keys should be small, must depend on the data
// alone, and must each be used by one job of a loop. Recording panics if two jobs share one.
func (cs *Commands) At(key int) *Buffer {
	cs.check()
	return cs.buffers.At(key)
}

// check panics if the commands are used by a system that has not declared them.
func (cs *Commands) check() {
	a := cs.access
	w := a.world
	switch {
	case w == nil || a.running.Load():
	case w.isForeign(a):
		panic("soa: commands were used through another system's access; take them from this system's own")
	case w.exclusive != nil && w.exclusive != a && cs != w.deferred && !cs.lent.Load():
		borrowing.Lock()
		defer borrowing.Unlock()
		if !cs.lent.Swap(true) {
			own := w.exclusive.Commands()
			own.borrowed = append(own.borrowed, cs)
		}
	}
}

// Apply carries out and forgets all recorded commands. One whose entity is dead by
// its turn is skipped, and counted in the result and in [Stats]. It then enforces each [LinkPolicy], even
// if there were no commands.
//
// If the access is exclusive, Apply goes on to any other commands that were used within its [Access.Run].
func (cs *Commands) Apply() (skipped int) { return cs.ApplyOn(nil) }

// ApplyOn does the same as [Commands.Apply], in parallel on a worker's pool where that pays. The worker is that of the
// calling job; with nil, all the work is done on the calling goroutine.
func (cs *Commands) ApplyOn(worker *jobs.Worker) (skipped int) {
	if cs.buffers.Used() {
		skipped = cs.applyOwn(worker)
	} else if w := cs.access.world; w != nil && w.enforcesLinks && !w.locked() {
		w.settle() // a link may have been made to a dead target
	}
	cs.shrinkWithWorld()
	for _, other := range cs.takeBorrowed() {
		skipped += other.ApplyOn(worker)
	}
	return skipped
}

// takeBorrowed empties the list of borrowed commands, and returns them in order.
func (cs *Commands) takeBorrowed() []*Commands {
	borrowed := cs.borrowed
	if len(borrowed) == 0 {
		return nil
	}
	cs.borrowed = borrowed[:0]
	slices.SortFunc(borrowed, func(a, b *Commands) int { return cmp.Compare(a.serial, b.serial) })
	for _, other := range borrowed {
		other.lent.Store(false)
	}
	return borrowed
}

func (cs *Commands) applyOwn(worker *jobs.Worker) (skipped int) {
	w := cs.world()
	w.mustBeUnlocked("Commands.Apply")
	cs.applying = cs.buffers.Take()
	defer cs.reset()

	// Entities are allocated first, so that any command can refer to any spawn.
	commands, spawns := 0, 0
	for _, b := range cs.applying {
		b.firstCommand, b.firstSpawn = commands, spawns
		commands += b.count
		spawns += int(b.spawns)
	}
	cs.spawned = grow.Scratch(cs.spawned, spawns)
	w.allocate(cs.spawned, noTable, 0)

	done := false
	if worthSharing(worker, commands) {
		skipped, done = w.batch.apply(worker, cs, commands)
	}
	if !done {
		w.numberSpawns(cs.spawned, 0)
		skipped = cs.applyInOrder()
	}
	w.countSpawns(spawns)
	w.skippedCommands += skipped
	w.settle()
	return skipped
}

// applyInOrder carries out one command after another. It defines what a batch (batch.go) must give.
func (cs *Commands) applyInOrder() (skipped int) {
	prefetching := cs.access.world.worthPrefetching()
	var cmd command
	for _, b := range cs.applying {
		for words := range b.words.Pages {
			if prefetching {
				cs.prefetchPage(words)
			}
			for len(words) > 0 {
				words = cs.decode(words, &cmd)
				if !cs.execute(&cmd) {
					skipped++
				}
			}
		}
	}
	return skipped
}

// execute carries out a command. It reports false if the entity is dead.
func (cs *Commands) execute(cmd *command) bool {
	w := cs.access.world
	if cmd.op == opDespawn {
		return w.despawn(cmd.entity)
	}
	cs.decodeEntries(cmd.entries)
	switch {
	case cmd.op == opSpawn:
		plan := w.lastPlan
		if !plan.matches(cs.values) {
			plan = w.planFor(cs.values)
		}
		w.placeEntity(cmd.entity, plan, cs.values)
		return true
	case cmd.op == opClone && !w.Alive(cmd.original):
		w.freeEntity(cmd.entity)
		return false
	case cmd.op == opClone:
		w.placeClone(cmd.entity, cmd.original)
	case !w.Alive(cmd.entity):
		return false
	}
	w.change(cmd.entity, cs.removals, cs.values)
	return true
}

// decodeEntries leaves a command's entries in cs.values and cs.removals.
func (cs *Commands) decodeEntries(entries []uint64) {
	cs.values, cs.removals = cs.values[:0], cs.removals[:0]
	for len(entries) > 0 {
		c, value, rest := cs.access.world.nextEntry(entries)
		entries = rest
		if value == nil {
			cs.removals = append(cs.removals, c)
			continue
		}
		if len(c.entityOffsets) > 0 {
			cs.resolveFields(c, value)
		}
		cs.values = append(cs.values, Value{key: c.key, data: value})
	}
}

// resolve returns the real entity that e stands for, which is e itself unless it is provisional. A provisional entity
// that none of the buffers has spawned gives the zero Entity.
func (cs *Commands) resolve(e Entity) Entity {
	if !e.provisional() {
		return e
	}
	key := int(e.generation &^ provisionalBit)
	if key < len(cs.applying) && e.index < cs.applying[key].spawns {
		return cs.spawned[cs.applying[key].firstSpawn+int(e.index)]
	}
	return Entity{}
}

// reset empties the buffers in cs.applying. It keeps their memory with a margin, so that a steady load allocates none.
func (cs *Commands) reset() {
	for _, b := range cs.applying {
		for pointers := range b.pointers.Pages {
			clear(pointers) // so that a free page keeps nothing alive
		}
		b.words = merge.List[uint64]{}
		b.pointers = merge.List[address]{}
		b.count, b.spawns = 0, 0
	}
	cs.wordPages.Reset()
	cs.pointerPages.Reset()
	cs.applying = nil
	cs.spawned = grow.Reserve(cs.spawned[:0], len(cs.spawned)*3/2)
}

// shrinkWithWorld gives back the memory of the empty buffers if the world has been shrunk since the last call.
// The world cannot do so itself, as a list of all Commands would keep them alive.
func (cs *Commands) shrinkWithWorld() {
	if w := cs.access.world; w != nil && w.shrinks != cs.shrinks {
		cs.shrinks = w.shrinks
		cs.wordPages = merge.Pool[uint64]{}
		cs.pointerPages = merge.Pool[address]{}
		cs.spawned = nil
	}
}

// Discard forgets all recorded commands, and what any [DeferredSorter] of the access has requested.
func (cs *Commands) Discard() {
	for _, other := range cs.takeBorrowed() {
		other.Discard()
	}
	for _, s := range cs.sorters {
		s.plan.pending = false
	}
	cs.applying = cs.buffers.Take()
	cs.reset()
}

func (cs *Commands) world() *World {
	if cs.access.world == nil {
		panic("soa: the commands belong to a query with no components, and so no world; give it one")
	}
	return cs.access.world
}
