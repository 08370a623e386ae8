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
// All sizes here decide the order of rows, so changing one changes results.

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/kernel/columns"
	"github.com/skein/skein/jobs"
)

const (
	// sweepTurns is how many windows a table has. Entities typically move a neighbour's distance or two in so many
	// steps. It is prime, so that a system that runs only in every second or tenth step still reaches every window.
	sweepTurns = 31

	// Only a turn that is a multiple of this may sort all rows, which bounds the cost when the order never settles.
	fullSortTurns = 5

	// planBlock is how many entries of the order one job counts or selects from.
	planBlock = 1 << 12
)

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

// chooseWindows sets the rows that each table sorts in this turn, and reports whether there are any.
func (p *sortPlan) chooseWindows(turn uint64) (found bool) {
	all := turn%fullSortTurns == 0 && p.scrambled()
	for i := range p.windows {
		window := &p.windows[i]
		first, end := 0, len(window.chunks)
		if !all {
			number := int((turn%sweepTurns + window.table.sweepPhase()) % sweepTurns)
			first = number * len(window.chunks) / sweepTurns
			end = (number + 1) * len(window.chunks) / sweepTurns
		}
		if !window.owned || first == end {
			continue
		}
		window.lo = first * chunkRows
		window.hi = min(end*chunkRows, window.rows)
		for c := first; c < len(window.chunks); c++ {
			window.chunks[c].zone = ahead
			if c < end {
				window.chunks[c].zone = inWindow
			}
		}
		found = true
	}
	return found
}

// sweepPhase staggers the sweeps of tables, or else all those of one chunk would be sorted in the same turn. It depends
// on names, since ids differ between a run that is shown and one that is not.
func (t *table) sweepPhase() (phase uint64) {
	for _, c := range t.components {
		if !c.presentation {
			phase += xxh3.HashString(c.name)
		}
	}
	return phase % sweepTurns
}

// scrambled reports whether the rows are far from the order. It samples pairs of rows that follow each other there.
// Over half of those lie more than a quarter of their table apart if the rows are random, and hardly any if sorted.
func (p *sortPlan) scrambled() bool {
	const (
		maxSamples = 256
		lookAhead  = 8 // how far to search for the next entry of the same table
	)
	pairs, far := 0, 0
	for i := 0; i < len(p.order); i += len(p.order)/maxSamples + 1 {
		c, row := p.locate(p.order[i])
		window := &p.windows[c.window]
		if !window.owned {
			continue
		}
		for _, place := range p.order[i+1 : min(i+1+lookAhead, len(p.order))] {
			if next, nextRow := p.locate(place); next.window == c.window {
				pairs++
				if distance := max(row, nextRow) - min(row, nextRow); int(distance) > max(1, window.rows/4) {
					far++
				}
				break
			}
		}
	}
	return 4*far > pairs
}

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

// block returns the entries of a block of the order, and its counts by window.
func (p *sortPlan) block(i int) ([]Place, []blockCount) {
	return p.order[i*planBlock : min((i+1)*planBlock, len(p.order))], p.counts[i*p.stride():][:len(p.windows)]
}

func (p *sortPlan) countBlocks(_ *jobs.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		places, counts := p.block(i)
		if len(counts) == 1 {
			// With one table a place is a row, so the only pass over the whole order looks nothing up.
			counts[0] = p.windows[0].countRows(places)
			continue
		}
		clear(counts)
		for _, place := range places {
			c, _ := p.locate(place)
			counts[c.window].byZone[c.zone]++
		}
	}
}

// countRows counts places that are rows of the window's table.
func (w *sortWindow) countRows(places []Place) (count blockCount) {
	// Most blocks lie wholly on one side of the window, which a vector kernel finds out. It has a limit on its numbers.
	if w.rows <= 1<<30 {
		switch least, most := columns.Span(placeBits(places)); {
		case int(most) < w.lo:
			count.byZone[swept] = uint32(len(places))
			return count
		case int(least) >= w.hi:
			count.byZone[ahead] = uint32(len(places))
			return count
		}
	}
	lo, hi := uint64(w.lo), uint64(w.hi)
	var belowLo, belowHi uint64 // sums of sign bits, since a branch could not be predicted
	for _, place := range places {
		belowLo += (uint64(place) - lo) >> 63
		belowHi += (uint64(place) - hi) >> 63
	}
	count.byZone[swept] = uint32(belowLo)
	count.byZone[inWindow] = uint32(belowHi - belowLo)
	count.byZone[ahead] = uint32(len(places)) - uint32(belowHi)
	return count
}

// startSelection turns the counts of window i into a prefix sum, which begins at the block where its selection does.
func (p *sortPlan) startSelection(i int) {
	window := &p.windows[i]
	if window.len() == 0 {
		return
	}
	blocks, stride := len(p.needed), p.stride()
	block := 0
	for skip := window.lo - window.len(); block < blocks-1; block++ {
		byZone := &p.counts[block*stride+i].byZone
		skip -= int(byZone[swept] + byZone[inWindow] + byZone[ahead])
		if skip < 0 {
			break
		}
	}
	var unswept, inside uint32
	for range blocks {
		count := &p.counts[block*stride+i]
		count.unsweptBefore = unswept
		count.inWindowBefore = inside
		if count.byZone[inWindow] > 0 || count.byZone[ahead] > 0 && int(unswept) < window.len() {
			p.needed[block] = true
		}
		unswept += count.byZone[inWindow] + count.byZone[ahead]
		inside += count.byZone[inWindow]
		block++
		if block == blocks {
			block = 0
		}
	}
	if int(unswept) != window.rows-window.lo || int(inside) != window.len() {
		failRepeatedRow()
	}
}

func failRepeatedRow() {
	panic("soa: DeferredSorter.Request got a row twice or out of range; list each row once")
}

func (p *sortPlan) selectFromBlocks(_ *jobs.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		places, counts := p.block(i)
		switch {
		case !p.needed[i]:
		case len(counts) == 1:
			p.selectFromOneTable(places, &counts[0])
		default:
			p.selectFrom(places, counts)
		}
	}
}

// selectFromOneTable is selectFrom where a place is a row. No predictor could guess a row's zone, so
// each loop writes every row, keeps only those that it wants, and ends once it has the block's share.
func (p *sortPlan) selectFromOneTable(places []Place, count *blockCount) {
	window := &p.windows[0]
	lo, hi := uint64(window.lo), uint64(window.hi)
	atLeast := func(place Place, row uint64) int { return int((row - 1 - uint64(place)) >> 63) }

	first := min(int(count.unsweptBefore), window.len())
	selected := window.from[first:min(first+int(count.byZone[inWindow]+count.byZone[ahead]), window.len())]
	next, inside := 0, 0
	for n := 0; n < len(selected); next++ {
		place := places[next]
		selected[n] = uint32(place)
		n += atLeast(place, lo)
		inside += atLeast(place, lo) - atLeast(place, hi)
	}
	p.mark(selected, selectedMark)

	left := int(count.byZone[inWindow]) - inside
	if left == 0 {
		return
	}
	end := 2*window.len() - int(count.inWindowBefore) - inside
	displaced := window.from[end-left : end]
	for ; left > 0; next++ {
		place := places[next]
		displaced[left-1] = uint32(place)
		left -= atLeast(place, lo) - atLeast(place, hi)
	}
	p.mark(displaced, displacedMark)
}

// mark marks some rows of the only table.
func (p *sortPlan) mark(rows []uint32, mark byte) {
	marks := p.marks[:p.windows[0].rows]
	for _, row := range rows {
		if int(row) >= len(marks) {
			panic(badPlace(Place(row)))
		}
		marks[row] = mark
	}
}

// selectFrom lists the selected rows of one block at the start of sortWindow.from, and the displaced ones after those.
// The displaced are the last of the window's own rows in the order. Their number is not yet known, so they are listed
// from the last backwards, and numberMoves turns them round.
func (p *sortPlan) selectFrom(places []Place, counts []blockCount) {
	for _, place := range places {
		c, row := p.locate(place)
		if c.zone == swept {
			continue
		}
		window, count := &p.windows[c.window], &counts[c.window]
		switch {
		case int(count.unsweptBefore) < window.len():
			window.from[count.unsweptBefore] = row
			count.unsweptBefore++
			p.marks[place] = selectedMark
		case c.zone == inWindow:
			after := window.len() - 1 - int(count.inWindowBefore)
			window.from[window.len()+after] = row
			p.marks[place] = displacedMark
		}
		count.inWindowBefore += uint32(c.zone & inWindow) // only that zone has this bit
	}
}

// marksOf returns the part of p.marks for a chunk.
func (p *sortPlan) marksOf(chunk int) []byte { return p.marks[chunk*chunkRows:][:p.chunks[chunk].rows] }

func (p *sortPlan) tallyChunks(_ *jobs.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		c := &p.chunks[i]
		if c.zone != swept {
			c.selected = bytes.Count(p.marksOf(i), []byte{selectedMark})
		}
		if c.zone == inWindow {
			c.displaced = bytes.Count(p.marksOf(i), []byte{displacedMark})
		}
	}
}

// numberMoves gives each chunk its range of moves. Those into the window come first, by row. After them the n-th
// displaced row moves to the n-th vacated one.
//
// A row that is listed twice has only one mark, so here the counts show whether the moves are a permutation.
func (w *sortWindow) numberMoves() {
	displaced, vacated := 0, 0
	for i := range w.chunks {
		switch c := &w.chunks[i]; c.zone {
		case inWindow:
			if c.selected+c.displaced != int(c.rows) {
				failRepeatedRow()
			}
			c.firstMove = int(c.lo) - w.lo
			displaced += c.displaced
		case ahead:
			c.firstMove = w.len() + vacated
			c.moves = c.selected
			vacated += c.selected
		}
	}
	if displaced != vacated {
		failRepeatedRow()
	}
	slices.Reverse(w.from[w.len():][:displaced])
}

func (p *sortPlan) listChunks(_ *jobs.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		c := &p.chunks[i]
		window := &p.windows[c.window]
		switch {
		case c.zone == inWindow:
			window.listArrivals(c)
		case c.selected > 0:
			window.listVacated(c, p.marksOf(i))
		default:
			continue
		}
		clear(p.marksOf(i))
	}
}

// listVacated lists the rows of a chunk ahead of the window that the window has selected.
func (w *sortWindow) listVacated(c *sortChunk, marks []byte) {
	to := w.to[c.firstMove:c.endMove()]
	// Every row is written, and kept only if it has the mark, since a branch could not be predicted.
	for i, n := 0, 0; n < len(to); i++ {
		to[n] = c.lo + uint32(i)
		n += int(marks[i] & selectedMark)
	}
}

// listArrivals lists the moves into a chunk of the window, leaving out the rows that are in place.
func (w *sortWindow) listArrivals(c *sortChunk) {
	to, from := w.to[c.firstMove:][:c.rows], w.from[c.firstMove:][:c.rows]
	moves := 0
	for i, source := range from {
		row := c.lo + uint32(i)
		to[moves] = row
		from[moves] = source
		if source != row {
			moves++
		}
	}
	c.moves = moves
}
