package lua

import "math"

// Memory is counted in fixed sizes, and not measured, so that a program fails at the same place on every machine.
// Each allocation adds to State.used. When that passes a threshold, a census walks what the program can still reach
// and sets it to the true sum, so garbage does not count.

// maxMemory is the most bytes that a program may hold.
const maxMemory = 256 << 20

// The sizes that are counted, in bytes. They are near those of a 64-bit machine.
const (
	valueSize  = 24
	objectSize = 48 // a string's header, userdata, a closure or an upvalue
	fieldSize  = 96 // a key, a value and their place in a map
	tableSize  = 96
)

// A mark is the number of the last census that counted an object.
type mark uint32

// permanent marks a constant, which no census counts or writes to.
const permanent mark = math.MaxUint32

// A Holder is the data of userdata that keeps other values alive.
type Holder interface{ Held() []Value }

// Allocated tells of values that a [Holder] has taken on.
func (s *State) Allocated(values int) { s.allocate(values * valueSize) }

// Keep counts bytes that the program has handed over, and that are held for it until after the run.
func (s *State) Keep(bytes int) {
	s.allocate(bytes)
	s.kept += bytes
}

func (s *State) allocate(size int) {
	s.used += size
	if s.used > s.threshold {
		s.recount(size)
	}
}

// reserve fails unless this many more bytes would fit. It comes before building a string, which may be huge.
func (s *State) reserve(size int) {
	s.allocate(size)
	s.used -= size
}

// recount takes a census. The new bytes are those that it may not be able to reach yet.
func (s *State) recount(newBytes int) {
	clear(s.stack[len(s.stack):cap(s.stack)]) // or Go would keep what is not counted
	s.censuses++
	c := census{mark: s.censuses, total: s.kept + len(s.stack)*valueSize}
	c.visitAll(s.stack)
	c.visit(s.globals.Value())
	c.visit(s.result)
	for len(c.pending) > 0 {
		last := c.pending[len(c.pending)-1]
		c.pending = c.pending[:len(c.pending)-1]
		c.expand(last)
	}
	s.used = c.total + newBytes
	if s.used > maxMemory {
		s.abort("the script holds more than its limit of 256 MiB of memory")
	}
	s.Charge(c.total >> 10) // or a loop that makes garbage beside many live tables would run for minutes
	// The margin keeps a program that is just under the limit from taking a census at each allocation.
	s.threshold = max(maxMemory, s.used+maxMemory/8)
}

type census struct {
	mark    mark
	total   int
	pending []any // marked, but not yet looked into; recursion would overflow on a long linked list
}

// isNew marks an object, and reports whether it has yet to be counted.
func (c *census) isNew(m *mark) bool {
	if *m == c.mark || *m == permanent {
		return false
	}
	*m = c.mark
	return true
}

func (c *census) visitAll(values []Value) {
	for _, v := range values {
		c.visit(v)
	}
}

func (c *census) visit(v Value) {
	var m *mark
	switch ref := v.ref.(type) {
	case *text:
		if c.isNew(&ref.mark) {
			c.total += objectSize + len(ref.bytes)
		}
	case *Table:
		m = &ref.mark
	case *closure:
		m = &ref.mark
	case *Userdata:
		m = &ref.mark
	}
	if m != nil && c.isNew(m) {
		c.pending = append(c.pending, v.ref)
	}
}

func (c *census) expand(object any) {
	switch object := object.(type) {
	case *Table:
		c.expandTable(object)
	case *closure:
		c.total += objectSize * (1 + len(object.upvalues))
		for _, u := range object.upvalues {
			c.visit(u.value) // an open one is on the stack
		}
	case *Userdata:
		c.total += objectSize
		if holder, ok := object.Data.(Holder); ok {
			c.total += len(holder.Held()) * valueSize
			c.visitAll(holder.Held())
		}
	}
}

func (c *census) expandTable(t *Table) {
	c.total += tableSize + t.peak*valueSize + len(t.fields)*fieldSize
	c.visitAll(t.array)
	for _, f := range t.fields {
		c.visit(f.key)
		c.visit(f.value)
	}
	if t.sparse != nil {
		c.total += t.sparse.peak * fieldSize
		for _, v := range t.sparse.values { // the sum is the same in any order
			c.visit(v)
		}
	}
}
