package soa

import (
	"reflect"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/schema"
)

// A layout describes one column of a component. The columns of that part share it, in every table and snapshot.
type layout struct {
	owner        *component
	ordinal      int          // its number among the world's layouts, by which large columns are staggered
	typ          reflect.Type // of one row: a field of a Split component, and otherwise the whole value
	offset       uintptr      // of this part within the component's value
	size         uintptr      // of one row, in bytes
	pointerWords []bool       // for each word of a row, whether it is a pointer; nil if none is
	saved        []*field     // the scalars in this part that are hashed and written to files
	packed       bool         // those are plain numbers that cover every byte, so the memory can be hashed as it is
	hasFloats    bool         // one of those can be NaN
	zero         address      // a zero value of typ
	elements     *layout      // those of a list, and otherwise nil
}

// A column is an array with a value for each row. The rows that it belongs to know its length and capacity.
// Its memory is handled in unsafe_column.go.
type column struct {
	data     address // of row 0
	stride   uintptr // layout.size, repeated here to save a load
	plain    uintptr // the same if the type has no pointers, and otherwise 0
	small    bool    // copySmall can copy its values
	wordwise bool    // copyWordwise can, and is worth it
	*layout
	pool *listPool // where its lists get their memory; nil unless it owns lists

	// dirty has a word for each chunk, with a bit for each watcher that has yet to see the latest change. It is kept
	// only in the first column of a watched component; see changed.go.
	dirty []uint64
}

func newColumn(l *layout) column {
	c := column{stride: l.size, layout: l}
	if l.pointerWords == nil {
		c.plain = l.size
		c.small = l.size == 4 || l.size >= 8 && l.size <= 16
		c.wordwise = l.size%4 == 0 && l.size <= 32
	}
	return c
}

// copyOne copies one value of the column's type. It is too large to inline, so the loops that
// move single rows make the same choice themselves.
func (c *column) copyOne(dst, src address) {
	if c.small {
		c.copySmall(dst, src)
	} else {
		c.copyValues(dst, src, 1)
	}
}

// swapRemove overwrites a row's value with that of the last row, which the caller then drops.
// The caller must have moved or released a list that was there.
func (c *column) swapRemove(row, last int) {
	c.copyValues(c.at(row), c.at(last), 1)
	c.clearPointers(last, last+1)
}

// fill stores the value at src in the rows [lo, hi).
func (c *column) fill(lo, hi int, src address) {
	if lo == hi {
		return
	}
	c.copyOne(c.at(lo), src)
	// Each copy doubles the rows that are filled, until its source would no longer stay in the L1 cache.
	const maxSourceBytes = 8 << 10
	maxSourceRows := int(max(1, maxSourceBytes/c.stride))
	for done := 1; lo+done < hi; {
		n := min(done, maxSourceRows, hi-lo-done)
		c.copyValues(c.at(lo+done), c.at(lo), n)
		done += n
	}
}

// clearPointers zeroes the unused rows [lo, hi) if they hold pointers, so that they keep nothing alive.
func (c *column) clearPointers(lo, hi int) {
	if c.plain == 0 {
		c.fill(lo, hi, c.zero)
	}
}

// findPointerWords says for each word of a value of type t whether it is a pointer. It returns nil if none is.
func findPointerWords(t reflect.Type) []bool {
	var words []bool
	schema.Of(t).Walk(func(f schema.Field) {
		word := f.Offset / wordSize
		switch f.Type.Kind() {
		case reflect.Pointer, reflect.UnsafePointer, reflect.Map, reflect.Chan, reflect.Func:
		case reflect.String, reflect.Slice: // the pointer comes before the length
		case reflect.Interface:
			word++ // the first word points to a type, which is never freed
		default:
			return
		}
		words = grow.Resize(words, int(t.Size()/wordSize))
		words[word] = true
	})
	return words
}
