package soa

// A snapshot file is little-endian throughout. A count is 4 bytes, and a name is a
// count followed by that many bytes.
//
//	header      magic, version (4 bytes), length of the body (8), its XXH3 (8)
//	components  a count; for each its name, class (1), watchers (1), and a count of
//	            saved fields, each with its path, kind (1) and size (1)
//	slots       a count of slots, each a generation (2); a count of free slots, each
//	            an index (4); a count of spawn numbers (8 each); entities spawned (8)
//	tables      a count; for each a count of components, each an index (4) into the
//	            list above, and then its rows
//	the rest    the rows of each sparse component and singleton, in the list's order
//
// Rows are a count, an entity index (4) for each, and then for each component every
// saved field in turn, for all the rows. In a table, a watched component ends with a
// word (8) of dirty bits for each 2,048 rows. A string is a length (8) and bytes,
// an entity an index (4) and a generation (4), and an asset its UUID.
//
// Everything is found by name, so components and fields can be added and reordered.

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/zeebo/xxh3"
)

const (
	snapshotMagic   = "SKEINSOA"
	snapshotVersion = 1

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
)

func (c *component) class() storageClass {
	switch {
	case c.sparse != nil:
		return classSparse
	case c.storage == InSingleton:
		return classSingleton
	}
	return classTable
}

// savedFields returns the scalars of c that a file holds, in their order there.
func (c *component) savedFields() (all []*field) {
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
	e := encoder{file: make([]byte, headerSize)}
	e.writeComponents(s)
	e.writeSlots(&s.slotMap)
	e.writeTables(s)
	e.writeNonTableRows(s)
	e.fillHeader()

	n, err := w.Write(e.file)
	if err != nil {
		err = fmt.Errorf("writing a snapshot: %w", err)
	}
	return int64(n), err
}

// An encoder builds a file in memory, since the header needs the checksum of all that follows it.
type encoder struct {
	file []byte // room for the header, and the body so far
}

func (e *encoder) writeUint32(n int) { e.file = binary.LittleEndian.AppendUint32(e.file, uint32(n)) }

func (e *encoder) writeName(s string) {
	e.writeUint32(len(s))
	e.file = append(e.file, s...)
}

func (e *encoder) fillHeader() {
	body := e.file[headerSize:]
	copy(e.file, snapshotMagic)
	binary.LittleEndian.PutUint32(e.file[versionOffset:], snapshotVersion)
	binary.LittleEndian.PutUint64(e.file[lengthOffset:], uint64(len(body)))
	binary.LittleEndian.PutUint64(e.file[checksumOffset:], xxh3.Hash(body))
}

func (e *encoder) writeComponents(s *Snapshot) {
	e.writeUint32(len(s.watcherCounts))
	for id, watchers := range s.watcherCounts {
		c := s.world.components[id]
		e.writeName(c.name)
		e.file = append(e.file, byte(c.class()), byte(watchers))
		fields := c.savedFields()
		e.writeUint32(len(fields))
		for _, f := range fields {
			e.writeName(f.path)
			e.file = append(e.file, kindLetters[f.kind], byte(f.portableSize()))
		}
	}
}

// writeSlots leaves out each slot's table and row, which a reader learns from the tables.
func (e *encoder) writeSlots(m *slotMap) {
	e.writeUint32(len(m.slots))
	for _, s := range m.slots {
		e.file = binary.LittleEndian.AppendUint16(e.file, s.generation)
	}
	e.writeUint32(len(m.freeList))
	e.file = append(e.file, bytesOf(m.freeList)...)
	e.writeUint32(len(m.spawnNumbers))
	e.file = append(e.file, bytesOf(m.spawnNumbers)...)
	e.file = binary.LittleEndian.AppendUint64(e.file, m.spawnCount)
}

// writeTables leaves out empty tables, so that a file does not depend on which archetypes a run has been through.
func (e *encoder) writeTables(s *Snapshot) {
	var occupied []*table
	for _, t := range s.world.sortedTables {
		if rowsAt(s.tables, int(t.id)).len() > 0 {
			occupied = append(occupied, t)
		}
	}
	e.writeUint32(len(occupied))
	for _, t := range occupied {
		e.writeUint32(len(t.components))
		for _, c := range t.components {
			e.writeUint32(c.id)
		}
		e.writeRows(&s.tables[t.id], s.watcherCounts, t.components...)
	}
}

func (e *encoder) writeNonTableRows(s *Snapshot) {
	for id := range s.nonTableRows {
		c := s.world.components[id]
		switch {
		case c.class() == classTable:
		case c.class() == classSingleton && c.presentation:
			e.writeUint32(0) // with no row, it is restored to its initial value
		default:
			e.writeRows(&s.nonTableRows[id], nil, c)
		}
	}
}

// writeRows writes rows that hold the given components. Only for a table are there watcherCounts, and dirty bits.
func (e *encoder) writeRows(r *rows, watcherCounts []int, components ...*component) {
	e.writeUint32(r.len())
	for _, entity := range r.entities {
		e.writeUint32(int(entity.index))
	}
	rest := r.columns
	for _, c := range components {
		columns := rest[:len(c.layouts)]
		rest = rest[len(columns):]
		for _, f := range c.savedFields() {
			for row := range r.len() {
				e.file = f.appendPortable(e.file, &columns[f.column], row)
			}
		}
		if watcherCounts != nil && watcherCounts[c.id] > 0 {
			e.file = append(e.file, bytesOf(columns[0].dirty[:chunksFor(r.len())])...)
		}
	}
}
