package soa

// This file chooses the rows that a DeferredSorter sorts in a turn. sortplan.go describes the sweep.

import "github.com/zeebo/xxh3"

const (
	// sweepTurns is how many windows a table has. Entities typically move a neighbour's distance or two in so many
	// steps. It is prime, so that a system that runs only in every second or tenth step still reaches every window.
	sweepTurns = 31

	// Only a turn that is a multiple of this may sort all rows, which bounds the cost when the order never settles.
	fullSortTurns = 5
)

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
