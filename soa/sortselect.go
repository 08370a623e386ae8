package soa

// This file has the passes of a sortPlan that go through the order, count and select, which find the rows that belong
// in a window and those that leave it.

import (
	"github.com/skein/skein/internal/kernel/columns"
	"github.com/skein/skein/jobs"
)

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
