package nearby_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/flock"
	"github.com/skein/skein/systems/nearby"
	"github.com/skein/skein/systems/physics"
	"github.com/skein/skein/systems/steer"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// A swarm is points in two archetypes, with an index that the system "build" builds in each step.
type swarm struct {
	*simtest.Sim
	position soa.Component[vec.Vec3, vec.Vec3s]
	query    soa.Query
	index    *nearby.Index
	build    *systems.System
}

func newSwarm(t *testing.T, workers, n int, config nearby.Config) *swarm {
	c := &swarm{Sim: simtest.New(t, workers)}
	w := c.World()
	c.position = transform.MotionOf(w).Position
	odd := soa.Tag(w, "odd")
	r := vec.NewRand(1, 0, 0, 0)
	for i := range n {
		e := w.Spawn(c.position.With(r.UnitVec3().Scale(r.Range(0, 9))))
		if i%2 == 1 {
			w.Add(e, odd.Zero())
		}
	}
	c.index = nearby.New(&c.query, c.position, config)
	c.build = c.Run("build", c.query.Access(), c.index.Build)
	return c
}

func (c *swarm) rows() []soa.Entity { return c.query.AppendEntities(nil) }

// hasBarrier reports whether some system waits for another because one of them is exclusive.
func hasBarrier(t *testing.T, sim *simtest.Sim) bool {
	sim.Run("bystander", nil, func(systems.Context) error { return nil })
	description, err := sim.Describe()
	simtest.Must(t, err)
	return slices.ContainsFunc(description.Systems, func(sys systems.SystemInfo) bool {
		return slices.ContainsFunc(sys.Waits, func(w systems.Wait) bool { return w.Reason == "exclusive access" })
	})
}

func TestOnlyReorderIsABarrier(t *testing.T) {
	simtest.Equal(t, "Reorder", hasBarrier(t, newSwarm(t, 1, 0, nearby.Config{Reorder: true}).Sim), true)
	deferred := newSwarm(t, 1, 0, nearby.Config{ReorderDeferred: true})
	simtest.Equal(t, "ReorderDeferred", hasBarrier(t, deferred.Sim), false)

	sim := simtest.New(t, 1)
	flock.Module.Use(sim.Schedule)
	_, err := steer.Module.Install(sim.Schedule, steer.Settings{Reorder: true})
	simtest.Must(t, err)
	_, err = physics.Module.Install(sim.Schedule, physics.Settings{Reorder: true})
	simtest.Must(t, err)
	simtest.Equal(t, "the flock, steering and physics", hasBarrier(t, sim), false)
}

func TestDeferredRowsMoveOnlyAtTheEndOfAGoodStep(t *testing.T) {
	c := newSwarm(t, 3, 6000, nearby.Config{ReorderDeferred: true})
	entities := nearby.Entities(c.index)
	failure := errors.New("on purpose")
	c.Sync("sync")
	c.Run("later", c.query.Access(), func(systems.Context) error {
		for i, e := range entities.Values() {
			if c.index.Entity(i) != e {
				return errors.New("a row has moved within the step")
			}
		}
		return failure
	})
	before := c.rows()
	simtest.Fails(t, c.Try(), "on purpose")
	failure = nil
	c.build.SetEnabled(false)
	c.Advance(1)
	simtest.Equal(t, "rows after a failed step and one with no build", c.rows(), before)

	c.build.SetEnabled(true)
	c.Advance(31)
	if slices.Equal(c.rows(), before) {
		t.Error("no row has moved")
	}
}

func TestDeferredReorderingRepeatsAfterARollback(t *testing.T) {
	run := func(workers int, rollBack bool) uint64 {
		c := newSwarm(t, workers, 12_000, nearby.Config{ReorderDeferred: true})
		var q soa.Query
		position := soa.Write(&q, c.position)
		commands := q.Access().Commands()
		c.Each("churn", &q, func(ctx systems.Context, chunk soa.Chunk) {
			for row := range chunk.Rows() {
				r := ctx.Rand(row.Entity(), 1)
				position.Set(row, position.Get(row).Add(r.UnitVec3().Scale(0.1)))
				if r.IntN(100) == 0 {
					commands.For(chunk).Despawn(row.Entity())
					commands.For(chunk).Spawn(c.position.With(r.UnitVec3()))
				}
			}
		}).Before("build")
		c.Advance(7)
		if rollBack {
			var snapshot soa.Snapshot
			var state systems.State
			c.World().Save(&snapshot)
			c.Save(&state)
			c.Advance(4)
			c.World().Restore(&snapshot)
			c.Restore(&state)
		}
		c.Advance(12)
		return c.World().Hash()
	}
	simtest.Equal(t, "hash on 4 workers after a rollback", run(4, true), run(1, false))
}

func TestSecondPassSeesTheFirst(t *testing.T) {
	c := newSwarm(t, 3, 2500, nearby.Config{ReorderDeferred: true})
	w := c.World()
	mass, density := soa.Whole[int](w, "mass"), soa.Whole[int](w, "density")
	force := soa.Split[vec.Vec3, vec.Vec3s](w, "force")
	all := c.rows()
	for i, e := range all {
		w.Add(e, mass.With(1+i%7), density.Zero(), force.Zero())
	}
	masses := nearby.Gather(c.index, soa.Read(&c.query, mass))
	forces := nearby.Gather(c.index, soa.Write(&c.query, force))
	// The copy is of a column for reading, and the first pass writes through another.
	densities := nearby.Gather(c.index, soa.Read(&c.query, density))
	densityColumn := soa.Write(&c.query, density)
	c.build.Then("fluid", func(ctx systems.Context) error {
		c.index.Each(ctx, 1, func(_ systems.Context, b *nearby.Block) {
			for i, near := range b.Neighbours() {
				sum := 0
				for _, j := range near.Index {
					sum += masses.Values()[j]
				}
				densityColumn.Set(c.index.Row(i), sum)
			}
		})
		c.index.Each(ctx, 1, func(_ systems.Context, b *nearby.Block) {
			for i, near := range b.Neighbours() {
				var sum vec.Vec3
				for _, j := range near.Index {
					sum = sum.Add(vec.Vec3{X: float32(densities.Values()[j]), Z: float32(masses.Values()[j])})
				}
				forces.Set(i, sum)
			}
		})
		return nil
	})
	c.Advance(1)

	var places []vec.Vec3
	for _, e := range all {
		places = append(places, simtest.Get(t, c.position, e))
	}
	neighbours := make([][]int, len(all))
	densityOf := make([]int, len(all))
	for i := range all {
		for j := range all {
			if j != i && places[j].Sub(places[i]).LengthSquared() < 1 {
				neighbours[i] = append(neighbours[i], j)
				densityOf[i] += 1 + j%7
			}
		}
	}
	for i, e := range all {
		var want vec.Vec3 // whole numbers, so the order of the sum does not matter
		for _, j := range neighbours[i] {
			want = want.Add(vec.Vec3{X: float32(densityOf[j]), Z: float32(1 + j%7)})
		}
		simtest.Equal(t, "density", simtest.Get(t, density, e), densityOf[i])
		simtest.Equal(t, "force", simtest.Get(t, force, e), want)
	}
}
