package manual

import (
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/rule"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

func TestWhatRunsOutOfFuelIsDespawned(t *testing.T) {
	sim := simtest.New(t, 1)
	fuel := soa.Whole[float32](sim.World(), "fuel")
	short := sim.World().Spawn(fuel.With(0.01))
	sim.World().Spawn(fuel.With(3))
	left := addBurning(sim.Schedule, fuel)
	sim.Advance(1)
	simtest.Equal(t, "whether it is alive", sim.World().Alive(short), false)
	simtest.Equal(t, "the fuel left", left.Value(), 3-float32(sim.Dt()))
}

func TestARuleRunsOnSlices(t *testing.T) {
	positions := vec.Vec3s{X: []float32{0, 1}, Y: []float32{0, 0}, Z: []float32{0, 0}}
	winds := []float32{2, 4}
	driftSlices(rule.Step{Dt: 0.5}, positions, winds)
	simtest.Equal(t, "x", positions.X, []float32{1, 3})
}

func TestAlignTurnsTowardsANeighbour(t *testing.T) {
	velocity := vec.Vec3{X: 3}
	align(&velocity, rule.NearOf(boid{Velocity: vec.Vec3{Y: 4}}))
	if want := (vec.Vec3{X: 0.6, Y: 0.8}); velocity != want {
		t.Errorf("velocity = %v, want %v", velocity, want)
	}
}
