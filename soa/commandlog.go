package soa

// A command is stored as words: its operation and argument, its entity, and then
// each value as its component's id followed by its bytes. The collector does not scan
// those words, so a page keeps every pointer among them in a list that it does scan.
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

const pageWords = 256

// Buffers share their pages, so that memory follows the total of all commands,
// which is far steadier than the number that any one chunk makes.
type page struct {
	words []uint64
	keep  []unsafe.Pointer
	next  *page
	_     [cacheLine + 8]byte
}

func (c *component) words() int { return int(c.root.size+7) / 8 }

func (b *Buffer) record(op operation, e Entity, values []Value) {
	w := b.commands.world()
	size := 0
	for _, v := range values {
		size += 1 + w.resolve(v.key).words()
	}
	p := b.begin(command{op, len(values), e}, size)
	for _, v := range values {
		c, at := w.resolve(v.key), len(p.words)
		p.words = p.words[:at+1+c.words()]
		p.words[at] = uint64(c.id)
		copy(bytesOf(p.words[at+1:]), bytesAt(v.data, c.root.size))
		for i, isPointer := range c.pointers {
			if isPointer {
				p.keep = append(p.keep, *element[unsafe.Pointer](v.data, i))
			}
		}
	}
}

// begin writes a command's head on a page that has room for extra more words.
func (b *Buffer) begin(cmd command, extra int) *page {
	p := b.last
	if p == nil || cap(p.words)-len(p.words) < 2+extra {
		if p = b.commands.takePage(2 + extra); b.last == nil {
			b.first = p
		} else {
			b.last.next = p
		}
		b.last = p
	}
	p.words = append(p.words, uint64(cmd.argument)<<8|uint64(cmd.op), cmd.entity.ID())
	return p
}

func (cs *Commands) takePage(words int) *page {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if cs.spare == nil {
		cs.stock(cs.pages + 1)
	}
	p := cs.spare
	cs.spare, p.next, p.words = p.next, nil, withRoom(p.words, words)
	return p
}

func (cs *Commands) stock(pages int) {
	for ; cs.pages < pages; cs.pages++ {
		cs.spare = &page{words: make([]uint64, 0, pageWords), next: cs.spare}
	}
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
