package soa

import "github.com/skein/skein/internal/grow"

// A sparseSet holds the values of one component outside the tables. Its rows are dense, and a sparse index leads from
// an entity to its row, so that adding, finding and removing each take constant time:
//
//	entity index   0  1  2  3  4        row   entities   values
//	index          0  0  0  2  1         0       4         a
//	                                     1       3v1       b
//
// The index knows no generations. That is safe because Despawn takes an entity out of every set.
type sparseSet struct {
	rows              // with one column, or none if the type is empty
	index    []uint32 // by entity index: the row plus 1, or 0 for none; later entities may be missing
	owner    *component
	observed bool // as its owner is
	reserved int  // how many rows World.Reserve has made room for
}

// row returns the row of the entity with the given index, or -1.
func (s *sparseSet) row(index uint32) int {
	if int(index) < len(s.index) {
		return int(s.index[index]) - 1
	}
	return -1
}

// growIndex makes the index cover the first n entity indices.
func (s *sparseSet) growIndex(n int) {
	if n > len(s.index) {
		s.index = grow.Resize(s.index, grow.Capacity(n))
	}
}

// insert returns e's row. If e has none, it adds one that the caller must fill.
func (s *sparseSet) insert(e Entity) (row int) {
	row = s.row(e.index)
	if row >= 0 {
		s.owner.noteSet(e)
		return row
	}
	if s.observed {
		s.owner.noteAdded(e)
	}
	s.growIndex(int(e.index) + 1)
	s.reserve(s.len() + 1)
	return s.append(e)
}

// canAppend reports whether e is absent, and can be added without growing or telling anything.
func (s *sparseSet) canAppend(e Entity) bool {
	return int(e.index) < len(s.index) && s.index[e.index] == 0 && len(s.entities) < cap(s.entities) && !s.observed
}

// append adds a row for e, which the caller must fill. It requires canAppend.
func (s *sparseSet) append(e Entity) (row int) {
	row = s.appendEntity(e)
	s.setRow(e, row)
	return row
}

// remove swap-removes e's row, and reports whether it had one.
func (s *sparseSet) remove(e Entity) bool {
	row := s.row(e.index)
	if row < 0 || s.entities[row] != e {
		return false
	}
	if s.observed {
		s.owner.noteRemoved(e, s.owner.firstColumnOf(&s.rows), row)
	}
	last := len(s.entities) - 1
	if len(s.columns) > 0 {
		if c := &s.columns[0]; c.small {
			c.copySmall(c.at(row), c.at(last))
		} else {
			c.swapRemove(row, last)
		}
	}
	// If e was in the last row then swapped is e, so e's entry must be cleared second.
	swapped := s.swapRemoveEntity(row)
	s.setRow(swapped, row)
	s.index[e.index] = 0
	return true
}

// setRow records that e is in a row.
func (s *sparseSet) setRow(e Entity, row int) { s.index[e.index] = uint32(row) + 1 }

// unindex forgets entities whose rows are about to be overwritten.
func (s *sparseSet) unindex(entities []Entity) {
	for _, e := range entities {
		s.index[e.index] = 0
	}
}
