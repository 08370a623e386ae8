package soa

import "unsafe"

// A command is encoded in 64-bit words, so that values of any type share one buffer and recording allocates nothing:
//
//	│ size<<8 | op │ entity │ original │ component id │ value, padded to whole words │ removal │ id │ value │ ...
//	 ╰────── header ───────╯ ╰ a clone ╯ ╰─────────────────── the entries, of that size ──────────────────────╯
//
// A removal is a component's id with removalBit. The value of a list is a slice, followed by its elements.
//
// The collector does not scan those words, so a buffer also keeps every pointer among them in a list that it does scan.
// That is enough because Go's heap does not move. No Go type needs more than a word's alignment, so a value can be
// used where it lies.

const (
	commandHeaderWords = 2
	removalBit         = 1 << 32
)

type operation uint8

const (
	opSpawn operation = iota // bring an allocated entity to life
	opDespawn
	opChange // add and remove components
	opClone  // like opSpawn
)

// A command is a decoded header.
type command struct {
	op       operation
	entity   Entity
	original Entity   // of a clone
	entries  []uint64 // still encoded
}

// wordsFor returns how many words hold that many bytes.
func wordsFor(bytes uintptr) int { return int((bytes + 7) / 8) }

// valueWords returns how many words the value of c at data takes in a command.
func (c *component) valueWords(data address) int {
	if c.pool != nil {
		return wordsFor(c.root.size) + wordsFor(uintptr((*listHeader)(data).len)*c.root.element.size)
	}
	return wordsFor(c.root.size)
}

// record appends a command.
func (b *Buffer) record(cmd command, removals []AnyComponent, values []Value) {
	size := len(removals)
	var w *World // a despawn alone needs none
	if size+len(values) > 0 {
		w = b.commands.world()
	}
	// All that can panic comes before the command is begun.
	for _, handle := range removals {
		w.componentOf(handle)
	}
	for _, v := range values {
		size += 1 + w.componentByKey(v.key).valueWords(v.data)
	}
	words := b.appendHeader(cmd, size)
	for i, handle := range removals {
		words[i] = uint64(handle.info().id) | removalBit
	}
	words = words[len(removals):]
	for _, v := range values {
		c := w.components[uint32(v.key)]
		words[0] = uint64(c.id)
		if c.pool != nil {
			b.encodeList(words[1:], c.pool.elements, (*listHeader)(v.data))
		} else {
			b.encode(words[1:], v.data, c.root.size, c.pointerWords)
		}
		words = words[1+c.valueWords(v.data):]
	}
}

// appendHeader begins a command, and returns the given number of words after it for its entries.
func (b *Buffer) appendHeader(cmd command, size int) []uint64 {
	header := commandHeaderWords
	if cmd.op == opClone {
		header++
	}
	words := b.extend(header + size)
	words[0] = uint64(size)<<8 | uint64(cmd.op)
	words[1] = cmd.entity.ID()
	if cmd.op == opClone {
		words[commandHeaderWords] = cmd.original.ID()
	}
	return words[header:]
}

// encode copies some bytes to words. They are whole values, with pointers where pointerWords says.
func (b *Buffer) encode(words []uint64, data address, bytes uintptr, pointerWords []bool) {
	copy(bytesOf(words), bytesAt(data, bytes))
	for i := 0; pointerWords != nil && i < int(bytes/wordSize); i++ {
		if pointerWords[i%len(pointerWords)] {
			kept := b.pointers.Extend(&b.commands.pointerPages, 1)
			kept[0] = *element[unsafe.Pointer](data, i)
		}
	}
}

// encodeList writes a slice that points to the copy of the elements after it, which its own page keeps alive.
func (b *Buffer) encodeList(words []uint64, elements *layout, list *listHeader) {
	// The slice is written as plain words, since a write barrier would take what was there for a pointer.
	header := (*[3]uintptr)(unsafe.Pointer(&words[0]))
	*header = [3]uintptr{0, uintptr(list.len), uintptr(list.len)}
	if list.len > 0 {
		after := words[wordsFor(unsafe.Sizeof(*list)):]
		header[0] = uintptr(unsafe.Pointer(&after[0]))
		b.encode(after, list.data, uintptr(list.len)*elements.size, elements.pointerWords)
	}
}

// decode reads one command's header into cmd, and returns the words after the command. Provisional entities become
// real ones. Returning the header would copy it, and that load would wait for every store before it.
func (cs *Commands) decode(words []uint64, cmd *command) (rest []uint64) {
	cmd.op = operation(words[0])
	cmd.entity = cs.resolve(entityFromID(words[1]))
	size := words[0] >> 8
	rest = words[commandHeaderWords:]
	if cmd.op == opClone {
		cmd.original = cs.resolve(entityFromID(rest[0]))
		rest = rest[1:]
	}
	cmd.entries = rest[:size]
	return rest[size:]
}

// nextEntry decodes the first of some entries. Its value points into the buffer, or is nil for a removal.
func (w *World) nextEntry(entries []uint64) (c *component, value address, rest []uint64) {
	c = w.components[uint32(entries[0])]
	switch {
	case entries[0]&removalBit != 0:
		return c, nil, entries[1:]
	case c.root.size == 0:
		return c, c.zero, entries[1:]
	}
	value = unsafe.Pointer(&entries[1])
	return c, value, entries[1+c.valueWords(value):]
}

// resolveFields makes the provisional entities within a value of c real ones.
func (cs *Commands) resolveFields(c *component, value address) {
	n, stride := 1, uintptr(0)
	if c.pool != nil {
		list := (*listHeader)(value)
		value, n, stride = list.data, list.len, c.root.element.size
	}
	for i := range uintptr(n) {
		for _, offset := range c.entityOffsets {
			e := (*Entity)(unsafe.Add(value, i*stride+offset))
			*e = cs.resolve(*e)
		}
	}
}
