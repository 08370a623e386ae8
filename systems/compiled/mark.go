package compiled

import (
	"reflect"
	"unsafe"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/rule"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

// Mark is a [rule.Mark]. After a run that has marked any entities, handle gets their rows, in order. It runs in the
// pass's system, may use the columns of the pass's query, and must not keep the slice. It is for the code that skeinc
// writes.
func Mark(handle func(ctx systems.Context, marked []soa.Row) error) Argument {
	if handle == nil {
		panic("compiled: the handler of a rule's marks is nil; pass a function")
	}
	return Argument{
		declare: func(*soa.Query) source { return &marks{handle: handle} },
		typ:     reflect.TypeFor[rule.Mark](),
	}
}

// marks is a mark for each row of a query.
type marks struct {
	byPlace []rule.Mark
	chunks  []soa.Chunk // by their index; zero for one that the run has passed over
	marked  []soa.Row
	handle  func(ctx systems.Context, marked []soa.Row) error
}

func (m *marks) begin(chunks int) {
	m.byPlace = grow.Scratch(m.byPlace, chunks*chunkRows)
	m.chunks = grow.Scratch(m.chunks, chunks)
	clear(m.chunks)
}

func (m *marks) in(c soa.Chunk) []rule.Mark { return m.byPlace[c.Index()*chunkRows:][:c.Len()] }

func (m *marks) locate(c soa.Chunk, columns []*column, addresses []unsafe.Pointer) {
	m.chunks[c.Index()] = c
	values := m.in(c)
	locateIn(&values, columns, addresses)
}

func (m *marks) end(ctx systems.Context) error {
	m.marked = m.marked[:0]
	for _, c := range m.chunks {
		values := m.in(c)
		for row := nextMark(values, 0); row < len(values); row = nextMark(values, row+1) {
			m.marked = append(m.marked, c.Row(row))
		}
	}
	if len(m.marked) == 0 {
		return nil
	}
	return m.handle(ctx, m.marked)
}
