package flow

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/steer"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// A builder is the system Build.
//
// It tells whether anything has changed by digests of what the flows were built from. Those are in the state, beside
// the flows, so a rollback takes both back together.
type builder struct {
	Settings
	access *soa.Access

	// The state, while it runs.
	view    View
	digests []uint64

	costSchema soa.Schema
	obstacles  obstacles
	goals      *soa.Query
	goal       soa.Column[Goal, []Goal]
	goalAt     places

	// Working memory, which is made by the first build.
	graph      *graph
	graphFor   uint64        // the digest of the walls and costs in it
	solvers    []*solver     // by flow
	stale      []uint8       // the flows to solve
	covered    []atomic.Bool // by cell: an obstacle is on it
	combined   []float32     // by cell: its cost, or infinity if it is blocked
	wallsMoved atomic.Bool   // the blocked cells are not those of the state
	badCost    atomic.Bool

	// These are bound once, so that no step allocates.
	coverShapes, combineCells, solveFlows func(w *jobs.Worker, lo, hi int)
}

func newBuilder(a *soa.Access, f *Flows, settings Settings, s *steer.Steering, poses transform.Poses) *builder {
	goals := a.Query()
	b := &builder{
		Settings:   settings,
		access:     a,
		costSchema: f.Cost.Schema(),
		obstacles:  newObstacles(a, poses, f.Box, s.Obstacle),
		goals:      goals,
		goal:       soa.Read(goals, f.Goal),
		goalAt:     newPlaces(goals, poses),
	}
	f.lend(a, &b.view, soa.WriteSingleton[[]float32], soa.WriteSingleton[[]heading])
	soa.WriteSingleton(a, f.digests).Lend(&b.digests)
	b.coverShapes = b.cover
	b.combineCells = b.combine
	b.solveFlows = b.solve
	return b
}

func (b *builder) run(ctx systems.Context) error {
	if err := b.check(); err != nil {
		return err
	}
	built := b.digests[b.Flows] != 0
	if built && ctx.Step()%uint64(b.Interval) != 0 {
		return nil
	}
	b.allocate()
	shapes, err := b.obstacles.list()
	if err != nil {
		return err
	}
	terrain := mix(b.digest(), mix(shapes, b.costSchema.Hash()))
	if terrain != b.digests[b.Flows] || terrain != b.graphFor {
		if err := b.loadTerrain(ctx.Worker()); err != nil {
			return err
		}
		b.digests[b.Flows] = terrain
		b.graphFor = terrain
	}
	if err := b.listGoals(); err != nil {
		return err
	}
	b.stale = b.stale[:0]
	for flow, s := range b.solvers {
		if digest := mix(terrain, s.goalDigest); digest != b.digests[flow] {
			b.digests[flow] = digest
			b.stale = append(b.stale, uint8(flow))
		}
	}
	ctx.Worker().For(len(b.stale), b.solveFlows)
	return nil
}

// digest tells the flows of a resumed run from those that its settings now ask for.
func (s Settings) digest() uint64 {
	l := s.Lattice
	var periodic float32
	if l.Periodic {
		periodic = 1
	}
	x, y, z := float32(l.Cells.X), float32(l.Cells.Y), float32(l.Cells.Z)
	return digestOf(l.Origin.X, l.Origin.Y, l.Origin.Z, l.CellSize, x, y, z, periodic, s.Clearance)
}

func (b *builder) check() error {
	cells, flows := b.Lattice.Len(), int(b.Flows)
	v := &b.view
	fitsWalls := len(b.view.cost.Values) == cells && len(v.depth) == cells && len(v.escape) == cells
	fitsFlows := len(v.distance) == flows*cells && len(v.heading) == flows*cells && len(b.digests) == flows+1
	if !fitsWalls || !fitsFlows {
		return fmt.Errorf("the costs or flows were saved for other settings than %d flows of %d cells", flows, cells)
	}
	if cells == 1 && b.goals.Count() > 0 {
		return errors.New("there are goals, but the lattice is a single cell; give the module flow a lattice")
	}
	return nil
}

func (b *builder) allocate() {
	if b.graph != nil {
		return
	}
	b.graph = newGraph(b.Lattice)
	b.covered = make([]atomic.Bool, b.Lattice.Len())
	b.combined = make([]float32, b.Lattice.Len())
	for range b.Flows {
		b.solvers = append(b.solvers, newSolver(b.graph))
	}
}

// loadTerrain puts the costs and obstacles in the graph, and brings the depths of the walls up to date.
func (b *builder) loadTerrain(w *jobs.Worker) error {
	b.wallsMoved.Store(false)
	b.badCost.Store(false)
	w.For(len(b.obstacles.shapes), b.coverShapes)
	w.For(len(b.combined), b.combineCells)
	if b.badCost.Load() {
		costs := b.view.cost.Values
		i := slices.IndexFunc(costs, func(cost float32) bool { return !(cost > 0) })
		return fmt.Errorf("the cell %+v costs %v; a cost must be above 0", b.Lattice.Coords(int32(i)), costs[i])
	}
	moved := b.wallsMoved.Load() || b.digests[b.Flows] == 0 || b.graphFor == 0 // the lattice may be another
	if moved {
		// The way out of the walls is itself a flow: over even ground, to every open cell.
		for i, cost := range b.combined {
			b.view.depth[i] = infinity
			if cost < infinity {
				b.view.depth[i] = 0
			}
		}
		b.graph.load(w, nil)
		b.solvers[0].solve(w, b.view.depth, b.view.escape, nil)
	}
	b.graph.load(w, b.combined)
	if moved {
		for cell, slot := range b.graph.home {
			if b.graph.links[slot] == b.graph.everyMove() {
				b.view.escape[cell] = inTheOpen
			}
		}
	}
	return nil
}

func (b *builder) cover(_ *jobs.Worker, lo, hi int) {
	for _, s := range b.obstacles.shapes[lo:hi] {
		s.cover(b.Lattice, b.Clearance, b.covered)
	}
}

// combine fills b.combined, and leaves b.covered clear for the next build.
func (b *builder) combine(_ *jobs.Worker, lo, hi int) {
	var bad, moved bool
	for i := lo; i < hi; i++ {
		cost := b.view.cost.Values[i]
		bad = bad || !(cost > 0)
		blocked := cost >= Blocked || b.covered[i].Load()
		if blocked {
			cost = infinity
		}
		moved = moved || blocked != (b.view.depth[i] > 0)
		b.combined[i] = cost
	}
	clear(b.covered[lo:hi])
	if bad {
		b.badCost.Store(true)
	}
	if moved {
		b.wallsMoved.Store(true)
	}
}

// listGoals gives each solver the cells of its goals.
func (b *builder) listGoals() error {
	for _, s := range b.solvers {
		s.clearGoals()
	}
	for c := range b.goals.Chunks() {
		placed := b.goalAt.in(c)
		for i, goal := range b.goal.In(c) {
			if goal.Flow >= b.Flows {
				return fmt.Errorf("%v is a goal of flow %d, but they go from 0 to %d; raise the setting Flows",
					c.Entities()[i], goal.Flow, b.Flows-1)
			}
			b.addGoal(b.solvers[goal.Flow], placed.position(i), goal.Radius)
		}
	}
	return nil
}

func (b *builder) addGoal(s *solver, at vec.Vec3, radius float32) {
	cell, inside := b.view.cellAt(at)
	if depth := b.view.depth[cell]; depth == 0 {
		s.addGoal(cell)
	} else if depth < infinity {
		if !inside {
			at = b.Lattice.Center(b.Lattice.Coords(cell))
		}
		// This reaches the nearest open cell from any corner of the goal's own.
		radius = max(radius, depth+float32(0.87*b.Lattice.CellSize))
	}
	if !(radius > 0) {
		return
	}
	reach := vec.Vec3{X: radius, Y: radius, Z: radius}
	for cell, offset := range b.Lattice.Overlapping(at.Sub(reach), at.Add(reach)) {
		if b.view.depth[cell] == 0 && offset.Length() <= radius {
			s.addGoal(cell)
		}
	}
}

func (b *builder) solve(w *jobs.Worker, lo, hi int) {
	cells := b.Lattice.Len()
	for _, flow := range b.stale[lo:hi] {
		distance := b.view.distance[int(flow)*cells:][:cells]
		s := b.solvers[flow]
		s.markGoals(distance)
		s.solve(w, distance, b.view.heading[int(flow)*cells:][:cells], b.view.escape)
	}
}
