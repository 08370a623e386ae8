package flock

import (
	"fmt"
	"math"
	"sync/atomic"

	"github.com/skein/skein/internal/grid/cells"
	"github.com/skein/skein/internal/grid/index"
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
	inWorld cells.Source
	sorted  grid.Points

	neighbours, candidates  atomic.Int64
	scratch                 jobs.Scratch[workspace]
	copyRange, steerInRange func(w *jobs.Worker, lo, hi int)
}

type workspace struct {
	group      boids.Group
	candidates cells.Candidates
}

func addSteering(f *Flock) *steering {
	q := f.query()
	s := &steering{velocity: soa.Write(q, f.Velocity), source: soa.ReadSingleton(q.Access(), f.Settings), settings: f.Settings.Get()}
	s.index = index.New(newGrid(s.settings), q, f.Position, true)
	s.scratch.Init = func(ws *workspace) { ws.candidates.Init() }
	s.copyRange = func(_ *jobs.Worker, lo, hi int) { s.index.Grid.Gather(&s.sorted, &s.inWorld, lo, hi) }
	s.steerInRange = s.steerBlocks
	f.schedule.Run(Grid, q.Access(), s.sort).Then(Steer, s.steer).Before(transform.Move)
	return s
}

func newGrid(s Settings) *cells.Grid { return cells.New("flock", s.period(), 0) }

func (s *steering) sort(ctx systems.Context) error {
	if settings := s.source.Get(); settings != s.settings {
		if err := settings.Check(); err != nil {
			return fmt.Errorf("the flock's settings were changed: %w", err)
		}
		if settings.period() != s.settings.period() {
			s.index.Grid = newGrid(settings)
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
	s.index.Grid.Bind(&s.inWorld, s.live)
	s.index.Grid.Fit(&s.sorted)
	ctx.Worker().For(s.index.Grid.Len(), s.copyRange)
	return nil
}

func (s *steering) steer(ctx systems.Context) error {
	s.rules, s.ctx = s.settings.rules(ctx.Dt()), ctx
	s.neighbours.Store(0)
	s.candidates.Store(0)
	ctx.Worker().For(s.index.Grid.Blocks(), s.steerInRange)
	ctx.Count(s.index.Grid.Len())
	return nil
}

func (s *steering) steerBlocks(w *jobs.Worker, lo, hi int) {
	ws := s.scratch.Get(w)
	defer s.scratch.Put(w, ws)
	g, group, near := s.index.Grid, &ws.group, &ws.candidates
	group.Positions, group.Velocities, group.Kick = &g.Points, &s.sorted, noKick

	var neighbours, candidates int64
	for first, n := range g.Groups(lo, hi) {
		g.Collect(near, first, n, s.settings.Radius)
		group.First, group.Len = first, n
		for i := range near.Batches {
			group.Gather(&s.rules, near.Slots, &near.Batches[i])
		}
		if s.settings.Noise > 0 {
			s.drawNoise(group)
		}
		group.Steer(&s.rules)
		g.Scatter(&s.inWorld, &group.Steered, first, n)
		for _, count := range group.Neighbours[:n] {
			neighbours += int64(count)
		}
		candidates += int64(n) * int64(near.Len-1)
	}
	s.neighbours.Add(neighbours)
	s.candidates.Add(candidates)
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
	for lane, ref := range s.index.Grid.Refs[group.First:][:group.Len] {
		r := s.ctx.Rand(s.index.Row(ref).Entity(), stream)
		for axis := range axes {
			axes[axis][lane] = r.Normal() * size
		}
	}
}

func (s *steering) perBoid(total *atomic.Int64) float64 {
	return float64(total.Load()) / float64(max(1, s.index.Grid.Len()))
}
