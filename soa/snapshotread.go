package soa

// The format is described in snapshotwrite.go. A checksum guards against accidents only, so the decoder trusts
// nothing: it checks each count against the bytes that remain before it allocates, and each index before it uses it.

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// maxSnapshotSize bounds both a file's body and the memory that its rows may take.
const maxSnapshotSize = 64 << 30

// These are the fewest bytes that an item of each list in a file can take.
const (
	minComponentBytes = 4 + 1 + 1 + 4 // a name, a class, watchers and a count of fields
	minFieldBytes     = 4 + 1 + 1     // a path, a kind and a size
	minTableBytes     = 4 + 4         // a count of components and one of rows
	indexBytes        = 4             // of a component, or in version 1 of an entity
	entityBytes       = 8
	runBytes          = 12
)

// ReadSnapshot reads one snapshot that [Snapshot.WriteTo] wrote, in this program or
// another, ready for [World.Restore]. It leaves the world as it is.
//
// Components and fields are matched by name. Those that the file lacks start at zero,
// or in a singleton at their initial values. Data that the world has no place for is
// an error, and so is a file that is foreign, cut short, damaged or over 64 GiB.
func (w *World) ReadSnapshot(r io.Reader) (*Snapshot, error) {
	w.mustBeUnlocked("ReadSnapshot")
	body, version, err := readBody(r)
	if err != nil {
		return nil, err
	}
	d := decoder{body: body, version: version, snapshot: &Snapshot{world: w}}
	d.readSnapshot()
	if d.err != nil {
		return nil, d.err
	}
	return d.snapshot, nil
}

// readBody reads a file's header, and returns the body if it matches that.
func readBody(r io.Reader) (body *blocks, version uint32, err error) {
	var header [headerSize]byte
	n, err := io.ReadFull(r, header[:])
	magic := header[:min(n, len(snapshotMagic))]
	switch {
	case err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
		return nil, 0, fmt.Errorf("reading a snapshot: %w", err)
	case n == 0:
		return nil, 0, errors.New("not a snapshot: the file is empty")
	case !bytes.HasPrefix([]byte(snapshotMagic), magic):
		return nil, 0, fmt.Errorf("not a snapshot: the file begins with %q", magic)
	case n < headerSize:
		return nil, 0, fmt.Errorf("the snapshot is cut short: it ends at byte %d, inside its header", n)
	}

	version = binary.LittleEndian.Uint32(header[versionOffset:])
	length := binary.LittleEndian.Uint64(header[lengthOffset:])
	checksum := binary.LittleEndian.Uint64(header[checksumOffset:])
	if version < 1 || version > snapshotVersion {
		return nil, 0, fmt.Errorf("the snapshot has format version %d, and this program reads up to %d; "+
			"use a newer build", version, snapshotVersion)
	}
	if length > maxSnapshotSize {
		return nil, 0, fmt.Errorf("the snapshot is damaged: it claims %d bytes, over the limit of 64 GiB", length)
	}

	// Memory grows with what is really there, and not with what the header claims.
	body, err = readBlocks(io.LimitReader(r, int64(length)))
	switch {
	case err != nil:
		return nil, 0, fmt.Errorf("reading a snapshot: %w", err)
	case uint64(body.size) < length:
		return nil, 0, fmt.Errorf("the snapshot is cut short: it has %d of %d bytes",
			headerSize+body.size, uint64(headerSize)+length)
	case body.sum != checksum:
		return nil, 0, errors.New("the snapshot is damaged: its checksum does not match")
	}
	return body, version, nil
}

// A decoder turns a file's body into a Snapshot. Its error is sticky: it keeps the first, after which every read gives
// zero or nothing.
type decoder struct {
	body      *blocks // the file without its header
	version   uint32  // of the format
	at        int     // how much of the body has been read
	err       error   // the first
	allocated uint64  // the bytes of the rows made so far

	snapshot *Snapshot         // the result
	stored   []storedComponent // the file's list of components
	living   []Entity          // those of all tables, by index once these have been read
	slots    version1Slots     // only in that version
}

// A storedComponent is a component as the file describes it.
type storedComponent struct {
	*component                // the world's of that name, or nil
	watcherCount int          // how many queries watched it
	fields       []*field     // the world's field for each of the file's, in the file's order
	mismatch     error        // why the world cannot take its data, which matters only if there is any
	storedClass  storageClass // where the file has its values
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

// require fails with the given reason unless ok holds. It reports whether nothing has failed so far.
func (d *decoder) require(ok bool, reason string) bool {
	if !ok && d.err == nil {
		d.err = fmt.Errorf("the snapshot is damaged at byte %d: %s", headerSize+d.at, reason)
	}
	return d.err == nil
}

// readBytes returns memory that is valid until the next read.
func (d *decoder) readBytes(n uint64) []byte {
	if !d.require(n <= uint64(d.body.size-d.at), "its data ends too soon") {
		return nil
	}
	d.at += int(n)
	return d.body.take(int(n))
}

// readUint reads a number of up to 8 bytes.
func (d *decoder) readUint(size uint64) uint64 {
	var word [8]byte
	copy(word[:], d.readBytes(size))
	return binary.LittleEndian.Uint64(word[:])
}

// readArray reads n values that a file holds as they lie in memory.
func readArray[T uint16 | uint64 | indexRun](d *decoder, n int) []T {
	values := make([]T, n)
	for part := range slices.Chunk(bytesOf(values), blockSize) {
		copy(part, d.readBytes(uint64(len(part))))
	}
	return values
}

// readCount reads the length of a list whose items take at least itemSize bytes each.
func (d *decoder) readCount(itemSize uint64) int {
	n := d.readUint(4)
	if !d.require(n <= MaxEntities+1 && n*itemSize <= uint64(d.body.size-d.at), "a list is longer than the file") {
		return 0
	}
	return int(n)
}

func (d *decoder) readName() string {
	length := d.readUint(4)
	return string(d.readBytes(length))
}

func (d *decoder) readSnapshot() {
	s := d.snapshot
	w := s.world
	s.nonTableRows = make([]rows, len(w.components))
	s.watcherCounts = make([]int, len(w.components))
	d.readComponents()
	if d.version == 1 {
		d.readVersion1Handles()
	} else {
		d.readHandles()
	}
	d.readTables()
	d.checkHandles()
	for i := range d.stored {
		if stored := &d.stored[i]; !stored.storedClass.inTables() {
			d.readNonTableRows(stored)
		}
	}
	d.require(d.at == d.body.size, "there is data after the end")
}

func (d *decoder) readComponents() {
	n := d.readCount(minComponentBytes)
	for range n {
		if !d.require(n <= maxComponents, "it has too many components") {
			return
		}
		d.stored = append(d.stored, d.readComponent())
	}
}

// readComponent reads the description of one component, and matches it with the world's.
func (d *decoder) readComponent() storedComponent {
	name := d.readName()
	c := d.snapshot.world.byName[name]
	stored := storedComponent{component: c}
	stored.storedClass = storageClass(d.readUint(1))
	stored.watcherCount = int(d.readUint(1))

	byPath := map[string]*field{}
	switch {
	case c == nil:
		stored.mismatch = fmt.Errorf("the snapshot has the component %q, which this world lacks; "+
			"register it before reading", name)
	case c.class() != stored.storedClass:
		stored.mismatch = fmt.Errorf("the snapshot stores the component %q in another way; "+
			"only Split and Whole can be exchanged", name)
	default:
		listed := slices.ContainsFunc(d.stored, func(s storedComponent) bool { return s.component == c })
		d.require(!listed, "a component is listed twice")
		if stored.watcherCount == len(c.watchers) { // otherwise its dirty bits are those of other queries
			d.snapshot.watcherCounts[c.id] = stored.watcherCount
		}
		for _, f := range c.savedFields() {
			byPath[f.path] = f
		}
	}

	for range d.readCount(minFieldBytes) {
		path := d.readName()
		letter := byte(d.readUint(1))
		size := int(d.readUint(1))
		f := byPath[path]
		matches := f != nil && kindLetters[f.kind] == letter && f.portableSize() == size
		if !matches && stored.mismatch == nil {
			stored.mismatch = fmt.Errorf("the snapshot has a field %q in the component %q, "+
				"which this world lacks or gives another type; put it back to load the file", path, name)
		}
		stored.fields = append(stored.fields, f)
	}
	return stored
}

func (d *decoder) readHandles() {
	s := d.snapshot
	s.issued = int(d.readUint(4))
	d.require(s.issued > 0 && s.issued <= MaxEntities+1, "its number of entities is out of range")
	for range d.readCount(entityBytes) {
		s.freeList = append(s.freeList, d.readEntity())
	}
	s.runs = readArray[indexRun](d, d.readCount(runBytes))
	limit := uint64(s.issued)
	for _, run := range s.runs {
		ok := run.first > 0 && run.count > 0 && uint64(run.first)+uint64(run.count) <= limit
		d.require(ok && run.generation < retiredGeneration, "a run of free entities is out of range")
		limit = uint64(run.first)
		s.inRuns += int(run.count)
	}
	s.tracksSpawnOrder = d.readUint(1) != 0
	s.spawnCount = d.readUint(8)
}

// readEntity reads an entity that is alive or next to be given out.
func (d *decoder) readEntity() (e Entity) {
	if d.version == 1 {
		e = d.slots.entityAt(d.readUint(indexBytes))
	} else {
		e = entityFromID(d.readUint(entityBytes))
	}
	ok := e.index > 0 && int(e.index) < d.snapshot.issued && e.generation < retiredGeneration
	if !d.require(ok, "an entity is out of range") {
		return Entity{}
	}
	return e
}

// checkHandles fails if the tables, the free list and the runs between them have an index twice.
func (d *decoder) checkHandles() {
	s := d.snapshot
	for _, t := range s.tables {
		d.living = append(d.living, t.entities...)
	}
	slices.SortFunc(d.living, compareIndices)
	all := slices.Concat(d.living, s.freeList)
	slices.SortFunc(all, compareIndices)

	runs := s.runs
	for i, e := range slices.Backward(all) {
		for len(runs) > 0 && runs[0].first > e.index {
			runs = runs[1:]
		}
		inRun := len(runs) > 0 && e.index < runs[0].first+runs[0].count
		repeated := i > 0 && all[i-1].index == e.index
		d.require(!inRun && !repeated, "an entity appears twice")
	}
}

func (d *decoder) isAlive(e Entity) bool {
	i, found := slices.BinarySearchFunc(d.living, e, compareIndices)
	return found && d.living[i] == e
}
