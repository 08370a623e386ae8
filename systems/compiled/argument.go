package compiled

import (
	"reflect"
	"unsafe"

	"github.com/skein/skein/internal/grid/pack"
	"github.com/skein/skein/soa"
)

// chunkRows is the most rows that a chunk has.
const chunkRows = pack.PartSize

// Argument is where one parameter of a rule comes from. It serves one pass. It is for the code that skeinc writes.
type Argument struct {
	declare func(q *soa.Query) source // nil for a total
	total   total
	typ     reflect.Type
	split   bool // each field of typ has a column of its own
}

// A source has a value for each row of a query.
type source interface {
	// locate sets the address of each of its columns in a chunk. Jobs call it side by side.
	locate(c soa.Chunk, columns []*column, addresses []unsafe.Pointer)
}

// Read is a component that a rule takes by value. It is for the code that skeinc writes.
func Read[T, V any](c soa.Component[T, V]) Argument { return newComponent(c, soa.Read) }

// Write is a component that a rule takes by pointer. It is for the code that skeinc writes.
func Write[T, V any](c soa.Component[T, V]) Argument { return newComponent(c, soa.Write) }

func newComponent[T, V any](
	c soa.Component[T, V],
	declare func(*soa.Query, soa.Component[T, V]) soa.Column[T, V],
) Argument {
	if c.Storage() == soa.InSparse {
		panic("compiled: a rule cannot take the sparse component " + c.Name() + "; register it with Split or Whole")
	}
	if c.Storage() == soa.InList {
		panic("compiled: a rule cannot take the list " + c.Name() + "; use it in a loop over chunks")
	}
	return Argument{
		declare: func(q *soa.Query) source { return component[T, V]{declare(q, c)} },
		typ:     reflect.TypeFor[T](), split: c.Storage() == soa.InSplit,
	}
}

type component[T, V any] struct{ column soa.Column[T, V] }

func (c component[T, V]) locate(chunk soa.Chunk, columns []*column, addresses []unsafe.Pointer) {
	mirror := c.column.In(chunk)
	locateIn(&mirror, columns, addresses)
}

// Entity is the entity itself. It is for the code that skeinc writes.
func Entity() Argument {
	return Argument{declare: func(*soa.Query) source { return entities{} }, typ: reflect.TypeFor[soa.Entity]()}
}

type entities struct{}

func (entities) locate(c soa.Chunk, columns []*column, addresses []unsafe.Pointer) {
	list := c.Entities()
	locateIn(&list, columns, addresses)
}
