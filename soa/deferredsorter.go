package soa

// A DeferredSorter works in two stages. Request makes a plan (sortplan.go) while systems run, and only reads the world.
// Commands.SortRows carries the plan out when nothing runs. It takes a column at a time, like a Sorter, but copies only
// the rows that move: it gathers them into a scratch column, and scatters them to their new rows.
//
// A plan names rows and not entities, and rows may come and go between the stages. That does no harm. A new row goes
// at the end, where the plan leaves it alone. A swap-remove puts one stranger in the middle, as it would have after the
// move, and shortens the table, for which dropMissingRows mends the plan.

import (
	"slices"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/jobs"
)

// DeferredSorter keeps the rows of a query's archetypes close to an order that changes slowly, such as that of places
// in space. Unlike a [Sorter] it needs no exclusive access, because the rows move later, with the commands, and it
// spreads the work evenly over the steps. Handles stay valid.
//
// An archetype has one owner: the first Sorter or DeferredSorter made whose query matches it.
//
// Package systems/nearby uses one if it is given ReorderDeferred, which is all that most programs need.
type DeferredSorter struct {
	sorter *Sorter  // has its rank among the owners, and its scratch memory
	plan   sortPlan // what the next Commands.SortRows does

	// These tell the parallel loops what to work on.
	window  *sortWindow // the part of the plan for one table
	moving  []sortChunk // its chunks that receive a row
	plain   []column    // its columns that have no pointers
	memory  jobs.Scratch[[]uint64]
	source  column // the one being moved
	scratch column // holds the values on their way

	// The bodies of those loops are bound once, so that no step allocates.
	bypass, gather, scatter, movePlain, updateSlots func(w *jobs.Worker, lo, hi int)
}

// NewDeferredSorter returns a sorter for q's archetypes, and gives q's access [Commands].
func NewDeferredSorter(q *Query) *DeferredSorter {
	s := &DeferredSorter{sorter: newSorter(q)}
	s.sorter.deferred = s
	s.plan.init()
	s.bypass = s.bypassMissingRows
	s.gather = s.gatherChunks
	s.scatter = s.scatterChunks
	s.movePlain = s.movePlainColumns
	s.updateSlots = s.updateChunkSlots
	commands := q.access.Commands()
	commands.sorters = append(commands.sorters, s)
	return s
}

// Request plans one turn of sorting, for [Commands.SortRows] to carry out, in place of any earlier request.
// The order lists every row of the query's archetypes once, and is not kept. Pass the number of the
// step as the turn.
//
// A turn sorts about one part in 31 of each archetype, so an order that stays the same is reached within
// 62 turns. If the rows are far from the order, as they are at first or after a mass spawn, the next turn
// that is a multiple of 5 sorts them all. Only chunks in which a row moves count as changed.
//
// A faulty order panics, and leaves nothing requested, once it concerns the rows that a turn sorts.
func (s *DeferredSorter) Request(w *jobs.Worker, order []Place, turn uint64) {
	s.sorter.query.refresh()
	s.plan.make(w, s.sorter, order, turn)
}

// SortRows moves the rows that the access's [DeferredSorter]s have requested, in parallel on w's pool. It is a
// structural change, and copes with any others that were made since the requests. A schedule from package systems calls
// it; a program with none does so itself, while no query runs.
func (cs *Commands) SortRows(w *jobs.Worker) {
	for _, s := range cs.sorters {
		if !s.plan.pending {
			continue
		}
		cs.world().mustBeUnlocked("Commands.SortRows")
		s.plan.pending = false
		for i := range s.plan.windows {
			s.moveRows(w, &s.plan.windows[i])
		}
	}
}

// moveRows carries out the plan for one table.
func (s *DeferredSorter) moveRows(w *jobs.Worker, window *sortWindow) {
	if window.len() == 0 {
		return
	}
	s.window = window
	t := window.table
	if t.len() < window.rows {
		s.dropMissingRows(w)
	}
	s.moving = slices.Grow(s.moving[:0], cap(s.plan.chunks))
	for _, c := range window.chunks {
		if c.moves > 0 {
			s.moving = append(s.moving, c)
			t.markChanged(int(c.lo), int(c.lo)+1)
		}
	}
	if len(s.moving) == 0 {
		return
	}
	entities := newColumn(&entityLayout)
	entities.data = addressOf(&t.entities[0])
	s.plain = append(slices.Grow(s.plain[:0], len(t.columns)+1), entities)
	for _, c := range t.columns {
		if c.plain != 0 {
			s.plain = append(s.plain, c)
		} else {
			s.moveColumn(w, c)
		}
	}
	// A window is a few chunks, which is too little of one column to share out. So each job takes whole columns.
	if window.len() < window.rows || len(window.chunks) == 1 {
		w.For(len(s.plain), s.movePlain)
	} else {
		for _, c := range s.plain {
			s.moveColumn(w, c)
		}
	}
	w.For(len(s.moving), s.updateSlots)
}

// movePlainColumns moves whole columns, through memory of the worker's own.
func (s *DeferredSorter) movePlainColumns(w *jobs.Worker, lo, hi int) {
	memory := s.memory.Get(w)
	defer s.memory.Put(w, memory)
	*memory = grow.Scratch(*memory, s.mostBytes()/8+1)
	for i := lo; i < hi; i++ {
		source := &s.plain[i]
		scratch := newColumn(source.layout)
		scratch.data = addressOf(&(*memory)[0])
		for _, c := range s.moving {
			scratch.gather(source, s.window.from, c.firstMove, c.endMove())
		}
		for _, c := range s.moving {
			source.scatter(&scratch, s.window.to, c.firstMove, c.endMove())
		}
	}
}

// mostBytes returns the scratch that any plain column can need in any turn of the sweep, so that a worker
// allocates only once: a move for each row of the largest window, and as many for the rows that it displaces.
func (s *DeferredSorter) mostBytes() int {
	var widest uintptr
	for i := range s.plain {
		widest = max(widest, s.plain[i].stride)
	}
	windowRows := (len(s.window.chunks)/sweepTurns + 1) * chunkRows
	return min(2*windowRows, s.window.rows) * int(widest)
}

func (s *DeferredSorter) moveColumn(w *jobs.Worker, c column) {
	s.source = c
	s.scratch = s.sorter.scratchFor(c.layout, s.window.rows)
	w.For(len(s.moving), s.gather)
	w.For(len(s.moving), s.scatter)
}

func (s *DeferredSorter) gatherChunks(_ *jobs.Worker, lo, hi int) {
	for _, c := range s.moving[lo:hi] {
		s.scratch.gather(&s.source, s.window.from, c.firstMove, c.endMove())
	}
}

func (s *DeferredSorter) scatterChunks(_ *jobs.Worker, lo, hi int) {
	for _, c := range s.moving[lo:hi] {
		s.source.scatter(&s.scratch, s.window.to, c.firstMove, c.endMove())
		s.scratch.clearPointers(c.firstMove, c.endMove())
	}
}

func (s *DeferredSorter) updateChunkSlots(_ *jobs.Worker, lo, hi int) {
	slots := s.sorter.query.access.world.slots
	entities := s.window.table.entities
	for _, c := range s.moving[lo:hi] {
		for _, row := range s.window.to[c.firstMove:c.endMove()] {
			slots[entities[row].index].row = row
		}
	}
}

// dropMissingRows takes the rows past the end of a table that has shrunk out of the plan. Each is cut out of its cycle
// of the permutation, so a ← missing ← b becomes a ← b, and what remains is a permutation too.
func (s *DeferredSorter) dropMissingRows(w *jobs.Worker) {
	window := s.window
	w.For(len(window.chunks), s.bypass)
	for i := range window.chunks {
		c := &window.chunks[i]
		c.moves, _ = slices.BinarySearch(window.to[c.firstMove:c.endMove()], uint32(window.table.len()))
	}
}

// bypassMissingRows writes only moves to rows that exist, and follows only moves to rows that do not, so jobs never
// race.
func (s *DeferredSorter) bypassMissingRows(_ *jobs.Worker, lo, hi int) {
	window := s.window
	rows := uint32(window.table.len())
	for _, c := range window.chunks[lo:hi] {
		for i := c.firstMove; i < c.endMove() && window.to[i] < rows; i++ {
			for window.from[i] >= rows {
				window.from[i] = window.sourceOf(window.from[i])
			}
		}
	}
}
