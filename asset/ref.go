package asset

import (
	"sync"
	"sync/atomic"
)

// Ref refers to an asset of type T, and does not keep it loaded. The zero value is none.
// References to one asset are equal.
type Ref[T any] struct{ number uint32 }

// RefTo returns the reference to the asset with a UUID, which need not exist.
func RefTo[T any](id UUID) Ref[T] { return Ref[T]{numberOf(id)} }

// ID returns the asset's UUID.
func (r Ref[T]) ID() UUID { return idOf(r.number) }

// String returns the asset's UUID as text.
func (r Ref[T]) String() string { return r.ID().String() }

// UUID is [Ref.ID], in the form that package soa asks for.
func (r *Ref[T]) UUID() [16]byte { return r.ID() }

// SetUUID makes r refer to another asset.
func (r *Ref[T]) SetUUID(id [16]byte) { r.number = numberOf(id) }

// The process numbers each UUID when it first meets it. The numbers differ from run to
// run, so nothing may be ordered by them that could reach a result.
var numbering struct {
	sync.Mutex
	numbers map[UUID]uint32
	ids     atomic.Pointer[[]UUID] // by number, less 1
}

func numberOf(id UUID) uint32 {
	if id == (UUID{}) {
		return 0
	}
	numbering.Lock()
	defer numbering.Unlock()
	if number, ok := numbering.numbers[id]; ok {
		return number
	}
	var ids []UUID
	if numbering.numbers == nil {
		numbering.numbers = map[UUID]uint32{}
	} else {
		ids = *numbering.ids.Load()
	}
	ids = append(ids, id)
	numbering.ids.Store(&ids)
	numbering.numbers[id] = uint32(len(ids))
	return uint32(len(ids))
}

func idOf(number uint32) UUID {
	if number == 0 {
		return UUID{}
	}
	return (*numbering.ids.Load())[number-1]
}
