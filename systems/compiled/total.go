package compiled

import (
	"reflect"
	"unsafe"

	"github.com/skein/skein/internal/grow"
)

// Merger is a pointer to a total, such as a [rule.Sum]. A type of your own can be a total if it has this method, which
// must combine the others into the receiver, in order.
type Merger[T any] interface {
	*T
	Merge(others []T)
}

// Total is a total, which each run of the pass sets anew. It is for the code that skeinc writes.
func Total[T any, P Merger[T]](into P) Argument {
	if into == nil {
		panic("compiled: the total of a rule is nil; pass a pointer to a variable")
	}
	return Argument{total: &totalOf[T, P]{into: into}, typ: reflect.TypeFor[T]()}
}

// A total merges the values that a rule leaves for each entity: first those of a part, which is a chunk or a block,
// and then the parts.
type total interface {
	// newValues returns the address of room for the values of one part.
	newValues() unsafe.Pointer

	begin(parts int)
	merge(part int, values unsafe.Pointer, n int) // jobs call it side by side
	end()
}

type totalOf[T any, P Merger[T]] struct {
	byPart []T
	into   P
}

func (t *totalOf[T, P]) newValues() unsafe.Pointer { return unsafe.Pointer(new([chunkRows]T)) }

func (t *totalOf[T, P]) begin(parts int) {
	t.byPart = grow.Scratch(t.byPart, parts)
	clear(t.byPart)
}

func (t *totalOf[T, P]) merge(part int, values unsafe.Pointer, n int) {
	P(&t.byPart[part]).Merge((*[chunkRows]T)(values)[:n])
}

func (t *totalOf[T, P]) end() {
	var zero T
	*t.into = zero
	t.into.Merge(t.byPart)
}

// A boundTotal is a total with the columns that a rule writes of it.
type boundTotal struct {
	total
	columns []*column
}

// addValues gives a workspace room for the total's values, and points the kernel there or at a buffer.
func (t boundTotal) addValues(ws *workspace) {
	values := t.newValues()
	ws.totals = append(ws.totals, values)
	for _, c := range t.columns {
		ws.inWorld[c.number] = unsafe.Add(values, c.within)
		ws.addresses[c.number] = ws.inWorld[c.number]
		if !c.isDense() {
			ws.buffers[c.number] = make(buffer, c.wordsFor(chunkRows))
			ws.addresses[c.number] = ws.buffers[c.number].address()
		}
	}
}

// mergeTotals merges the values of the n entities of a part.
func (p *Pass) mergeTotals(ws *workspace, part, n int) {
	for i, t := range p.totals {
		for _, c := range t.columns {
			if !c.isDense() {
				ws.copyBack(c, n)
			}
		}
		t.merge(part, ws.totals[i], n)
	}
}
