package soa

// A DeferredSorter does a selection sort, one window of whole chunks in each turn, from a table's first row to its
// last. The window receives those of the rows from its start on that come first in the order. The rows that it
// displaces go, in the order, to the ones that were vacated:
//
//	           swept        window       not yet swept
//	before    a  b  c  │  e  h  d  │  g  f  i  j       the order is that of the alphabet
//	after     a  b  c  │  d  e  f  │  g  h  i  j       f came in, and h took its row
//
// So a displaced row lands in the next window or so, which the next turn sorts. No row is ever taken from the swept
// part, since that would leave strangers there for a whole sweep. For the same reason the selection starts only one
// window's length before the window's own place in the order, and wraps around: a row that belongs far back, such as a
// new one or one that has crossed the seam of a periodic world, stays at the end until the next sweep begins.
//
// A plan takes four parallel passes, with a prefix sum after the first and the third:
//
//	count    by block of the order    the entries of each table, by where their rows lie
//	select   by block of the order    list and mark the rows that are selected, and those displaced
//	tally    by chunk                 count the marks
//	list     by chunk                 list the moves, and clear the marks
//
// sortwindow.go chooses the window, sortselect.go has the first two passes, and sortmoves.go the others.
// All their sizes, and those here, decide the order of rows, so changing one changes results.

import (
	"fmt"
	"slices"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/jobs"
)

// planBlock is how many entries of the order one job counts or selects from.
const planBlock = 1 << 12

// A zone says where a chunk lies in the sweep of its table. All are swept if the table has no window in this turn.
type zone uint8

const (
	swept zone = iota
	inWindow
	ahead
	zoneCount
)

// These are the marks in sortPlan.marks. Other rows have 0.
const (
	selectedMark  = 1 // the row goes into the window, or stays there
	displacedMark = 2 // the row leaves the window
)

// A sortPlan is the moves of one turn, for all tables of a query.
type sortPlan struct {
	pending bool         // it is complete, and has not been carried out or discarded
	windows []sortWindow // one for each table that has rows
	chunks  []sortChunk  // by Chunk.Index
	to      []uint32     // the memory of every sortWindow.to
	from    []uint32     // the memory of every sortWindow.from

	// These are used while it is made.
	order   []Place      // the caller's
	counts  []blockCount // for each block and window
	needed  []bool       // by block: it has a row that is selected or displaced
	marks   []byte       // by place
	tainted bool         // the last plan was not finished, so its marks may remain

	// The bodies of the parallel loops are bound once, so that planning allocates nothing.
	count, selectRows, tally, list func(w *jobs.Worker, lo, hi int)
}

// A sortWindow is the part of a plan for one table.
type sortWindow struct {
	table    *table
	rows     int         // how many the table had when the plan was made
	owned    bool        // the sorter may move them
	lo, hi   int         // the rows to sort; none if they are equal
	chunks   []sortChunk // those of the table
	to, from []uint32    // move i takes the row from[i] to the row to[i]; see sortChunk for which i are in use
}

// A sortChunk is the part of a plan for one chunk.
type sortChunk struct {
	window   uint32 // its table's index in sortPlan.windows
	lo, rows uint32 // its first row in the table, and how many it has
	zone     zone

	selected, displaced int // how many of its rows have each mark

	// The moves to its rows are consecutive, and ascend by those rows.
	firstMove, moves int
}

// A blockCount describes one table's entries in one block of the order.
type blockCount struct {
	byZone [zoneCount]uint32

	// The selection goes through the blocks in a circle. These are how many entries come before the block's next.
	unsweptBefore, inWindowBefore uint32
}

func (w *sortWindow) len() int { return w.hi - w.lo }

func (c *sortChunk) endMove() int { return c.firstMove + c.moves }

// sourceOf returns the row that moves to a row, which must be one that receives another.
func (w *sortWindow) sourceOf(row uint32) uint32 {
	c := &w.chunks[row/chunkRows]
	i, _ := slices.BinarySearch(w.to[c.firstMove:c.endMove()], row)
	return w.from[c.firstMove+i]
}

func (p *sortPlan) init() {
	p.count = p.countBlocks
	p.selectRows = p.selectFromBlocks
	p.tally = p.tallyChunks
	p.list = p.listChunks
}

// make plans a turn for the tables of a sorter.
func (p *sortPlan) make(w *jobs.Worker, s *Sorter, order []Place, turn uint64) {
	p.pending = false
	if rows := s.query.tableRows(); len(order) != rows {
		panic(fmt.Sprintf("soa: DeferredSorter.Request got an order of %d rows for a query of %d; "+
			"list each row once", len(order), rows))
	}
	p.order = order
	defer func() { p.order = nil }()
	p.listTables(s)
	p.reserve()
	if !p.chooseWindows(turn) {
		return
	}
	p.tainted = true
	w.For(len(p.needed), p.count)
	clear(p.needed)
	for i := range p.windows {
		p.startSelection(i)
	}
	w.For(len(p.needed), p.selectRows)
	w.For(len(p.chunks), p.tally)
	for i := range p.windows {
		p.windows[i].numberMoves()
	}
	w.For(len(p.chunks), p.list)
	p.tainted = false
	p.pending = true
}

// listTables starts the plan with an empty window for each table that has rows.
func (p *sortPlan) listTables(s *Sorter) {
	p.chunks = grow.Scratch(p.chunks, s.query.ChunkCount())
	p.to = grow.Scratch(p.to, len(p.order))
	p.from = grow.Scratch(p.from, len(p.order))
	p.windows = slices.Grow(p.windows[:0], len(s.query.tables))
	chunk, offset := 0, 0
	for _, t := range s.query.tables {
		rows := t.len()
		if rows == 0 {
			continue
		}
		window := sortWindow{
			table:  t,
			rows:   rows,
			owned:  s.owns(t),
			chunks: p.chunks[chunk:][:chunksFor(rows)],
			to:     p.to[offset:][:rows],
			from:   p.from[offset:][:rows],
		}
		for i := range window.chunks {
			lo := i * chunkRows
			window.chunks[i] = sortChunk{
				window: uint32(len(p.windows)),
				lo:     uint32(lo),
				rows:   uint32(min(chunkRows, rows-lo)),
			}
		}
		p.windows = append(p.windows, window)
		chunk += len(window.chunks)
		offset += rows
	}
}

// reserve sizes the memory of the passes.
func (p *sortPlan) reserve() {
	blocks := (len(p.order) + planBlock - 1) / planBlock
	p.needed = grow.Scratch(p.needed, blocks)
	p.counts = grow.Scratch(p.counts, blocks*p.stride())
	if p.tainted {
		p.marks = p.marks[:0]
	}
	p.marks = grow.Resize(p.marks, len(p.chunks)*chunkRows)
}

// stride is how far apart the counts of two blocks start. It leaves a cache line between them, against false sharing.
func (p *sortPlan) stride() int { return len(p.windows) + cacheLine/8 }

// locate returns the chunk of a place, and its row in the table. It panics if there is no such row.
func (p *sortPlan) locate(place Place) (c *sortChunk, row uint32) {
	if place.chunk() < len(p.chunks) {
		c = &p.chunks[place.chunk()]
		if place.row() < c.rows {
			return c, c.lo + place.row()
		}
	}
	panic(badPlace(place))
}

func failRepeatedRow() {
	panic("soa: DeferredSorter.Request got a row twice or out of range; list each row once")
}
