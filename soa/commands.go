package soa

// Jobs cannot change the world's structure while a query runs, so they record commands. Each job has a buffer of its
// own, keyed by its chunk and not by its worker, and Apply goes through the buffers in the order of their keys:
//
//	worker 1 visits chunk 0  ──▶  buffer 0   despawn A, spawn s0      ─┐
//	worker 0 visits chunk 1  ──▶  buffer 1                             │  Apply, on one goroutine
//	worker 1 visits chunk 2  ──▶  buffer 2   spawn s0, add to s0       ▼
//
// So the result does not depend on how many workers there are, or on which took which chunk.
//
// For the same reason a job cannot take a slot from the free list. Buffer.Spawn returns a provisional entity instead,
// which means "spawn number n of buffer k". Apply allocates the real entities in that order before it does anything
// else, and swaps them in as it decodes each command. The encoding is in unsafe_command.go.

import (
	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/merge"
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
	applying []*Buffer // by key, up to the highest that was used
	spawned  []Entity  // the real entities of all provisional ones, buffer by buffer
	values   []Value   // those of the command that was decoded last
}

// Commands returns a's commands. A scheduler applies them; a program with none calls
// [Commands.Apply] itself.
func (a *Access) Commands() *Commands {
	if a.commands == nil {
		cs := &Commands{access: a}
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
// alone, and must each be used by one job at a time.
func (cs *Commands) At(key int) *Buffer { return cs.buffers.At(key) }

// Apply carries out and forgets all recorded commands. One whose entity is dead by
// its turn is skipped, and counted in the result and in [Stats].
func (cs *Commands) Apply() (skipped int) {
	if !cs.buffers.Used() {
		cs.shrinkWithWorld()
		return 0
	}
	w := cs.world()
	w.mustBeUnlocked("Commands.Apply")
	cs.applying = cs.buffers.Take()
	defer cs.reset()

	// Entities are allocated first, so that any command can refer to any spawn.
	for _, b := range cs.applying {
		b.firstSpawn = len(cs.spawned)
		for range b.spawns {
			cs.spawned = append(cs.spawned, w.newEntity())
		}
	}
	for _, b := range cs.applying {
		for words := range b.words.Pages {
			for len(words) > 0 {
				var cmd command
				cmd, words = cs.decode(words)
				if !cs.execute(cmd) {
					skipped++
				}
			}
		}
	}
	w.skippedCommands += skipped
	w.settle()
	return skipped
}

// execute carries out a command whose values are in cs.values. It reports false if the entity is dead.
func (cs *Commands) execute(cmd command) bool {
	w := cs.access.world
	switch {
	case cmd.op == opSpawn:
		w.placeEntity(cmd.entity, w.planFor(cs.values), cs.values)
	case !w.Alive(cmd.entity):
		return false
	case cmd.op == opAdd:
		w.Add(cmd.entity, cs.values...)
	case cmd.op == opRemove:
		Schema{c: w.components[cmd.argument]}.Remove(cmd.entity)
	default:
		w.despawn(cmd.entity)
	}
	return true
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
		b.spawns = 0
	}
	cs.wordPages.Reset()
	cs.pointerPages.Reset()
	cs.applying = nil
	cs.spawned = grow.Reserve(cs.spawned[:0], len(cs.spawned)*3/2)
	cs.shrinkWithWorld()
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

// Buffer records the commands of one job. See [Commands].
type Buffer struct {
	commands   *Commands           // that it belongs to
	key        uint32              // its place in the order of application
	spawns     uint32              // how many provisional entities it has given out
	firstSpawn int                 // during Apply, where their real entities start in Commands.spawned
	words      merge.List[uint64]  // the encoded commands
	pointers   merge.List[address] // every pointer in those, to keep what it points to alive
}

// A provisional entity has this bit and its buffer's key for a generation, and for an index the number of spawns
// before it in that buffer. A slot's generation has only 16 bits, so the world takes such a handle for dead.
const provisionalBit = 1 << 31

func (e Entity) provisional() bool { return e.generation&provisionalBit != 0 }

// Spawn records a [World.Spawn]. The result is a stand-in that later commands of the
// same [Commands] can use, as their entity or in the fields of their values, until
// they are applied. It means nothing anywhere else.
func (b *Buffer) Spawn(values ...Value) Entity {
	e := Entity{index: b.spawns, generation: provisionalBit | b.key}
	b.record(opSpawn, e, values)
	b.spawns++
	return e
}

// Despawn records a [World.Despawn].
func (b *Buffer) Despawn(e Entity) { b.appendCommand(command{op: opDespawn, entity: e}, 0) }

// Add records a [World.Add], which also serves to set another entity's values.
func (b *Buffer) Add(e Entity, values ...Value) { b.record(opAdd, e, values) }

// Remove records a [World.Remove].
func (b *Buffer) Remove(e Entity, components ...AnyComponent) {
	for _, handle := range components {
		c := b.commands.world().componentOf(handle)
		b.appendCommand(command{op: opRemove, argument: c.id, entity: e}, 0)
	}
}
