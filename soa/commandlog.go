package soa

// A command is stored as words: its operation and argument, its entity, and then
// each value as its component's id followed by its bytes. The collector does not scan
// those words, so a buffer keeps every pointer among them in a list that it does scan.
// That is enough because Go's heap does not move.

import "unsafe"

type operation uint8

const (
	opPlace operation = iota // bring an issued entity to life
	opDespawn
	opAdd
	opRemove
)

type command struct {
	op       operation
	argument int // the number of values, or for opRemove a component's id
	entity   Entity
}

func (c *component) words() int { return int(c.root.size+7) / 8 }

func (b *Buffer) record(op operation, e Entity, values []Value) {
	w := b.commands.world()
	size := 0
	for _, v := range values {
		size += 1 + w.resolve(v.key).words()
	}
	words := b.begin(command{op, len(values), e}, size)
	for _, v := range values {
		c := w.resolve(v.key)
		words[0] = uint64(c.id)
		copy(bytesOf(words[1:]), bytesAt(v.data, c.root.size))
		words = words[1+c.words():]
		for i, isPointer := range c.pointers {
			if isPointer {
				b.pointers.Extend(&b.commands.pointers, 1)[0] = *element[unsafe.Pointer](v.data, i)
			}
		}
	}
}

// begin writes a command's head, and returns room for its values.
func (b *Buffer) begin(cmd command, size int) []uint64 {
	words := b.words.Extend(&b.commands.words, 2+size)
	words[0], words[1] = uint64(cmd.argument)<<8|uint64(cmd.op), cmd.entity.ID()
	return words[2:]
}

// decode reads one command, leaves its values in cs.values, and returns the words
// after it. Provisional entities become real ones.
func (cs *Commands) decode(words []uint64) (cmd command, rest []uint64) {
	cmd = command{operation(words[0]), int(words[0] >> 8), cs.real(Entity{uint32(words[1]), uint32(words[1] >> 32)})}
	rest, cs.values = words[2:], cs.values[:0]
	if cmd.op == opRemove {
		return cmd, rest
	}
	for range cmd.argument {
		c := cs.access.world.components[rest[0]]
		data := c.zero
		if c.words() > 0 {
			data = unsafe.Pointer(&rest[1])
		}
		for _, offset := range c.links {
			link := (*Entity)(unsafe.Add(data, offset))
			*link = cs.real(*link)
		}
		cs.values, rest = append(cs.values, Value{c.key, data}), rest[1+c.words():]
	}
	return cmd, rest
}
