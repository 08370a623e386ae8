package visibility_test

import (
	"slices"
	"testing"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

func TestNothingInViewIsCulledFarFromTheOrigin(t *testing.T) {
	far := vec.Vec3{X: 5e6, Y: -6e6, Z: 7e6}
	for _, camera := range []gfx.Camera{lens, {Projection: gfx.Orthographic, Height: 9, Near: -5, Far: 5}} {
		sim, r := simtest.New(t, 1), vec.NewRand(3, 0, 0, 0)
		v := visibility.Module.Use(sim.Schedule)
		var objects []soa.Entity
		for range 1000 {
			position := far.Add(r.UnitVec3().Scale(r.Range(1, 10)))
			objects = append(objects, sim.World().Spawn(v.Position.With(position), v.Radius.With(0.01)))
		}
		eye := v.Spawn(transform.At(far), v.Camera.With(camera))
		for range 10 {
			v.Rotation.Set(eye, vec.LookAlong(r.UnitVec3(), vec.Vec3{Y: 1}))
			sim.Tick(1, 1)
			view, _ := v.View()
			view.Position = vec.Vec3{}
			exact := visibility.Frustum(view)
			for _, e := range objects {
				if exact.Sees(simtest.Get(t, v.Position, e).Sub(far), 0) && !slices.Contains(v.Visible(), e) {
					t.Fatalf("%v is in view but was culled", e)
				}
			}
		}
	}
}
