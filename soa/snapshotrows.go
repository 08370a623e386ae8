package soa

import "slices"

// This file is the part of the decoder (snapshotread.go) that reads rows.

func (d *decoder) readTables() {
	s := d.snapshot
	seen := map[mask]bool{}
	for range d.readCount(minTableBytes) {
		t := d.readTable()
		if !d.require(!seen[t.mask] && len(seen) < maxArchetypes, "an archetype appears twice, or there are too many") {
			return
		}
		seen[t.mask] = true
		if t.len() > 0 {
			s.tables = append(s.tables, t)
		}
	}
}

func (d *decoder) readTable() *savedTable {
	t := new(savedTable)
	var members []*storedComponent // in the file's order, which need not be the world's
	for range d.readCount(indexBytes) {
		i := d.readUint(indexBytes)
		known := i < uint64(len(d.stored)) && d.stored[i].storedClass.inTables()
		if !d.require(known, "an archetype has an unknown component") {
			return t
		}
		stored := &d.stored[i]
		if stored.mismatch != nil {
			d.fail(stored.mismatch)
			return t
		}
		if !d.require(!t.mask.has(stored.id), "an archetype has a component twice") {
			return t
		}
		t.mask.add(stored.id)
		t.components = append(t.components, stored.component)
		members = append(members, stored)
	}
	slices.SortFunc(t.components, func(a, b *component) int { return a.id - b.id })

	n := d.readCount(minRowBytes(members...))
	t.rows = d.allocateRows(n, t.components...)
	for row := range t.entities {
		t.entities[row] = d.readEntity()
	}
	for _, stored := range members {
		d.readValues(&t.rows, stored)
	}
	switch {
	case !d.snapshot.tracksSpawnOrder:
	case d.version == 1:
		t.spawnNumbers = d.slots.spawnNumbersOf(t.entities)
	default:
		t.spawnNumbers = readArray[uint64](d, t.len())
	}
	return t
}

// readNonTableRows reads the rows of a sparse component or a singleton.
func (d *decoder) readNonTableRows(stored *storedComponent) {
	if stored.mismatch != nil {
		if n := d.readUint(4); n > 0 {
			d.fail(stored.mismatch)
		}
		return
	}
	n := d.readCount(minRowBytes(stored))
	r := d.allocateRows(n, stored.component)
	if stored.storedClass.isSingleton() && r.len() > 0 {
		d.readBytes(d.entitySize()) // its row has no entity
		if d.require(r.len() == 1, "a singleton does not have one value") {
			stored.writeInitial(&r) // for the fields that the file lacks
		}
	} else {
		seen := make(map[Entity]bool, r.len())
		for row := range r.entities {
			e := d.readEntity()
			d.require(d.isAlive(e) && !seen[e], "a sparse component is on a dead entity, or on one twice")
			seen[e] = true
			r.entities[row] = e
		}
	}
	d.readValues(&r, stored)
	d.snapshot.nonTableRows[stored.id] = r
}

// minRowBytes returns the fewest bytes that a row with these components takes in the file.
func minRowBytes(members ...*storedComponent) uint64 {
	size := uint64(indexBytes)
	for _, stored := range members {
		if stored.storedClass.isList() {
			size += 4 // its length
		} else {
			size += stored.valueBytes()
		}
	}
	return size
}

// valueBytes returns the fewest bytes that a value, or an element of a list, takes in the file.
func (stored *storedComponent) valueBytes() (size uint64) {
	for _, f := range stored.fields {
		size += uint64(f.portableSize())
	}
	return size
}

// allow reports whether that many more bytes may be allocated. A value may be far larger in memory than in the file,
// which has no unsaved fields, so the total has a limit of its own.
func (d *decoder) allow(bytes uint64) bool {
	d.allocated += bytes
	return d.require(d.allocated <= maxSnapshotSize, "it would take over 64 GiB of memory")
}

// allocateRows returns n zeroed rows, or none if decoding has failed.
func (d *decoder) allocateRows(n int, components ...*component) rows {
	var rowBytes uint64
	for _, c := range components {
		rowBytes += uint64(c.root.size)
	}
	r := d.snapshot.newRows(components...)
	if d.allow(uint64(n) * rowBytes) {
		r.resize(n)
	}
	return r
}

// readValues reads one component's fields for all of r's rows, and then its dirty bits if it has any.
func (d *decoder) readValues(r *rows, stored *storedComponent) {
	var columns []column // none for a tag
	if i := slices.IndexFunc(r.columns, func(c column) bool { return c.owner == stored.component }); i >= 0 {
		columns = r.columns[i:]
	}
	if stored.storedClass.isList() {
		for row := 0; row < r.len() && d.err == nil; row++ {
			d.readList(&columns[0], row, stored)
		}
	} else {
		d.readFields(stored.fields, columns, r.len())
	}
	if stored.watcherCount == 0 || !stored.storedClass.inTables() {
		return
	}
	dirty := readArray[uint64](d, chunksFor(r.len()))
	if len(stored.watchers) == stored.watcherCount {
		columns[0].dirty = dirty
	}
}

// readFields reads each field in turn, for the first n rows of its column.
func (d *decoder) readFields(fields []*field, columns []column, n int) {
	for _, f := range fields {
		for row := 0; row < n && d.err == nil; row++ {
			d.readPortable(f, &columns[f.column], row)
		}
	}
}

func (d *decoder) readList(c *column, row int, stored *storedComponent) {
	n := d.readCount(stored.valueBytes())
	if d.require(n <= maxListLength, "a list is too long") && d.allow(uint64(n)*uint64(c.elements.size)) {
		c.pool.resize(c.listAt(row), n)
		elements, _ := c.elementsOf(row)
		d.readFields(stored.fields, []column{elements}, n)
	}
}
