package bench

import (
	"cmp"
	"math"

	"github.com/skein/skein"
	"github.com/skein/skein/bench/internal/model"
	"github.com/skein/skein/internal/kernel"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

const (
	throughNearbyName = "the same function in Go through systems/nearby"
	overColumnsName   = "the same function in a Go loop over the columns"
)

var ruleBenchmarks = []benchmark{
	{
		id:       "rule/move",
		work:     "position += velocity*dt as a rule, 100,000 entities, 1 worker",
		baseline: plainLoopName,
		prepare:  moveRuleDuel,
	},
	{
		id:       "rule/branchy",
		work:     "a unit update with seven fields and five unpredictable branches, 100,000 entities, 1 worker",
		baseline: overColumnsName,
		prepare:  branchyRuleDuel,
	},
	{
		id:       "rule/twin",
		work:     "the same rule on its portable twin",
		baseline: overColumnsName,
		prepare:  twinDuel,
	},
	{
		id:       "rule/vicsek",
		work:     "a step of Vicsek's model with noise, 200,000 in a plane, 12 neighbours, all workers",
		baseline: throughNearbyName,
		prepare:  particleDuel(scattering{count: 200_000, density: 12 / math.Pi, flat: true, speed: 1}, addVicsek),
	},
	{
		id:       "rule/sph",
		work:     "a step of SPH, density and then force, 100,000 in a plane, 20 neighbours, all workers",
		baseline: throughNearbyName,
		prepare: particleDuel(scattering{count: population, density: 21 / math.Pi, flat: true, lattice: true, speed: 1},
			addSPH),
	},
	{
		id:       "rule/lennard-jones",
		work:     "a step with total energy, 100,000 particles, 57 neighbours, all workers",
		baseline: throughNearbyName,
		prepare: particleDuel(scattering{count: population, density: 0.88, lattice: true, speed: 0.5},
			addLennardJones),
	},
}

func moveRuleDuel(r *rig) duel {
	app := r.appWith(skein.Config{Workers: 1})
	m := transform.MotionOf(app.World())
	var last soa.Entity
	for i := range population {
		last = app.World().Spawn(m.Position.Zero(), m.Velocity.With(velocityOf(i)))
	}
	model.AddMove(app.Schedule(), new(soa.Query), m.Position, m.Velocity)
	return duel{
		items:    population,
		ours:     side{run: func() { r.must(app.Step()) }},
		baseline: plainSide(population),
		check: func() error {
			var want vec.Vec3
			for range app.Schedule().Steps() {
				want = want.Add(velocityOf(population - 1).Scale(dt))
			}
			got, _ := m.Position.Get(last)
			return agree("the last position", got, want)
		},
	}
}

// branchySide starts each run from the same random units, so that no branch settles.
func branchySide(
	r *rig,
	add func(s *systems.Schedule, unit soa.Component[model.Unit, model.Units]),
) (side, *soa.World) {
	app, random := r.appWith(skein.Config{Workers: 1}), vec.NewRand(1, 0, 0, 0)
	unit := soa.Split[model.Unit, model.Units](app.World(), "unit")
	for range population {
		app.World().Spawn(unit.With(model.Unit{
			Health: random.Float32(), Stamina: random.Float32(), Cooldown: random.Float32(),
			Distance: random.Float32(), Threat: random.Float32(), Ammunition: int32(random.IntN(30)),
		}))
	}
	add(app.Schedule(), unit)
	var start skein.Snapshot
	app.Save(&start)
	return side{before: func() { app.Restore(&start) }, run: func() { r.must(app.Step()) }}, app.World()
}

func branchyRuleDuel(r *rig) duel {
	ours, ourWorld := branchySide(r, func(s *systems.Schedule, unit soa.Component[model.Unit, model.Units]) {
		model.AddDecide(s, new(soa.Query), unit)
	})
	theirs, theirWorld := branchySide(r, func(s *systems.Schedule, unit soa.Component[model.Unit, model.Units]) {
		var q soa.Query
		units := soa.Write(&q, unit)
		s.Each("decide", &q, func(ctx systems.Context, c soa.Chunk) { model.DecideAll(ctx.Dt(), units.In(c)) })
	})
	return duel{
		items: population, ours: ours, baseline: theirs,
		check: func() error { return agree("the hash of the units", ourWorld.Hash(), theirWorld.Hash()) },
	}
}

func twinDuel(r *rig) duel {
	d, active := branchyRuleDuel(r), kernel.Active()
	step := d.ours.run
	d.ours.run = func() {
		err := kernel.Use(kernel.Go)
		step()
		r.must(cmp.Or(err, kernel.Use(active)))
	}
	return d
}
