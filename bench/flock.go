package bench

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/skein/skein"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/flock"
	"github.com/skein/skein/systems/nearby"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

var flockBenchmarks = []benchmark{
	{
		id:       "flock/100k",
		work:     "one whole step of the standard flock, 100,000 boids, all workers",
		baseline: sortedName,
		prepare:  againstUsual(100_000, standardFlock, (*usualFlock).sortedStep),
	},
	{
		id:       "flock/1m",
		work:     "the same with 1,000,000 boids",
		baseline: sortedName,
		prepare:  againstUsual(1_000_000, standardFlock, (*usualFlock).sortedStep),
	},
	{
		id:       "flock/unsorted",
		work:     "the same with 100,000 boids",
		baseline: unsortedName,
		prepare:  againstUsual(100_000, standardFlock, (*usualFlock).unsortedStep),
	},
	{
		id:       "flock/mixed",
		work:     "100,000 boids in three archetypes, each with 64 more bytes of components",
		baseline: "our own standard flock",
		prepare:  mixedDuel,
	},
	{
		id:       "flock/worst-step",
		work:     "the greatest of the 16 medians of a step's time, by step number modulo 16, 1,000,000 boids",
		baseline: "the median step",
		custom:   worstStep,
		rounds:   20,
	},
	{
		id:       "spatial/own-rule",
		work:     "the flock's rules written in Go on package nearby, 100,000 boids, all workers",
		baseline: sortedName,
		prepare:  againstUsual(100_000, ownFlock, (*usualFlock).sortedStep),
	},
}

// A flockMaker adds the systems of a flock, and returns the components that mark a boid.
type flockMaker func(r *rig, s *systems.Schedule, settings flock.Settings) []soa.Value

func standardFlock(r *rig, s *systems.Schedule, settings flock.Settings) []soa.Value {
	f, err := flock.Module.Install(s, settings)
	r.must(err)
	return []soa.Value{f.Boid.Zero()}
}

func ownFlock(_ *rig, s *systems.Schedule, settings flock.Settings) []soa.Value {
	m := transform.Moving.Use(s)
	var q soa.Query
	index := nearby.New(&q, m.Position, nearby.Config{Period: vec.Vec3(settings.Size), ReorderDeferred: true})
	velocity := nearby.Gather(index, soa.Write(&q, m.Velocity))
	rule := func(_ systems.Context, b *nearby.Block) {
		velocities, scale := velocity.Values(), 1/(settings.Personal*settings.Personal)
		for i, near := range b.Neighbours() {
			var offset, sum, push vec.Vec3
			for k, j := range near.Index {
				d := near.OffsetAt(k)
				offset, sum = offset.Add(d), sum.Add(velocities[j])
				push = push.Add(d.Scale(max(0, 1-float32(near.Distance2[k]*scale))))
			}
			velocity.Set(i, steer(&settings, velocities[i], len(near.Index), offset, sum, push))
		}
	}
	s.Run("steer", q.Access(), func(ctx systems.Context) error {
		err := index.Build(ctx)
		index.Each(ctx, settings.Radius, rule)
		return err
	}).Before(transform.Move)
	transform.Confine(s, "wrap", new(soa.Query), transform.Box{Size: vec.Vec3(settings.Size)})
	return nil
}

// liveFlock is boids in an App.
type liveFlock struct {
	*skein.App
	transform.Motion
	settings flock.Settings
	entities []soa.Entity
}

// newLiveFlock spawns n boids, spread evenly over the archetypes that extras gives.
func newLiveFlock(r *rig, n int, maker flockMaker, extras func(w *soa.World) [][]soa.Value) *liveFlock {
	f := &liveFlock{App: r.app(), settings: flock.Module.Defaults()}
	f.settings.Size, f.Motion = flock.BoxFor(n, 4, f.settings.Radius, false), transform.MotionOf(f.World())
	marks, kinds := maker(r, f.Schedule(), f.settings), [][]soa.Value{nil}
	if extras != nil {
		kinds = extras(f.World())
	}
	random, side := vec.NewRand(1, 0, 0, 0), f.settings.Size.X
	for i := range n {
		p := vec.Vec3{X: random.Range(0, side), Y: random.Range(0, side), Z: random.Range(0, side)}
		v := random.UnitVec3().Scale(random.Range(f.settings.MinSpeed, f.settings.MaxSpeed))
		f.entities = append(f.entities, f.World().Spawn(slices.Concat(marks, kinds[i%len(kinds)], []soa.Value{f.Position.With(p), f.Velocity.With(v)})...))
	}
	return f
}

func (f *liveFlock) boids() []boid {
	boids := make([]boid, len(f.entities))
	for i, e := range f.entities {
		boids[i].id = int32(i)
		boids[i].position, _ = f.Position.Get(e)
		boids[i].velocity, _ = f.Velocity.Get(e)
	}
	return boids
}

// check holds one more step against the sorted program's.
func (f *liveFlock) check() error {
	usual := newUsualFlock(f.settings, f.boids())
	usual.sortedStep()
	return f.checkStep(usual)
}

// checkStep steps, and expects the boids of a usual program that has stepped from the same state.
// A neighbour on the very edge of the radius can fall either way, so a few boids may differ.
func (f *liveFlock) checkStep(usual *usualFlock) error {
	if err := f.Step(); err != nil {
		return err
	}
	ours, wrong := f.boids(), 0
	for _, theirs := range usual.boids {
		b := ours[theirs.id]
		if near := b.velocity.Sub(theirs.velocity).Length()+b.position.Sub(theirs.position).Length() < 1e-3; !near {
			wrong++
		}
	}
	if wrong > len(ours)/1000 {
		return fmt.Errorf("%d boids move otherwise than in the usual program", wrong)
	}
	return nil
}

func (f *liveFlock) steps(r *rig, n int) side {
	return side{run: func() {
		for range n {
			r.must(f.Step())
		}
	}}
}

// cycle is the steps from one reordering of rows to the next. A run covers them all, so
// that no median can hide the slow one.
const cycle = 16

// againstUsual starts both sides from one state in every round, since boids that have
// gathered cost more.
func againstUsual(n int, maker flockMaker, step func(*usualFlock)) func(r *rig) duel {
	return func(r *rig) duel {
		ours := newLiveFlock(r, n, maker, nil)
		ours.steps(r, cycle).run()
		var start, midway skein.Snapshot
		ours.Save(&start)
		ours.steps(r, cycle/2-1).run()

		// A program that sorts starts each step with its boids in the order of the last.
		usual := newUsualFlock(ours.settings, ours.boids())
		step(usual)
		r.must(ours.Step())
		ours.Save(&midway)
		byID, theirStart := ours.boids(), make([]boid, n)
		for i, b := range usual.boids {
			theirStart[i] = byID[b.id]
		}
		return duel{
			items:         n * cycle,
			baselineItems: n,
			inStep:        true,
			ours:          side{before: func() { ours.Restore(&start) }, run: ours.steps(r, cycle).run},
			baseline:      side{before: func() { copy(usual.boids, theirStart) }, run: func() { step(usual) }},
			check: func() error {
				ours.Restore(&midway)
				return ours.checkStep(usual)
			},
		}
	}
}

func mixedDuel(r *rig) duel {
	plain := newLiveFlock(r, population, standardFlock, nil)
	mixed := newLiveFlock(r, population, standardFlock, func(w *soa.World) (kinds [][]soa.Value) {
		for _, name := range []string{"sparrow", "starling", "swift"} {
			kinds = append(kinds, []soa.Value{soa.Whole[[16]float32](w, name).Zero()})
		}
		return kinds
	})
	return duel{
		items:    population * cycle,
		inStep:   true,
		ours:     mixed.steps(r, cycle),
		baseline: plain.steps(r, cycle),
		check:    func() error { return cmp.Or(mixed.check(), plain.check()) },
	}
}

// worstStep looks for a step of the cycle that is slower than the rest. A round is one cycle.
func worstStep(ctx context.Context, r *rig, rounds int) result {
	const n = 1_000_000
	f := newLiveFlock(r, n, standardFlock, nil)
	f.steps(r, cycle).run() // until the rows are in order and the buffers have grown
	step := f.steps(r, 1)
	var byPhase [cycle][]float64
	for i := range rounds * cycle {
		if r.err != nil || ctx.Err() != nil {
			return result{}
		}
		byPhase[i%cycle] = append(byPhase[i%cycle], float64(step.time())/n)
	}
	r.must(f.check())
	median := quartile(slices.Concat(byPhase[:]...), 2)
	worst := slices.MaxFunc(byPhase[:], func(a, b []float64) int { return cmp.Compare(quartile(a, 2), quartile(b, 2)) })
	return result{
		Cost:       quartile(worst, 2) / median,
		CostLo:     quartile(worst, 1) / median,
		CostHi:     quartile(worst, 3) / median,
		OursNS:     quartile(worst, 2),
		BaselineNS: median,
		Rounds:     rounds,
	}
}
