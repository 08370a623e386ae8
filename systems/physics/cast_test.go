package physics_test

import (
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/physics"
	"github.com/skein/skein/vec"
)

func TestCasterOutlastsRestoresAndServesOnlyItsOwnSystem(t *testing.T) {
	sim := simtest.New(t, 2)
	world := sim.World()
	p := physics.Module.Use(sim.Schedule)
	access := world.NewAccess()
	caster := p.Caster(access)
	var hits []bool
	cast := func(ctx systems.Context) error {
		_, hit := caster.Cast(ctx, physics.Cast{To: vec.Vec3{X: 10}})
		hits = append(hits, hit)
		return nil
	}
	sim.Run("look", access, cast)

	world.Spawn(p.Position.With(vec.Vec3{X: 5}), p.Sphere.With(physics.Sphere{Radius: 1}))
	var snapshot soa.Snapshot
	world.Save(&snapshot)
	sim.Advance(1)
	world.Reset()
	sim.Advance(1)
	world.Restore(&snapshot)
	sim.Advance(1)
	simtest.Equal(t, "hits", hits, []bool{true, false, true})

	sim.Run("borrow", nil, cast).After("look")
	simtest.Fails(t, sim.Try(), `"spheres" was used through another system's access`)
}
