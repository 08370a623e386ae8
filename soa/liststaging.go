package soa

// A list that a caller passes in may be a view of the world: of another list, of a table's entities, or of an array in
// a column. A call that moves a row or stores several lists could overwrite that memory before it has read it. So it
// first stages each list: it copies the list to a spare block of its component's pool, and stores that copy.
//
// The other calls need no staging. A spawn or a clone writes only to a new row, a command holds a copy already, and
// listPool.splice allows for a source within the one list that it changes.

// hasList reports whether any of the values is that of a list.
func (w *World) hasList(values []Value) bool {
	if !w.hasLists {
		return false
	}
	for _, v := range values {
		if w.componentByKey(v.key).pool != nil {
			return true
		}
	}
	return false
}

// withStagedLists calls change with the lists among the values staged.
func (w *World) withStagedLists(values []Value, change func()) {
	if !w.hasList(values) {
		change()
		return
	}
	defer w.unstageLists(values)
	for _, v := range values {
		if pool := w.componentByKey(v.key).pool; pool != nil {
			pool.assign(&pool.staged, pointerTo[listHeader](v.data))
			pool.staging = true
		}
	}
	change()
}

// unstageLists leaves each spare block with its pool, for the next call.
func (w *World) unstageLists(values []Value) {
	for _, v := range values {
		pool := w.componentByKey(v.key).pool
		if pool == nil {
			continue
		}
		pool.staging = false
		if pool.elements.pointerWords != nil {
			pool.release(&pool.staged) // or else it would keep alive what the elements point to
		}
	}
}

// sourceOf returns where to read a value of c from: its staged copy if it has one, and otherwise the caller's memory.
// The caller's values cannot simply be replaced, since a new slice of them would make them all escape to the heap.
func (c *component) sourceOf(v Value) address {
	if c.pool != nil && c.pool.staging {
		return addressOf(&c.pool.staged)
	}
	return v.data
}
