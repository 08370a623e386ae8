package soa

// A snapshot file is little-endian throughout. A count is 4 bytes, and a name is a
// count followed by that many bytes.
//
//	header      magic, version (4 bytes), length of the body (8), its XXH3 (8)
//	components  a count; for each its name, class (1), watchers (1), and a count of
//	            saved fields, each with its path, kind (1) and size (1)
//	handles     the lowest index never used (4); a count of free entities; a count of
//	            runs of free indices, each its first (4), count (4) and generation (4);
//	            whether spawns are numbered (1); how many there have been (8)
//	tables      a count; for each a count of components, each an index (4) into the
//	            list above, then its rows, and then any spawn numbers (8 each)
//	the rest    the rows of each sparse component and singleton, in the list's order
//
// Rows are a count, an entity for each, and then for each component every saved field
// in turn, for all the rows. In a table, a watched component ends with a word (8) of
// dirty bits for each 2,048 rows. A list instead has, for each row, a count of elements
// and then every saved field in turn, for all of those. Scalars are in their portable form (portable.go).
//
// Version 1 differs in its handles, which snapshotread1.go describes.
//
// Everything is found by name, so components and fields can be added and reordered.

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/zeebo/xxh3"
)

const (
	snapshotMagic   = "SKEINSOA"
	snapshotVersion = 2

	// These are offsets into the header.
	versionOffset  = len(snapshotMagic)
	lengthOffset   = versionOffset + 4
	checksumOffset = lengthOffset + 8
	headerSize     = checksumOffset + 8
)

// A storageClass is as much of a [Storage] as a file depends on. Files hold these numbers.
type storageClass uint8

const (
	classTable storageClass = iota // Split, Whole or Tag
	classSparse
	classSingleton
	classList
	classListSingleton
)

func (class storageClass) isList() bool { return class == classList || class == classListSingleton }

func (class storageClass) isSingleton() bool {
	return class == classSingleton || class == classListSingleton
}

func (class storageClass) inTables() bool { return class == classTable || class == classList }

func (c *component) class() storageClass {
	switch {
	case c.sparse != nil:
		return classSparse
	case c.storage == InSingleton && c.pool != nil:
		return classListSingleton
	case c.storage == InSingleton:
		return classSingleton
	case c.storage == InList:
		return classList
	}
	return classTable
}

// savedFields returns the scalars of c that a file holds, in their order there.
func (c *component) savedFields() (all []*field) {
	if c.pool != nil {
		return c.pool.elements.saved
	}
	for _, l := range c.layouts {
		all = append(all, l.saved...)
	}
	return all
}

// kindLetters stand for the kinds of scalar in a file.
var kindLetters = [...]byte{
	Bool:      'b',
	Int:       'i',
	Uint:      'u',
	Float:     'f',
	Enum:      'n',
	String:    's',
	EntityRef: 'e',
	AssetRef:  'a',
}

// WriteTo writes the snapshot as a versioned, checksummed file for
// [World.ReadSnapshot]. Unsaved fields and presentation values are left out.
func (s *Snapshot) WriteTo(w io.Writer) (int64, error) {
	if s.world == nil {
		return 0, errors.New("the snapshot is empty: nothing was saved into it")
	}
	// The header needs the checksum of the body. Encoding that twice saves holding it in memory.
	checksum := xxh3.New()
	length, _ := s.writeBody(checksum) // a hash takes any write

	header := binary.LittleEndian.AppendUint32([]byte(snapshotMagic), snapshotVersion)
	header = binary.LittleEndian.AppendUint64(header, uint64(length))
	header = binary.LittleEndian.AppendUint64(header, checksum.Sum64())
	n, err := w.Write(header)
	var written int64
	if err == nil {
		written, err = s.writeBody(w)
	}
	if err != nil {
		err = fmt.Errorf("writing a snapshot: %w", err)
	}
	return int64(n) + written, err
}

// WriteSnapshot writes the file that [World.Save] and [Snapshot.WriteTo] would, without copying the world.
// [World.ReadSnapshot] reads it. Call it while no query or system runs.
func (w *World) WriteSnapshot(to io.Writer) error {
	w.mustBeUnlocked("WriteSnapshot")
	_, err := w.view().WriteTo(to)
	return err
}

// view returns a snapshot that shares the world's memory, and is good only for writing at once.
// Its tables have no spawn numbers.
func (w *World) view() *Snapshot {
	s := &Snapshot{
		world:            w,
		allocator:        w.allocator,
		tracksSpawnOrder: w.tracksSpawnOrder,
		spawnCount:       w.spawnCount,
		nonTableRows:     make([]rows, len(w.components)),
		watcherCounts:    make([]int, len(w.components)),
	}
	for _, t := range w.sortedTables {
		if t.len() > 0 {
			s.tables = append(s.tables, &savedTable{rows: t.rows, mask: t.mask, components: t.components})
		}
	}
	for id, c := range w.components {
		s.watcherCounts[id] = len(c.watchers)
		if live := c.nonTableRows(); live != nil {
			s.nonTableRows[id] = *live
		}
	}
	return s
}

func (s *Snapshot) writeBody(w io.Writer) (int64, error) {
	e := encoder{snapshot: s, to: w}
	e.writeComponents()
	e.writeHandles()
	e.writeTables()
	e.writeNonTableRows()
	e.flush()
	return e.written, e.err
}

// An encoder writes the body of a file, in pieces. Its error is sticky.
type encoder struct {
	snapshot *Snapshot
	to       io.Writer
	piece    []byte // what has yet to be written
	written  int64
	err      error
	numbers  []int // by component id: its index in the file's list
}

// pieceSize is about how many bytes an encoder writes at once.
const pieceSize = 256 << 10

func (e *encoder) flush() {
	if e.err == nil {
		var n int
		n, e.err = e.to.Write(e.piece)
		e.written += int64(n)
	}
	e.piece = e.piece[:0]
}

func (e *encoder) flushIfFull() {
	if len(e.piece) >= pieceSize {
		e.flush()
	}
}

func (e *encoder) writeBytes(b ...byte) {
	for part := range slices.Chunk(b, pieceSize) {
		e.piece = append(e.piece, part...)
		e.flushIfFull()
	}
}

func (e *encoder) writeUint32(n int) {
	e.piece = binary.LittleEndian.AppendUint32(e.piece, uint32(n))
	e.flushIfFull()
}

func (e *encoder) writeName(s string) {
	e.writeUint32(len(s))
	e.piece = append(e.piece, s...)
}

// components returns those that the file lists.
func (e *encoder) components() []*component {
	s := e.snapshot
	known := slices.Clone(s.world.components[:len(s.watcherCounts)])
	return slices.DeleteFunc(known, func(c *component) bool { return c.storage == InResource })
}

func (e *encoder) writeComponents() {
	components := e.components()
	e.numbers = make([]int, len(e.snapshot.watcherCounts))
	e.writeUint32(len(components))
	for number, c := range components {
		e.numbers[c.id] = number
		e.writeName(c.name)
		e.writeBytes(byte(c.class()), byte(e.snapshot.watcherCounts[c.id]))
		fields := c.savedFields()
		e.writeUint32(len(fields))
		for _, f := range fields {
			e.writeName(f.path)
			e.writeBytes(kindLetters[f.kind], byte(f.portableSize()))
		}
	}
}

func (e *encoder) writeHandles() {
	s := e.snapshot
	e.writeUint32(s.issued)
	e.writeUint32(len(s.freeList))
	e.writeBytes(bytesOf(s.freeList)...)
	e.writeUint32(len(s.runs))
	e.writeBytes(bytesOf(s.runs)...)
	e.writeBytes(bytesOf([]bool{s.tracksSpawnOrder})...)
	e.piece = binary.LittleEndian.AppendUint64(e.piece, s.spawnCount)
}

func (e *encoder) writeTables() {
	s := e.snapshot
	e.writeUint32(len(s.tables))
	for _, t := range s.tables {
		e.writeUint32(len(t.components))
		for _, c := range t.components {
			e.writeUint32(e.numbers[c.id])
		}
		e.writeRows(&t.rows, t.components...)
		if s.tracksSpawnOrder {
			e.writeSpawnNumbers(t)
		}
	}
}

func (e *encoder) writeSpawnNumbers(t *savedTable) {
	if t.spawnNumbers != nil {
		e.writeBytes(bytesOf(t.spawnNumbers)...)
		return
	}
	for _, entity := range t.entities { // of a view
		e.piece = binary.LittleEndian.AppendUint64(e.piece, e.snapshot.world.spawnNumbers[entity.index])
		e.flushIfFull()
	}
}

func (e *encoder) writeNonTableRows() {
	for _, c := range e.components() {
		switch {
		case c.class().inTables():
		case c.class().isSingleton() && c.presentation:
			e.writeUint32(0) // with no row, it is restored to its initial value
		default:
			e.writeRows(e.snapshot.rowsOf(c), c)
		}
	}
}

// writeRows writes rows that hold the given components.
func (e *encoder) writeRows(r *rows, components ...*component) {
	e.writeUint32(r.len())
	e.writeBytes(bytesOf(r.entities)...)
	rest := r.columns
	for _, c := range components {
		columns := rest[:len(c.layouts)]
		rest = rest[len(columns):]
		if c.pool != nil {
			e.writeLists(&columns[0], r.len())
		} else {
			for _, f := range c.savedFields() {
				e.writeField(f, &columns[f.column], r.len())
			}
		}
		if e.snapshot.watcherCounts[c.id] > 0 {
			e.writeBytes(bytesOf(columns[0].dirty[:chunksFor(r.len())])...)
		}
	}
}

// writeLists writes a column's first n lists. Those for presentation are written as empty.
func (e *encoder) writeLists(c *column, n int) {
	for row := range n {
		elements, length := c.elementsOf(row)
		if c.owner.presentation {
			length = 0
		}
		e.writeUint32(length)
		for _, f := range elements.saved {
			e.writeField(f, &elements, length)
		}
	}
}

// writeField writes one scalar of a column's first n rows.
func (e *encoder) writeField(f *field, c *column, n int) {
	for lo := 0; lo < n; lo += chunkRows {
		hi := min(n, lo+chunkRows)
		if len(c.saved) == 1 && c.isPortable(lo, hi) {
			e.writeBytes(c.bytes(lo, hi)...)
			continue
		}
		for row := lo; row < hi; row++ {
			e.piece = f.appendPortable(e.piece, c, row)
			e.flushIfFull()
		}
	}
}
