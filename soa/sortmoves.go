package soa

// This file has the passes of a sortPlan that go through the chunks, tally and list, which turn its marks into moves.

import (
	"bytes"
	"slices"

	"github.com/skein/skein/jobs"
)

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
