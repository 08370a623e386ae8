package scene_test

import (
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

func TestPrefabFromACommandIsExpandedAndPlacedInTheSameStep(t *testing.T) {
	for _, name := range []string{"alone", "with a system that pulls Propagate ahead"} {
		t.Run(name, func(t *testing.T) {
			part := wrap(`{"components": {"position": [1, 0, 0], "unit": {}}}`)
			r := newRig(t, simtest.NewFolder(t, "part.json", part))
			prefab := simtest.Get(t, r.Prefab, r.load(wrap(`{"components": {"prefab": "part.json"}}`))[0])
			r.world.Reset()

			access := r.world.NewAccess()
			commands := access.Commands()
			r.schedule.Run("spawn", access, func(systems.Context) error {
				commands.At(0).Spawn(r.Position.With(vec.Vec3{Y: 5}), r.Prefab.With(prefab))
				return nil
			})
			// This moves the holder between expansion and propagation, so only a later Propagate places the part.
			holders := new(soa.Query).With(r.Prefab)
			position := soa.Write(holders, r.Position)
			r.schedule.Each("lift", holders, func(_ systems.Context, c soa.Chunk) {
				position.In(c).Set(0, vec.Vec3{Y: 7})
			}).Late().Before(transform.Propagate)
			if name != "alone" {
				r.schedule.Run("follow", nil, func(systems.Context) error { return nil }).After(transform.Propagate)
			}
			simtest.Must(t, r.schedule.Step(nil))

			parts := new(soa.Query).With(r.unit).AppendEntities(nil)
			simtest.Equal(t, "parts", len(parts), 1)
			simtest.Equal(t, "place", simtest.Get(t, r.Matrix, parts[0]).Origin, vec.Vec3{X: 1, Y: 7})
		})
	}
}

func TestExpansionAddsNoSyncPoint(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t))
	access := r.world.NewAccess()
	commands := access.Commands()
	r.schedule.Run("spawn", access, func(systems.Context) error {
		commands.At(0).Spawn(r.unit.Zero())
		return nil
	}).After(transform.Sync).Before("scene.expand")

	units := new(soa.Query).With(r.unit)
	seen := -1
	r.schedule.Run("count", units.Access(), func(systems.Context) error {
		seen = units.Count()
		return nil
	}).After(transform.Propagate)
	simtest.Must(t, r.schedule.Step(nil))

	simtest.Equal(t, "units after Propagate", seen, 0)
	simtest.Equal(t, "units after the step", units.Count(), 1)
}
