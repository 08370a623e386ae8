package lua

import (
	"iter"
	"slices"
)

const (
	// maxIndex bounds the whole numbers that are visited in ascending order. Greater ones are keys like any other.
	maxIndex = 1 << 26
	// maxGap is the longest run of nils that an assignment adds to the array.
	maxGap = 8
	// maxUnindexed is the most fields that are searched one by one.
	maxUnindexed = 8
	// minCompacted is the fewest fields from which cleared ones are dropped.
	minCompacted = 1024
)

// A Table is a Lua table. A traversal visits the indices 1, 2, … in ascending order, and then the other keys in the
// order in which they were first set.
type Table struct {
	array  []Value // from index 1; the last is never nil
	peak   int     // the greatest length of array, whose memory it still holds
	sparse *sparse // the indices beyond len(array)+1; nil until there is one

	fields  []field        // the other keys. A cleared one stays, so that a traversal can go on from it
	cleared int            // how many fields are nil
	visited int            // the position in fields of the one that next gave last
	byName  map[string]int // the positions of string keys in fields; nil while there are few fields
	byValue map[Value]int  // likewise, of the other keys

	readOnly bool
	mark     mark
}

type field struct{ key, value Value }

// NewTable returns an empty table.
func (s *State) NewTable() *Table {
	s.allocate(tableSize)
	return new(Table)
}

// Value returns the table as a value.
func (t *Table) Value() Value { return Value{ref: t} }

// Len is Lua's # operator. Where holes leave a choice, it is the last index in use.
func (t *Table) Len() int { return max(len(t.array), t.sparse.last()) }

// asIndex returns a key that belongs in the array or the sparse part.
func asIndex(key Value) (int, bool) {
	if x := key.number; x >= 1 && x < maxIndex { // it is 0 in all but numbers
		return int(x), float64(int(x)) == x
	}
	return 0, false
}

// Get returns the value of a key.
func (t *Table) Get(key Value) Value {
	if i, ok := asIndex(key); ok {
		return t.At(i)
	}
	if at := t.find(key); at >= 0 {
		return t.fields[at].value
	}
	return Nil
}

// At returns the value of a whole number.
func (t *Table) At(i int) Value {
	switch {
	case i >= 1 && i <= len(t.array):
		return t.array[i-1]
	case i < 1 || i >= maxIndex:
		return t.Get(Int(i))
	case t.sparse != nil:
		return t.sparse.values[i]
	}
	return Nil
}

// Field returns the value of a string.
func (t *Table) Field(name string) Value {
	if at := t.findName(name); at >= 0 {
		return t.fields[at].value
	}
	return Nil
}

// find returns the position of a key in fields, or -1.
func (t *Table) find(key Value) int {
	if name, ok := key.ref.(*text); ok {
		return t.findName(name.bytes)
	}
	if t.byName == nil {
		return slices.IndexFunc(t.fields, func(f field) bool { return f.key == key })
	}
	if at, ok := t.byValue[key]; ok {
		return at
	}
	return -1
}

func (t *Table) findName(name string) int {
	if t.byName != nil {
		if at, ok := t.byName[name]; ok {
			return at
		}
		return -1
	}
	for at := range t.fields {
		if t.fields[at].key.Is(name) {
			return at
		}
	}
	return -1
}

// Set is t[key] = value.
func (s *State) Set(t *Table, key, value Value) {
	if t.readOnly {
		s.Raise("a library cannot be changed")
	}
	if i, ok := asIndex(key); ok {
		s.setIndex(t, i, value)
		return
	}
	switch at := t.find(key); {
	case at >= 0:
		t.replaceField(at, value)
	case key.IsNil():
		s.Raise("table index is nil")
	case key.number != key.number:
		s.Raise("table index is NaN")
	case !value.IsNil():
		t.addField(key, value)
		s.allocate(fieldSize)
	}
}

func (s *State) setIndex(t *Table, i int, value Value) {
	switch {
	case i <= len(t.array):
		t.array[i-1] = value
		t.trim()
	case value.IsNil():
		t.sparse.take(i)
	case i <= len(t.array)+1+maxGap:
		s.extend(t, i)
		t.array[i-1] = value
	default:
		if t.sparse == nil {
			t.sparse = &sparse{values: map[int]Value{}}
		}
		if t.sparse.set(i, value) {
			s.allocate(fieldSize)
		}
	}
}

// setList stores the items of a constructor from an index on. They all go into the array, whatever gaps they have.
func (s *State) setList(t *Table, first int, values []Value) {
	if len(values) > 0 {
		s.extend(t, first-1+len(values))
		copy(t.array[first-1:], values)
		t.trim()
	}
}

// extend makes the array at least this long, and moves in the sparse indices that it then covers or touches.
func (s *State) extend(t *Table, length int) {
	s.reserve(max(0, length-t.peak) * valueSize)
	t.array = slices.Grow(t.array, max(0, length-len(t.array)))
	for {
		moved := t.sparse.take(len(t.array) + 1)
		if moved.IsNil() && len(t.array) >= length {
			break
		}
		t.array = append(t.array, moved)
	}
	if grown := len(t.array) - t.peak; grown > 0 {
		t.peak += grown
		s.allocate(grown * valueSize)
	}
}

func (t *Table) trim() {
	for len(t.array) > 0 && t.array[len(t.array)-1].IsNil() {
		t.array = t.array[:len(t.array)-1]
	}
}

func (t *Table) replaceField(at int, value Value) {
	if t.fields[at].value.IsNil() {
		t.cleared--
	}
	if value.IsNil() {
		t.cleared++
	}
	t.fields[at].value = value
}

func (t *Table) addField(key, value Value) {
	if len(t.fields) >= minCompacted && t.cleared > len(t.fields)/2 {
		t.compact()
	}
	t.fields = append(t.fields, field{key: key, value: value})
	if t.byName != nil {
		t.indexField(len(t.fields) - 1)
	} else if len(t.fields) > maxUnindexed {
		t.byName = map[string]int{}
		for at := range t.fields {
			t.indexField(at)
		}
	}
}

// compact drops the cleared fields, except the one that a traversal is at. Lua leaves it open what adding keys does
// to a traversal, but released scripts could use pairs on a work list that grows.
func (t *Table) compact() {
	all, visited := t.fields, t.visited
	t.fields = make([]field, 0, len(all)-t.cleared+2)
	for at, f := range all {
		if at == visited {
			t.visited = len(t.fields)
		}
		if at == visited || !f.value.IsNil() {
			t.fields = append(t.fields, f)
		}
	}
	t.cleared -= len(all) - len(t.fields)
	t.byName = nil
	t.byValue = nil
}

func (t *Table) indexField(at int) {
	key := t.fields[at].key
	if name, ok := key.ref.(*text); ok {
		t.byName[name.bytes] = at
		return
	}
	if t.byValue == nil {
		t.byValue = map[Value]int{}
	}
	t.byValue[key] = at
}

// next returns the pair after a key, or nils at the end, and how many empty places lay between. It reports false for
// a key that the table never had.
func (t *Table) next(key Value) (pair field, skipped int, ok bool) {
	after, isIndex := asIndex(key)
	if !isIndex && !key.IsNil() {
		at := t.find(key)
		pair, skipped = t.firstField(at + 1)
		return pair, skipped, at >= 0
	}
	for i := after; i < len(t.array); i++ {
		if !t.array[i].IsNil() {
			return field{key: Int(i + 1), value: t.array[i]}, i - after, true
		}
	}
	if i, found := t.sparse.next(after); found {
		return field{key: Int(i), value: t.sparse.values[i]}, 0, true
	}
	pair, skipped = t.firstField(0)
	return pair, skipped, true
}

// firstField returns the first field from a position on that is set, or nils.
func (t *Table) firstField(from int) (first field, skipped int) {
	for i, f := range t.fields[from:] {
		if !f.value.IsNil() {
			t.visited = from + i
			return f, i
		}
	}
	return field{}, len(t.fields) - from
}

// All yields the keys and values, in the order of Lua's pairs.
func (t *Table) All() iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		pair, _, _ := t.next(Nil)
		for !pair.key.IsNil() && yield(pair.key, pair.value) {
			pair, _, _ = t.next(pair.key)
		}
	}
}
