package soa

import (
	"sync/atomic"

	"github.com/skein/skein/internal/grow"
)

// A tally counts what a batch's commands do to one table. The jobs that route them add to it, which spares the serial
// stage a pass.
type tally struct {
	visits             atomic.Uint32 // commands that the serial stage must look at
	removals, arrivals atomic.Uint32
}

func (b *batch) resetTallies() {
	b.tables = grow.Resize(b.tables, max(len(b.tables), len(b.world.tables)))
	for id := range b.world.tables {
		b.tables[id].tally = tally{}
	}
}

// A tallyCache holds one job's counts for a few tables, so that jobs seldom write to the same tally.
type tallyCache [16]localTally

type localTally struct {
	table                      uint16
	visits, removals, arrivals uint32
}

func (c *tallyCache) count(tables []tableBatch, m *move) {
	switch {
	case m.from != m.to:
		c.visit(tables, m.from).removals++
		c.visit(tables, m.to).arrivals++
	case m.noted:
		c.visit(tables, m.from)
	}
}

func (c *tallyCache) visit(tables []tableBatch, id uint16) *localTally {
	local := &c[int(id)%len(c)]
	if local.table != id {
		local.flush(tables)
		local.table = id
	}
	local.visits++
	return local
}

func (c *tallyCache) flush(tables []tableBatch) {
	for i := range c {
		c[i].flush(tables)
	}
}

func (l *localTally) flush(tables []tableBatch) {
	if l.visits == 0 {
		return
	}
	total := &tables[l.table].tally
	total.visits.Add(l.visits)
	total.removals.Add(l.removals)
	total.arrivals.Add(l.arrivals)
	*l = localTally{}
}
