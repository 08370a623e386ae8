package flock

import (
	"fmt"

	"github.com/skein/skein/rule"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/compiled"
	"github.com/skein/skein/systems/nearby"
	"github.com/skein/skein/systems/transform"
)

// steering is the systems Grid, which builds the index, and Steer, which runs one of the rules.
type steering struct {
	index    *nearby.Index
	source   soa.Singleton[Settings]
	settings Settings // as last checked
	forces   forces

	// sorted is one more than the last step in which Grid ran. It is in the world so that a rollback takes it back.
	sorted soa.Singleton[uint64]

	standard, withOptions *compiled.Pass
	met                   rule.Sum[int] // neighbours, in the last step
}

func addSteering(f *Flock) *steering {
	q := f.query()
	s := &steering{source: soa.ReadSingleton(q.Access(), f.Settings), settings: f.Settings.Get()}
	sorted := soa.NewSingleton(f.schedule.World(), "flock.sorted", uint64(0), soa.Presentation, soa.Hidden)
	s.sorted = soa.WriteSingleton(q.Access(), sorted)
	s.index = nearby.New(q, f.Position, nearby.Config{Period: s.settings.period(), ReorderDeferred: true})
	s.standard = newSteer(s.index, nearby.Search{}, &s.forces, f.Velocity, &s.met, f.Velocity)
	s.withOptions = newSteerWithOptions(s.index, nearby.Search{}, &s.forces, f.Velocity, &s.met, f.Velocity)
	f.schedule.Run(Grid, q.Access(), s.sort).Then(Steer, s.steer).Before(transform.Move)
	return s
}

func (s *steering) sort(ctx systems.Context) error {
	if settings := s.source.Get(); settings != s.settings {
		if err := settings.Check(); err != nil {
			return fmt.Errorf("the flock's settings were changed: %w", err)
		}
		s.index.SetPeriod(settings.period())
		s.settings = settings
	}
	s.sorted.Set(ctx.Step() + 1)
	return s.index.Build(ctx)
}

func (s *steering) steer(ctx systems.Context) error {
	// With Grid turned off, the index would be that of some earlier step.
	if s.sorted.Get() != ctx.Step()+1 {
		if err := s.sort(ctx); err != nil {
			return err
		}
	}
	ctx.Count(s.index.Len())
	s.forces = s.settings.forces()
	pass := s.standard
	if s.forces.narrow || s.forces.noise > 0 {
		pass = s.withOptions
	}
	pass.Search.Filter = s.settings.filter()
	return pass.Run(ctx)
}

func (s *steering) perBoid(total int) float64 { return float64(total) / float64(max(1, s.index.Len())) }
