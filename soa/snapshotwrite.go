package soa

// A snapshot file is little-endian throughout. A count is 4 bytes, and a name is a
// count followed by that many bytes.
//
//	header      magic, version (4 bytes), length of the body (8), its XXH3 (8)
//	components  a count; for each its name, class (1), watchers (1), and a count of
//	            saved fields, each with its path, kind (1) and size (1)
//	registry    a count of slots, each a generation (2); a count of free slots, each
//	            an index (4); a count of spawn numbers (8 each); entities spawned (8)
//	tables      a count; for each a count of components, each an index (4) into the
//	            list above, and then its rows
//	the rest    the rows of each sparse component and singleton, in the list's order
//
// Rows are a count, an entity index (4) for each, and then for each component every
// saved field in turn, for all the rows. In a table, a watched component ends with a
// word (8) of unseen changes for each 2,048 rows. A string is a length (8) and bytes,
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
	headerSize      = len(snapshotMagic) + 4 + 8 + 8
	maxNameSize     = 1024
)

// class is as much of a Storage as a file depends on.
type class uint8

const (
	classTable class = iota
	classSparse
	classSingleton
)

func (c *component) class() class {
	switch {
	case c.set != nil:
		return classSparse
	case c.storage == InSingleton:
		return classSingleton
	}
	return classTable
}

// fileKinds are the letters that stand for the kinds of scalar in a file.
var fileKinds = [...]byte{Bool: 'b', Int: 'i', Uint: 'u', Float: 'f', Enum: 'n', String: 's', EntityRef: 'e', AssetRef: 'a'}

// fileSize returns the bytes that f takes in a file, or for a string the least.
func (f *field) fileSize() int {
	switch f.kind {
	case String:
		return 8
	case AssetRef:
		return 16
	default:
		return int(f.size)
	}
}

// WriteTo writes the snapshot as a versioned, checksummed file for
// [World.ReadSnapshot]. Unsaved fields and presentation values are left out.
func (s *Snapshot) WriteTo(w io.Writer) (int64, error) {
	if s.world == nil {
		return 0, errors.New("the snapshot is empty: nothing was saved into it")
	}
	e := encoder{make([]byte, headerSize)}
	e.components(s)
	e.registry(&s.registry)
	e.tables(s)
	for id := range s.watchers {
		if c := s.world.components[id]; c.class() == classSingleton && c.presentation {
			e.count(0)
		} else if c.class() != classTable {
			e.rows(&s.apart[id], nil, c)
		}
	}
	body := e.b[headerSize:]
	header := binary.LittleEndian.AppendUint32(append(e.b[:0], snapshotMagic...), snapshotVersion)
	binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(header, uint64(len(body))), xxh3.Hash(body))

	n, err := w.Write(e.b)
	if err != nil {
		err = fmt.Errorf("writing a snapshot: %w", err)
	}
	return int64(n), err
}

type encoder struct{ b []byte }

func (e *encoder) count(n int) { e.b = binary.LittleEndian.AppendUint32(e.b, uint32(n)) }

func (e *encoder) name(s string) {
	e.count(len(s))
	e.b = append(e.b, s...)
}

func (e *encoder) components(s *Snapshot) {
	e.count(len(s.watchers))
	for id, watchers := range s.watchers {
		c := s.world.components[id]
		e.name(c.name)
		e.b = append(e.b, byte(c.class()), byte(watchers))
		leaves := c.leaves()
		e.count(len(leaves))
		for _, f := range leaves {
			e.name(f.path)
			e.b = append(e.b, fileKinds[f.kind], byte(f.fileSize()))
		}
	}
}

func (c *component) leaves() (all []*field) {
	for _, l := range c.layouts {
		all = append(all, l.leaves...)
	}
	return all
}

func (e *encoder) registry(r *registry) {
	e.count(len(r.slots))
	for _, s := range r.slots {
		e.b = binary.LittleEndian.AppendUint16(e.b, s.generation)
	}
	e.count(len(r.free))
	e.b = append(e.b, bytesOf(r.free)...)
	e.count(len(r.numbers))
	e.b = append(e.b, bytesOf(r.numbers)...)
	e.b = binary.LittleEndian.AppendUint64(e.b, r.spawned)
}

func (e *encoder) tables(s *Snapshot) {
	var used []*table
	for _, t := range s.world.ordered {
		if rowsAt(s.tables, int(t.id)).len() > 0 {
			used = append(used, t)
		}
	}
	e.count(len(used))
	for _, t := range used {
		e.count(len(t.components))
		for _, c := range t.components {
			e.count(c.id)
		}
		e.rows(&s.tables[t.id], s.watchers, t.components...)
	}
}

func (e *encoder) rows(r *rows, watchers []int, components ...*component) {
	e.count(r.len())
	for _, entity := range r.entities {
		e.count(int(entity.index))
	}
	rest := r.columns
	for _, c := range components {
		own := rest[:len(c.layouts)]
		rest = rest[len(own):]
		for _, f := range c.leaves() {
			for row := range r.len() {
				e.b = f.appendTo(e.b, &own[f.part], row)
			}
		}
		if watchers != nil && watchers[c.id] > 0 {
			e.b = append(e.b, bytesOf(own[0].unseen[:chunksFor(r.len())])...)
		}
	}
}
