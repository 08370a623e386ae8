package soa

import (
	"unsafe"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/merge"
)

// Commands collects structural changes, from any number of jobs at once, and applies
// them later in an order that does not depend on the workers: buffer by buffer, and
// within a buffer as they were recorded.
type Commands struct {
	access   *Access
	buffers  merge.Table[Buffer]
	words    merge.Pool[uint64]
	pointers merge.Pool[unsafe.Pointer]

	// During Apply.
	applying []*Buffer
	born     []Entity // the entities that the buffers spawn
	values   []Value  // those of one command
}

// Commands returns a's commands. A scheduler applies them; a program with none calls
// [Commands.Apply] itself.
func (a *Access) Commands() *Commands {
	if a.commands == nil {
		cs := &Commands{access: a}
		cs.buffers.Init = func(b *Buffer, key int) { b.commands, b.key = cs, uint32(key) }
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
		return 0
	}
	w := cs.world()
	w.mustBeStill("Commands.Apply")
	cs.applying = cs.buffers.Take()
	defer cs.clear()

	// Entities are issued first, so that any command can refer to any spawn.
	for _, b := range cs.applying {
		b.firstBorn = len(cs.born)
		for range b.spawns {
			cs.born = append(cs.born, w.issue())
		}
	}
	for _, b := range cs.applying {
		for words := range b.words.Pages {
			for len(words) > 0 {
				var cmd command
				if cmd, words = cs.decode(words); !cs.execute(cmd) {
					skipped++
				}
			}
		}
	}
	w.skipped += skipped
	return skipped
}

func (cs *Commands) execute(cmd command) bool {
	w := cs.access.world
	switch {
	case cmd.op == opPlace:
		w.build(cmd.entity, w.planFor(cs.values), cs.values)
	case !w.Alive(cmd.entity):
		return false
	case cmd.op == opAdd:
		w.Add(cmd.entity, cs.values...)
	case cmd.op == opRemove:
		Schema{w.components[cmd.argument]}.Remove(cmd.entity)
	default:
		w.Despawn(cmd.entity)
	}
	return true
}

// real returns the entity that a provisional one stands for.
func (cs *Commands) real(e Entity) Entity {
	if !e.provisional() {
		return e
	}
	if buffers, key := cs.applying, int(e.generation&^provisionalBit); key < len(buffers) && e.index < buffers[key].spawns {
		return cs.born[buffers[key].firstBorn+int(e.index)]
	}
	return Entity{}
}

func (cs *Commands) clear() {
	for _, b := range cs.applying {
		b.words.Reset(&cs.words)
		b.pointers.Reset(&cs.pointers)
		b.spawns = 0
	}
	cs.words.Restock()
	cs.pointers.Restock()
	cs.applying, cs.born = nil, grow.Reserve(cs.born[:0], len(cs.born)*3/2)
}

// Discard forgets all recorded commands.
func (cs *Commands) Discard() {
	cs.applying = cs.buffers.Take()
	cs.clear()
}

func (cs *Commands) world() *World {
	if cs.access.world == nil {
		panic("soa: the commands belong to a query with no components, and so no world; give it one")
	}
	return cs.access.world
}

// Buffer records the commands of one job. See [Commands].
type Buffer struct {
	commands  *Commands
	key       uint32
	spawns    uint32
	firstBorn int
	words     merge.List[uint64]
	pointers  merge.List[unsafe.Pointer]
}

// A provisional entity has this bit and its buffer's key for a generation, and for
// an index the number of spawns before it in that buffer.
const provisionalBit = 1 << 31

func (e Entity) provisional() bool { return e.generation&provisionalBit != 0 }

// Spawn records a [World.Spawn]. The result is a stand-in that later commands of the
// same [Commands] can use, as their entity or in the fields of their values, until
// they are applied. It means nothing anywhere else.
func (b *Buffer) Spawn(values ...Value) Entity {
	e := Entity{b.spawns, provisionalBit | b.key}
	b.record(opPlace, e, values)
	b.spawns++
	return e
}

// Despawn records a [World.Despawn].
func (b *Buffer) Despawn(e Entity) { b.begin(command{opDespawn, 0, e}, 0) }

// Add records a [World.Add], which also serves to set another entity's values.
func (b *Buffer) Add(e Entity, values ...Value) { b.record(opAdd, e, values) }

// Remove records a [World.Remove].
func (b *Buffer) Remove(e Entity, components ...AnyComponent) {
	for _, c := range components {
		b.begin(command{opRemove, b.commands.world().own(c).id, e}, 0)
	}
}
