package flock

import (
	"fmt"
	"math"
	"sync/atomic"

	"github.com/skein/skein/internal/grid/index"
	"github.com/skein/skein/internal/grid/pack"
	"github.com/skein/skein/internal/grid/tree"
	"github.com/skein/skein/internal/kernel/boids"
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// steering is the systems Grid and Steer. The first leaves a sorted copy of positions
// and velocities, so the second can write new velocities straight into the world.
type steering struct {
	index    *index.Index
	velocity soa.Column[vec.Vec3, vec.Vec3s]
	source   soa.Singleton[Settings]
	settings Settings // as last checked
	rules    boids.Rules
	ctx      systems.Context

	live    []grid.Points // the velocities in the world, by chunk
	inWorld pack.Source
	sorted  grid.Points

	neighbours, candidates  atomic.Int64
	scratch                 jobs.Scratch[workspace]
	copyRange, steerInRange func(w *jobs.Worker, lo, hi int)
}

type workspace struct {
	group      *boids.Group
	candidates tree.Candidates

	// The boids whose new velocities are still in group, and the lane of the first.
	steered      []pack.Ref
	firstSteered int

	neighbours, compared int // in the range of blocks at hand
}

func addSteering(f *Flock) *steering {
	q := f.query()
	s := &steering{velocity: soa.Write(q, f.Velocity), source: soa.ReadSingleton(q.Access(), f.Settings), settings: f.Settings.Get()}
	s.index = index.New(newTree(s.settings), q, f.Position, index.Deferred)
	s.scratch.Init = func(ws *workspace) {
		ws.group = new(boids.Group)
		ws.candidates.Init()
	}
	s.copyRange = func(_ *jobs.Worker, lo, hi int) { s.inWorld.Gather(&s.sorted, lo, s.index.Tree.Refs[lo:hi]) }
	s.steerInRange = s.steerBlocks
	f.schedule.Run(Grid, q.Access(), s.sort).Then(Steer, s.steer).Before(transform.Move)
	return s
}

func newTree(s Settings) *tree.Tree { return tree.New(tree.Config{Owner: "flock", Period: s.period()}) }

func (s *steering) sort(ctx systems.Context) error {
	if settings := s.source.Get(); settings != s.settings {
		if err := settings.Check(); err != nil {
			return fmt.Errorf("the flock's settings were changed: %w", err)
		}
		if settings.period() != s.settings.period() {
			s.index.Tree = newTree(settings)
		}
		s.settings = settings
	}
	if err := s.index.Build(ctx); err != nil {
		return err
	}
	s.live = s.live[:0]
	for _, c := range s.index.Chunks {
		s.live = append(s.live, index.Columns(s.velocity.In(c)))
	}
	s.index.Tree.Input().Bind(&s.inWorld, s.live)
	pack.Fit(&s.sorted, s.index.Tree.Len())
	ctx.Worker().For(s.index.Tree.Len(), s.copyRange)
	return nil
}

func (s *steering) steer(ctx systems.Context) error {
	s.ctx = ctx
	s.rules = s.settings.rules(ctx.Dt())
	s.rules.Positions = &s.index.Tree.Points
	s.rules.Velocities = &s.sorted
	s.neighbours.Store(0)
	s.candidates.Store(0)
	ctx.Worker().For(s.index.Tree.Blocks(), s.steerInRange)
	ctx.Count(s.index.Tree.Len())
	return nil
}

func (s *steering) steerBlocks(w *jobs.Worker, lo, hi int) {
	ws := s.scratch.Get(w)
	defer s.scratch.Put(w, ws)
	t := s.index.Tree
	ws.group.Kick = noKick
	ws.neighbours, ws.compared = 0, 0
	for block := lo; block < hi; block++ {
		ws.candidates.Begin(t, block, s.settings.Radius, &s.sorted)
		for i, group := range t.Block(block) {
			ws.group.First, ws.group.Len = t.Group(int(group))
			s.steerGroup(ws, i)
		}
	}
	s.storeSteered(ws)
	s.neighbours.Add(int64(ws.neighbours))
	s.candidates.Add(int64(ws.compared))
}

// steerGroup steers the block's group number i.
func (s *steering) steerGroup(ws *workspace, i int) {
	t, group, near := s.index.Tree, ws.group, &ws.candidates
	if s.settings.Noise > 0 {
		s.drawNoise(group)
	}
	near.Around(i, func(first, end int) bool {
		for batch := range near.Batches {
			group.Gather(&s.rules, near.Slots, &near.Batches[batch])
		}
		s.storeSteered(ws)
		group.Steer(&s.rules)
		ws.firstSteered = first
		ws.steered = t.Refs[group.First+first : group.First+end]
		ws.compared += (end - first) * (near.Len - 1)
		return true
	})
}

// storeSteered writes the velocities that were last steered into the world. It is called as late as
// can be, so that the processor gathers for the next group while it waits for their square roots.
func (s *steering) storeSteered(ws *workspace) {
	s.inWorld.Scatter(&ws.group.Steered, ws.firstSteered, ws.steered)
	neighbours := 0
	for _, count := range ws.group.Neighbours[ws.firstSteered:][:len(ws.steered)] {
		neighbours += int(count)
	}
	ws.neighbours += neighbours
	ws.steered = nil
}

var noKick = func() (kick [3][grid.Lanes]float32) {
	for axis := range kick {
		for lane := range kick[axis] {
			kick[axis][lane] = float32(math.Copysign(0, -1))
		}
	}
	return kick
}()

func (s *steering) drawNoise(group *boids.Group) {
	const stream = 0xb01d + 1
	size, axes := s.settings.Noise*vec.Sqrt(s.rules.Dt), group.Kick[:]
	if s.settings.Size.Z == 0 {
		axes = axes[:2]
	}
	for lane, ref := range s.index.Tree.Refs[group.First:][:group.Len] {
		r := s.ctx.Rand(s.index.Row(ref).Entity(), stream)
		for axis := range axes {
			axes[axis][lane] = r.Normal() * size
		}
	}
}

func (s *steering) perBoid(total *atomic.Int64) float64 {
	return float64(total.Load()) / float64(max(1, s.index.Tree.Len()))
}
