package soa

// A spawnPlan caches where the values of a spawn go. A program spawns with the same few lists of components over and
// over, so most spawns look up no archetype and no column.
type spawnPlan struct {
	keys      []valueKey  // the components that it is for, in the order of the arguments
	table     *table      // their archetype; nil while the plan is unused
	copies    []spawnCopy // one for each column of each value that is not sparse
	hasSparse bool        // some value goes to a sparse set
}

// A spawnCopy takes one part of a value to its column.
type spawnCopy struct {
	column *column
	value  int     // an index into the spawn's values
	offset uintptr // of the part within that value
}

// Spawn makes an entity with the given components. Inside a serial query, it comes
// alive when the query ends.
func (w *World) Spawn(values ...Value) Entity {
	if w.locked() {
		// Allocating a slot moves no row, so the caller gets a real handle at once.
		deferred := w.deferredBuffer("Spawn")
		e := w.newEntity()
		deferred.record(command{op: opSpawn, entity: e}, nil, values)
		return e
	}
	plan := w.lastPlan
	if !plan.matches(values) {
		plan = w.planFor(values)
	}
	var e Entity
	if w.free() == 0 && w.issued < min(len(w.slots), MaxEntities) && !w.tracksSpawnOrder {
		// This is the common case of newEntity, without the call.
		e.index = uint32(w.issued)
		w.issued++
	} else {
		e = w.newEntity()
	}
	w.placeEntity(e, plan, values)
	return e
}

// placeEntity brings the allocated entity e to life, by giving it a row with the values.
func (w *World) placeEntity(e Entity, plan *spawnPlan, values []Value) {
	t := plan.table
	t.reserve(t.len() + 1)
	row := t.appendEntity(e)
	w.setSlot(e, t.id, row)
	for _, part := range plan.copies {
		c := part.column
		src := partOf(values[part.value].data, part.offset)
		if c.wordwise {
			c.copyWordwise(c.at(row), src)
		} else {
			c.storeValue(row, src)
		}
	}
	if t.watched {
		t.markChanged(row, row+1)
	}
	if t.observed {
		noteMove(e, w.tables[noTable], 0, t)
	}
	if plan.hasSparse {
		w.addSparse(values, e)
	}
}

// SpawnBatch makes n entities with the same components and values. The result is a
// view into the world: do not modify it, and copy it to keep it past the next
// structural change.
func (w *World) SpawnBatch(n int, values ...Value) []Entity {
	w.mustBeUnlocked("SpawnBatch")
	mustBeCount("SpawnBatch", n)
	plan := w.planFor(values)
	w.mustHaveRoom(n) // so that a full world panics before the table has grown
	t := plan.table
	lo, hi := t.len(), t.len()+n
	t.resize(hi)
	entities := t.entities[lo:hi:hi]
	w.newEntities(entities, t.id, lo)
	for _, part := range plan.copies {
		part.column.storeRows(lo, hi, partOf(values[part.value].data, part.offset))
	}
	t.markChanged(lo, hi)
	for i := 0; t.observed && i < n; i++ {
		noteMove(entities[i], w.tables[noTable], 0, t)
	}
	if plan.hasSparse {
		w.addSparse(values, entities...)
	}
	return entities
}

// addSparse gives the entities those of the values whose components are sparse.
func (w *World) addSparse(values []Value, entities ...Entity) {
	for _, v := range values {
		c := w.componentByKey(v.key)
		if c.sparse == nil {
			continue
		}
		for _, e := range entities {
			row := c.sparse.insert(e)
			c.writeRow(c.firstColumnOf(&c.sparse.rows), row, v.data)
		}
	}
}

// matches reports whether p was made for the components of these values, in this order.
func (p *spawnPlan) matches(values []Value) bool {
	if len(p.keys) != len(values) {
		return false
	}
	for i, key := range p.keys {
		if key != values[i].key {
			return false
		}
	}
	return p.table != nil
}

// planFor returns the plan for the values. If it is not in the cache, it replaces the plan with the same hash.
func (w *World) planFor(values []Value) *spawnPlan {
	var hash uint32
	for _, v := range values {
		hash = hash*7 + uint32(v.key) + 1
	}
	plan := &w.plans[hash%uint32(len(w.plans))]
	w.lastPlan = plan
	if !plan.matches(values) {
		w.makePlan(plan, values)
	}
	return plan
}

// makePlan overwrites a plan with the one for the values, reusing its memory.
func (w *World) makePlan(plan *spawnPlan, values []Value) {
	*plan = spawnPlan{keys: plan.keys[:0], copies: plan.copies[:0]}
	t := w.tableWith(new(mask), values)
	for i, v := range values {
		c := w.componentByKey(v.key)
		plan.keys = append(plan.keys, v.key)
		if c.sparse != nil {
			plan.hasSparse = true
			continue
		}
		columns := c.columns(c.firstColumnIn(t.id))
		for j := range columns {
			plan.copies = append(plan.copies, spawnCopy{column: &columns[j], value: i, offset: columns[j].offset})
		}
	}
	plan.table = t // last, so that a panic above leaves a plan that matches nothing
}
