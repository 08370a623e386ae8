package soa

// A command is encoded in 64-bit words, so that values of any type share one buffer and recording allocates nothing:
//
//	│ argument<<8 | op │ entity │ component id │ value, padded to whole words │ component id │ value │ ...
//	 ╰──────── header ─────────╯ ╰──────────── once for each value ──────────╯
//
// The collector does not scan those words, so a buffer also keeps every pointer among them in a list that it does scan.
// That is enough because Go's heap does not move. No Go type needs more than a word's alignment, so a value can be
// used where it lies.

import "unsafe"

const commandHeaderWords = 2

type operation uint8

const (
	opSpawn operation = iota // bring an allocated entity to life
	opDespawn
	opAdd
	opRemove
)

// A command is a decoded header.
type command struct {
	op       operation
	argument int // the number of values, or for opRemove a component's id
	entity   Entity
}

// valueWords returns how many words a value of c takes in a command.
func (c *component) valueWords() int { return int(c.root.size+7) / 8 }

// record appends a command that has values.
func (b *Buffer) record(op operation, e Entity, values []Value) {
	w := b.commands.world()
	size := 0
	for _, v := range values {
		size += 1 + w.componentByKey(v.key).valueWords()
	}
	words := b.appendCommand(command{op: op, argument: len(values), entity: e}, size)
	for _, v := range values {
		c := w.componentByKey(v.key)
		words[0] = uint64(c.id)
		copy(bytesOf(words[1:]), bytesAt(v.data, c.root.size))
		words = words[1+c.valueWords():]
		for i, isPointer := range c.pointerWords {
			if isPointer {
				kept := b.pointers.Extend(&b.commands.pointerPages, 1)
				kept[0] = *element[unsafe.Pointer](v.data, i)
			}
		}
	}
}

// appendCommand appends a command's header, and returns the given number of words after it for its values.
func (b *Buffer) appendCommand(cmd command, size int) []uint64 {
	words := b.words.Extend(&b.commands.wordPages, commandHeaderWords+size)
	words[0] = uint64(cmd.argument)<<8 | uint64(cmd.op)
	words[1] = cmd.entity.ID()
	return words[commandHeaderWords:]
}

// decode reads one command, leaves its values in cs.values, and returns the words after it. The values point into the
// buffer. Provisional entities become real ones, both in the header and in the values' fields.
func (cs *Commands) decode(words []uint64) (cmd command, rest []uint64) {
	cmd = command{
		op:       operation(words[0]),
		argument: int(words[0] >> 8),
		entity:   cs.resolve(entityFromID(words[1])),
	}
	rest = words[commandHeaderWords:]
	cs.values = cs.values[:0]
	if cmd.op == opRemove {
		return cmd, rest
	}
	for range cmd.argument {
		c := cs.access.world.components[rest[0]]
		data := c.zero
		if c.valueWords() > 0 {
			data = unsafe.Pointer(&rest[1])
		}
		for _, offset := range c.entityOffsets {
			e := (*Entity)(unsafe.Add(data, offset))
			*e = cs.resolve(*e)
		}
		cs.values = append(cs.values, Value{key: c.key, data: data})
		rest = rest[1+c.valueWords():]
	}
	return cmd, rest
}
