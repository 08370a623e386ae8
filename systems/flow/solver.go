package flow

// The solver is Dijkstra's algorithm within each tile, and Meyer and Sanders's delta-stepping between them. A round
// has two parts:
//
//  1. In parallel, each tile settles its cells up to a common horizon. A path that reaches its halo is set aside.
//  2. Those paths go on in the tiles where their cells are at home, if they improve on what is known there.
//
// A tile may settle a cell too early and be corrected later. Adding floats is monotonic, so whatever the order, each
// cell ends with the least sum over all paths: the very bits of a plain serial search.

import (
	"math"

	"github.com/skein/skein/jobs"
)

// lookAhead is how many cells a round may advance by. More make fewer rounds, but more corrections.
const lookAhead = 12

// A solver finds the cheapest paths over a graph, for one flow.
type solver struct {
	*graph
	goals      []uint64 // a bit for each cell
	goalDigest uint64

	known   []float32 // by slot: the least distance found so far
	fronts  []front   // by tile
	active  []int32   // the tiles whose queues are not empty
	horizon float32   // of the round under way

	// The arguments of the solve under way.
	distance         []float32
	heading, blocked []heading

	// These are bound once, so that no step allocates.
	seedTiles, advanceTiles, storeTiles, aimTiles func(w *jobs.Worker, lo, hi int)
}

// A front is the search within one tile.
type front struct {
	queue   queue
	crossed []entry // the paths that have reached its halo in this round
	active  bool
	_       [72]byte // pads it to 128 bytes, as other workers have the neighbours in memory
}

func newSolver(g *graph) *solver {
	s := &solver{
		graph:  g,
		goals:  make([]uint64, (len(g.home)+63)/64),
		known:  make([]float32, len(g.cell)),
		fronts: make([]front, g.tiles),
		active: make([]int32, 0, g.tiles),
	}
	for i := range s.fronts {
		// This is room for all but contrived fronts, so that a steady step allocates nothing.
		s.fronts[i].queue = make(queue, 0, g.volume)
		s.fronts[i].crossed = make([]entry, 0, g.volume/4)
	}
	s.seedTiles = s.seed
	s.advanceTiles = s.advance
	s.storeTiles = s.store
	s.aimTiles = s.aim
	return s
}

func (s *solver) clearGoals() {
	clear(s.goals)
	s.goalDigest = 0
}

func (s *solver) isGoal(cell int32) bool { return s.goals[cell/64]>>(cell%64)&1 != 0 }

func (s *solver) addGoal(cell int32) {
	if !s.isGoal(cell) {
		s.goals[cell/64] |= 1 << (cell % 64)
		s.goalDigest += mix(0, uint64(cell))
	}
}

// markGoals makes the distances that solve starts from.
func (s *solver) markGoals(distance []float32) {
	for cell := range distance {
		distance[cell] = infinity
		if s.isGoal(int32(cell)) {
			distance[cell] = 0
		}
	}
}

// solve takes distances that are 0 at the goals and infinity elsewhere, and completes them. It sets the heading of
// each open cell, and copies that of each blocked one from blocked.
func (s *solver) solve(w *jobs.Worker, distance []float32, heading, blocked []heading) {
	s.distance = distance
	s.heading = heading
	s.blocked = blocked
	w.For(s.tiles, s.seedTiles)
	for tile := range s.fronts {
		s.activate(int32(tile))
	}
	for s.planRound() {
		w.For(len(s.active), s.advanceTiles)
		s.crossBorders()
	}
	w.For(s.tiles, s.storeTiles)
	w.For(s.tiles, s.aimTiles)
}

// fetch copies the distances of a tile's cells, and of its halo, into its slots.
func (s *solver) fetch(first, end int32) {
	for slot := first; slot < end; slot++ {
		s.known[slot] = infinity
		if cell := s.cell[slot]; cell >= 0 {
			s.known[slot] = s.distance[cell]
		}
	}
}

// seed takes the first step from every goal. Queueing the goals themselves would cost more, where they fill an area.
func (s *solver) seed(_ *jobs.Worker, lo, hi int) {
	for tile := lo; tile < hi; tile++ {
		first, end := s.slotsOf(tile)
		s.fetch(first, end)
		for slot := first; slot < end; slot++ {
			if s.known[slot] == 0 && s.links[slot] != inHalo {
				s.relax(&s.fronts[tile].queue, slot)
			}
		}
	}
}

func (s *solver) activate(tile int32) {
	if f := &s.fronts[tile]; !f.active {
		f.active = true
		s.active = append(s.active, tile)
	}
}

// planRound drops the tiles that have nothing to do, and sets the horizon. It reports whether any is left.
func (s *solver) planRound() bool {
	s.horizon = infinity
	kept := s.active[:0]
	for _, tile := range s.active {
		f := &s.fronts[tile]
		f.active = len(f.queue) > 0
		if f.active {
			kept = append(kept, tile)
			next := f.queue[0]
			straightStep := s.cost[next.slot()] * 2 * s.moves[s.straight[0][0]].halfLength
			s.horizon = min(s.horizon, next.distance()+lookAhead*straightStep)
		}
	}
	s.active = kept
	return len(kept) > 0
}

func (s *solver) advance(_ *jobs.Worker, lo, hi int) {
	for _, tile := range s.active[lo:hi] {
		f := &s.fronts[tile]
		for len(f.queue) > 0 && f.queue[0].distance() <= s.horizon {
			switch e := f.queue.pop(); {
			case e.distance() > s.known[e.slot()]: // a better path has been found since
			case s.links[e.slot()] == inHalo:
				f.crossed = append(f.crossed, e)
			default:
				s.relax(&f.queue, e.slot())
			}
		}
	}
}

// relax tries every move from a slot.
func (s *solver) relax(q *queue, slot int32) {
	known, costs := s.known, s.cost
	here, cost := known[slot], costs[slot]
	// Beyond very costly cells, a step may be too small to change the sum. Distances must still rise, or there
	// would be no slope to follow.
	nextUp := math.Float32frombits(math.Float32bits(here) + 1)
	for links := s.links[slot]; links != 0; links &= links - 1 {
		m := s.first(links)
		to := slot + m.offset
		distance := here + float32(m.halfLength*(cost+costs[to]))
		if distance == here {
			distance = nextUp
		}
		if distance < known[to] {
			known[to] = distance
			q.push(newEntry(distance, to))
		}
	}
}

func (s *solver) crossBorders() {
	for _, tile := range s.active { // those that this appends have crossed nothing
		f := &s.fronts[tile]
		for _, e := range f.crossed {
			if home := s.home[s.cell[e.slot()]]; e.distance() < s.known[home] {
				s.known[home] = e.distance()
				s.fronts[home/s.volume].queue.push(newEntry(e.distance(), home))
				s.activate(home / s.volume)
			}
		}
		f.crossed = f.crossed[:0]
	}
}

func (s *solver) store(_ *jobs.Worker, lo, hi int) {
	for slot := int32(lo) * s.volume; slot < int32(hi)*s.volume; slot++ {
		if s.links[slot] != inHalo {
			s.distance[s.cell[slot]] = s.known[slot]
		}
	}
}
