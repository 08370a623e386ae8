package soa

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/skein/skein/internal/grow"
)

// maxSnapshotSize bounds both a file's body and the memory that it may unfold to.
const maxSnapshotSize = 64 << 30

// ReadSnapshot reads one snapshot that [Snapshot.WriteTo] wrote, in this program or
// another, ready for [World.Restore]. It leaves the world as it is.
//
// Components and fields are matched by name. Those that the file lacks start at zero,
// or in a singleton at their initial values. Data that the world has no place for is
// an error, and so is a file that is foreign, cut short, damaged or over 64 GiB.
func (w *World) ReadSnapshot(r io.Reader) (*Snapshot, error) {
	w.mustBeStill("ReadSnapshot")
	body, err := readBody(r)
	if err != nil {
		return nil, err
	}
	d := decoder{body: body, snapshot: &Snapshot{world: w}}
	if d.decode(); d.err != nil {
		return nil, d.err
	}
	return d.snapshot, nil
}

func readBody(r io.Reader) ([]byte, error) {
	var header [headerSize]byte
	n, err := io.ReadFull(r, header[:])
	switch {
	case err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
		return nil, fmt.Errorf("reading a snapshot: %w", err)
	case n == 0:
		return nil, errors.New("not a snapshot: the file is empty")
	case !bytes.HasPrefix([]byte(snapshotMagic), header[:min(n, len(snapshotMagic))]):
		return nil, fmt.Errorf("not a snapshot: the file begins with %q", header[:min(n, len(snapshotMagic))])
	case n < headerSize:
		return nil, fmt.Errorf("the snapshot is cut short: it ends at byte %d, inside its header", n)
	}
	fields := header[len(snapshotMagic):]
	version, size, sum := binary.LittleEndian.Uint32(fields), binary.LittleEndian.Uint64(fields[4:]), binary.LittleEndian.Uint64(fields[12:])
	if version != snapshotVersion {
		return nil, fmt.Errorf("the snapshot has format version %d, and this program reads version %d; use a newer build", version, snapshotVersion)
	}
	if size > maxSnapshotSize {
		return nil, fmt.Errorf("the snapshot is damaged: it claims %d bytes, over the limit of 64 GiB", size)
	}
	body, err := io.ReadAll(io.LimitReader(r, int64(size))) // grows with what is really there
	switch {
	case err != nil:
		return nil, fmt.Errorf("reading a snapshot: %w", err)
	case uint64(len(body)) < size:
		return nil, fmt.Errorf("the snapshot is cut short: it has %d of %d bytes", headerSize+len(body), uint64(headerSize)+size)
	case xxh3.Hash(body) != sum:
		return nil, errors.New("the snapshot is damaged: its checksum does not match")
	}
	return body, nil
}

// A decoder keeps its first error, after which every read gives nothing.
type decoder struct {
	body     []byte
	at       int
	err      error
	unfolded uint64 // bytes of rows allocated

	snapshot *Snapshot
	stored   []storedComponent
	claimed  []bool // by slot: it is free or has a row
}

// storedComponent is a component as the file describes it.
type storedComponent struct {
	*component
	watchers int
	fields   []*field
	misfit   error // why the world cannot take its data, which matters only if there is any
	class    class
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

// require reports whether ok holds and nothing has failed so far.
func (d *decoder) require(ok bool, what string) bool {
	if !ok && d.err == nil {
		d.err = fmt.Errorf("the snapshot is damaged at byte %d: %s", headerSize+d.at, what)
	}
	return d.err == nil
}

func (d *decoder) take(n uint64) []byte {
	if !d.require(n <= uint64(len(d.body)-d.at), "its data ends too soon") {
		return nil
	}
	d.at += int(n)
	return d.body[d.at-int(n) : d.at]
}

func (d *decoder) number(size uint64) uint64 {
	var word [8]byte
	copy(word[:], d.take(size))
	return binary.LittleEndian.Uint64(word[:])
}

// count reads the length of a list whose items take at least itemSize bytes each.
func (d *decoder) count(itemSize uint64) int {
	n := d.number(4)
	if !d.require(n <= MaxEntities+1 && n*itemSize <= uint64(len(d.body)-d.at), "a list is longer than the file") {
		return 0
	}
	return int(n)
}

func (d *decoder) name() string { return string(d.take(d.number(4))) }

func (d *decoder) decode() {
	s := d.snapshot
	w := s.world
	s.apart, s.watchers = make([]rows, len(w.components)), make([]int, len(w.components))
	d.components()
	d.registry()
	tables := d.tables()
	for i := range d.stored {
		if stored := &d.stored[i]; stored.class != classTable {
			d.rowsApart(stored)
		}
	}
	if !d.require(d.at == len(d.body), "there is data after the end") {
		return
	}
	// Only now that the whole file is known to be good does the world gain archetypes.
	for _, stored := range tables {
		t := w.tableFor(&stored.mask)
		s.tables = grow.Resize(s.tables, len(w.tables))
		s.tables[t.id] = stored.rows
		for _, e := range stored.entities {
			s.slots[e.index].table = t.id
		}
	}
}

func (d *decoder) components() {
	n := d.count(10)
	for i := 0; i < n && d.require(n <= maxComponents, "it has too many components"); i++ {
		name := d.name()
		stored := storedComponent{component: d.snapshot.world.byName[name], class: class(d.number(1)), watchers: int(d.number(1))}
		byPath := map[string]*field{}
		switch c := stored.component; {
		case c == nil:
			stored.misfit = fmt.Errorf("the snapshot has the component %q, which this world lacks; register it before reading", name)
		case c.class() != stored.class:
			stored.misfit = fmt.Errorf("the snapshot stores the component %q in another way; only Split and Whole can be exchanged", name)
		default:
			d.require(!slices.ContainsFunc(d.stored, func(s storedComponent) bool { return s.component == c }), "a component is listed twice")
			d.snapshot.watchers[c.id] = stored.watchers
			for _, f := range c.leaves() {
				byPath[f.path] = f
			}
		}
		for range d.count(6) {
			path, kind, size := d.name(), byte(d.number(1)), int(d.number(1))
			f := byPath[path]
			if stored.misfit == nil && (f == nil || fileKinds[f.kind] != kind || f.fileSize() != size) {
				stored.misfit = fmt.Errorf("the snapshot has a field %q in the component %q, which this world lacks or gives another type; put it back to load the file", path, name)
			}
			stored.fields = append(stored.fields, f)
		}
		d.stored = append(d.stored, stored)
	}
}

func (d *decoder) registry() {
	r := &d.snapshot.registry
	r.slots = make([]slot, d.count(2))
	for i := range r.slots {
		r.slots[i].generation = uint16(d.number(2))
	}
	d.claimed = make([]bool, len(r.slots))
	d.require(len(r.slots) > 0, "it has no slots")
	for range d.count(4) {
		r.free = append(r.free, d.claim().index)
	}
	r.numbers = make([]uint64, d.count(8))
	copy(bytesOf(r.numbers), d.take(8*uint64(len(r.numbers))))
	r.spawned, r.numbered = d.number(8), len(r.numbers) > 0
	if r.numbered {
		r.numbers = grow.Resize(r.numbers, len(r.slots))
	}
}

func (d *decoder) entity() Entity {
	index, slots := d.number(4), d.snapshot.slots
	if !d.require(index > 0 && index < uint64(len(slots)) && slots[index].generation != retired, "an entity is out of range") {
		return Entity{}
	}
	return Entity{uint32(index), uint32(slots[index].generation)}
}

func (d *decoder) claim() Entity {
	e := d.entity()
	if d.err == nil && d.require(!d.claimed[e.index], "an entity appears twice") {
		d.claimed[e.index] = true
	}
	return e
}

func (d *decoder) tables() (tables []*table) {
	w := d.snapshot.world
	seen, added := map[mask]bool{}, 0
	for range d.count(8) {
		t := d.table()
		if _, ok := w.byMask[t.mask]; !ok {
			added++
		}
		if !d.require(!seen[t.mask] && len(w.byMask)+added <= maxArchetypes, "an archetype appears twice, or there are too many") {
			break
		}
		tables, seen[t.mask] = append(tables, t), true
	}
	return tables
}

func (d *decoder) table() *table {
	t := new(table)
	var members []*storedComponent
	for range d.count(4) {
		i := d.number(4)
		if !d.require(i < uint64(len(d.stored)) && d.stored[i].class == classTable, "an archetype has an unknown component") {
			return t
		}
		stored := &d.stored[i]
		if d.fail(stored.misfit); d.err != nil || !d.require(!t.mask.has(stored.id), "an archetype has a component twice") {
			return t
		}
		t.mask.add(stored.id)
		members, t.components = append(members, stored), append(t.components, stored.component)
	}
	slices.SortFunc(t.components, func(a, b *component) int { return a.id - b.id })
	t.rows = d.allocate(d.count(4+fileSize(members...)), t.components...)
	for row := range t.entities {
		if t.entities[row] = d.claim(); d.err == nil {
			// Any table but nowhere will do until the real ones are known.
			d.snapshot.slots[t.entities[row].index] = slot{uint32(row), 1, uint16(t.entities[row].generation)}
		}
	}
	for _, stored := range members {
		d.values(&t.rows, stored)
	}
	return t
}

func (d *decoder) rowsApart(stored *storedComponent) {
	if stored.misfit != nil {
		if d.number(4) > 0 {
			d.fail(stored.misfit)
		}
		return
	}
	r := d.allocate(d.count(4+fileSize(stored)), stored.component)
	if stored.class == classSingleton && r.len() > 0 {
		if d.take(4); d.require(r.len() == 1, "a singleton does not have one value") {
			stored.spread(stored.first(&r), 0, stored.initial)
		}
	} else {
		seen := make(map[Entity]bool, r.len())
		for row := range r.entities {
			e := d.entity()
			d.require(d.snapshot.find(e).table != nowhere && !seen[e], "a sparse component is on a dead entity, or on one twice")
			r.entities[row], seen[e] = e, true
		}
	}
	d.values(&r, stored)
	d.snapshot.apart[stored.id] = r
}

func fileSize(members ...*storedComponent) (size uint64) {
	for _, stored := range members {
		for _, f := range stored.fields {
			size += uint64(f.fileSize())
		}
	}
	return size
}

func (d *decoder) allocate(n int, components ...*component) rows {
	for _, c := range components {
		d.unfolded += uint64(n) * uint64(c.root.size)
	}
	r := newRows(components...)
	if d.require(d.unfolded <= maxSnapshotSize, "it would take over 64 GiB of memory") {
		r.resize(n)
	}
	return r
}

// values reads one component's fields for all of r's rows.
func (d *decoder) values(r *rows, stored *storedComponent) {
	own := r.columns[max(0, slices.IndexFunc(r.columns, func(c column) bool { return c.owner == stored.component })):]
	for _, f := range stored.fields {
		for row := 0; row < r.len() && d.err == nil; row++ {
			d.scalar(f, &own[f.part], row)
		}
	}
	if stored.watchers == 0 || stored.class != classTable {
		return
	}
	unseen := make([]uint64, chunksFor(r.len()))
	copy(bytesOf(unseen), d.take(8*uint64(len(unseen))))
	if len(stored.component.watchers) > 0 {
		own[0].unseen = unseen
	}
}

func (d *decoder) scalar(f *field, c *column, row int) {
	switch f.kind {
	case String:
		*(*string)(f.in(c, row)) = string(d.take(d.number(8)))
	case AssetRef:
		var id [16]byte
		copy(id[:], d.take(16))
		asAsset(f.value(c, row)).SetUUID(id)
	case Bool:
		*(*bool)(f.in(c, row)) = d.number(1) != 0
	default:
		copy(bytesAt(f.in(c, row), f.size), d.take(uint64(f.size)))
	}
}
