package soa

import (
	"fmt"

	"github.com/skein/skein/internal/merge"
	"github.com/skein/skein/internal/strand"
)

// Buffer records the commands of one job. See [Commands].
type Buffer struct {
	commands *Commands           // that it belongs to
	key      uint32              // its place in the order of application
	spawns   uint32              // how many provisional entities it has given out
	count    int                 // how many commands it has
	words    merge.List[uint64]  // the encoded commands
	pointers merge.List[address] // every pointer in those, to keep what it points to alive
	claim    strand.Claim        // catches two jobs that share it

	// During Apply, how many commands and spawns the earlier buffers have.
	firstCommand, firstSpawn int
}

// A provisional entity has this bit and its buffer's key for a generation, and for an index the number of spawns
// before it in that buffer. A slot's generation has only 16 bits, so the world takes such a handle for dead.
const provisionalBit = 1 << 31

func (e Entity) provisional() bool { return e.generation&provisionalBit != 0 }

// Spawn records a [World.Spawn]. The result is a stand-in that later commands of the
// same [Commands] can use, as their entity or in the fields of their values, until
// they are applied. It means nothing anywhere else.
func (b *Buffer) Spawn(values ...Value) Entity { return b.spawn(command{op: opSpawn}, values) }

// Clone records a [World.Clone], which copies e as it is by then. The result is a stand-in, as for [Buffer.Spawn].
func (b *Buffer) Clone(e Entity, values ...Value) Entity {
	return b.spawn(command{op: opClone, original: e}, values)
}

func (b *Buffer) spawn(cmd command, values []Value) Entity {
	b.mustBeOwn()
	cmd.entity = Entity{index: b.spawns, generation: provisionalBit | b.key}
	b.record(cmd, nil, values)
	b.spawns++
	return cmd.entity
}

// Despawn records a [World.Despawn].
func (b *Buffer) Despawn(e Entity) {
	b.mustBeOwn()
	b.appendHeader(command{op: opDespawn, entity: e}, 0)
}

// Add records a [World.Add], which also serves to set another entity's values.
func (b *Buffer) Add(e Entity, values ...Value) { b.Exchange(e, nil, values...) }

// Remove records a [World.Remove].
func (b *Buffer) Remove(e Entity, components ...AnyComponent) {
	for i := range components {
		b.Exchange(e, components[i:i+1])
	}
}

// Exchange records a [World.Exchange].
func (b *Buffer) Exchange(e Entity, remove []AnyComponent, add ...Value) {
	b.mustBeOwn()
	b.record(command{op: opChange, entity: e}, remove, add)
}

// mustBeOwn panics unless the buffer is the calling job's to use.
func (b *Buffer) mustBeOwn() {
	b.commands.check()
	if !b.claim.Take() {
		panic(fmt.Sprintf("soa: two parallel jobs record commands under the key %d; "+
			"give each its own with Commands.For, or a key that follows from its items", b.key))
	}
}

// extend adds the words of one command.
func (b *Buffer) extend(n int) []uint64 {
	if b.count == 0 {
		b.commands.buffers.At(int(b.key)) // the buffer may have been kept since before the last Apply
	}
	b.count++
	return b.words.Extend(&b.commands.wordPages, n)
}
