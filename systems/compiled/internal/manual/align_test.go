package manual_test

import (
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/compiled/internal/manual"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

func TestBoidsAlignOnlyWithinTheRadius(t *testing.T) {
	for radius, want := range map[float32]vec.Vec3{0: {X: 0.6, Y: 0.8}, 0.4: {X: 1}, 2: {X: 0.6, Y: 0.8}} {
		sim := simtest.New(t, 1)
		motion := transform.MotionOf(sim.World())
		first := sim.World().Spawn(motion.Position.Zero(), motion.Velocity.With(vec.Vec3{X: 3}))
		sim.World().Spawn(motion.Position.With(vec.Vec3{X: 0.5}), motion.Velocity.With(vec.Vec3{Y: 4}))
		if radius == 0 {
			manual.AlignWithinOne(sim.Schedule, motion)
		} else {
			manual.AlignWithin(sim.Schedule, motion, soa.NewSingleton(sim.World(), "sight", radius))
		}
		sim.Advance(1)
		simtest.Equal(t, "the first velocity", simtest.Get(t, motion.Velocity, first), want)
	}
}
