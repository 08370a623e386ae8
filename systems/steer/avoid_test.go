package steer_test

import (
	"fmt"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/steer"
	"github.com/skein/skein/vec"
)

// leastGap returns how far the agent that is nearest to a sphere is from its surface.
func (r rig) leastGap(agents []soa.Entity, centers []vec.Vec3, radius float32) float32 {
	least := float32(1e9)
	for _, e := range agents {
		at := r.at(e)
		for _, center := range centers {
			least = min(least, at.Sub(center).Length()-radius)
		}
	}
	return least
}

func (r rig) build(centers []vec.Vec3, radius float32) {
	for _, center := range centers {
		r.World().Spawn(r.Position.With(center), r.Obstacle.With(radius))
	}
}

func TestAgentsStayOutOfAWallOfOverlappingSpheresAndGoRoundIt(t *testing.T) {
	for _, clearance := range []float32{0, 0.5} {
		t.Run(fmt.Sprint("clearance ", clearance), func(t *testing.T) {
			r := newRig(t)
			var wall []vec.Vec3
			for z := float32(-15); z <= 15; z += 1.5 {
				wall = append(wall, vec.Vec3{X: 10, Z: z})
			}
			r.build(wall, 1)
			var agents []soa.Entity
			for i := range simtest.Size(100, 2) {
				random := vec.NewRand(1, 0, uint64(i), 0)
				at := vec.Vec3{X: random.Range(-5, 5), Z: random.Range(-12, 12)}
				seek := steer.Seek{Goal: steer.Goal{Point: vec.Vec3{X: 30}}}
				agents = append(agents, r.spawn(at, r.Seek.With(seek), r.Avoid.With(steer.Avoid{Clearance: clearance})))
			}
			for step := range 1500 {
				r.Advance(1)
				if gap := r.leastGap(agents, wall, 1); gap < clearance {
					t.Fatalf("in step %d an agent is %v from the wall", step, gap)
				}
			}
			for _, e := range agents {
				if r.at(e).X < 20 {
					t.Errorf("%v is still at %v", e, r.at(e))
				}
			}
		})
	}
}

func TestAgentsOnAPlaneDoNotStallAtSlitsBetweenRaisedSpheres(t *testing.T) {
	walls := []struct{ height, spacing, clearance, speed float32 }{
		{0.68, 1.5, 0, 4}, {0.7, 1.5, 0, 4}, {0.5, 1.8, 0, 4}, {1, 1.5, 0.2, 4}, {0, 2.05, 0, 12}, {0, 2.1, 0, 12},
	}
	for _, wall := range simtest.Size(walls, walls[:1]) {
		sim := simtest.New(t, 1)
		steering, err := steer.Module.Install(sim.Schedule, steer.Settings{Plane: vec.Vec3{Y: 1}})
		simtest.Must(t, err)
		r := rig{sim, steering}
		for z := float32(-15); z <= 15; z += wall.spacing {
			r.build([]vec.Vec3{{X: 10, Y: wall.height, Z: z}}, 1)
		}
		var agents []soa.Entity
		for i := range simtest.Size(20, 1) {
			seek := r.Seek.With(steer.Seek{Goal: steer.Goal{Point: vec.Vec3{X: 30}}})
			e := r.spawn(vec.Vec3{Z: float32(i-10) / 5}, seek, r.Avoid.With(steer.Avoid{Clearance: wall.clearance}))
			r.Agent.Set(e, steer.Agent{MaxSpeed: wall.speed, MaxAcceleration: 3 * wall.speed})
			agents = append(agents, e)
		}
		r.Advance(2400)
		for _, e := range agents {
			if r.at(e).X < 15 {
				t.Errorf("with the wall %+v, an agent is still at %v", wall, r.at(e))
			}
		}
	}
}

func TestAgentsTooFastToTurnStayInACageOfSpheres(t *testing.T) {
	r := newRig(t)
	var cage []vec.Vec3
	for i := range 40 {
		sin, cos := vec.SinCos(float32(i) * 6.2831853 / 40)
		cage = append(cage, vec.Vec3{X: cos, Z: sin}.Scale(5))
	}
	r.build(cage, 0.5)
	var agents []soa.Entity
	for i := range simtest.Size(30, 3) {
		random := vec.NewRand(2, 0, uint64(i), 0)
		way := random.UnitVec2()
		velocity := vec.Vec3{X: way.X, Z: way.Y}.Scale(200) // over three times a sphere's width in a step
		e := r.spawn(vec.Vec3{}, r.Seek.With(steer.Seek{Goal: steer.Goal{Point: velocity}}), r.Avoid.Zero())
		r.Agent.Set(e, steer.Agent{MaxSpeed: 200, MaxAcceleration: 20})
		r.Velocity.Set(e, velocity)
		agents = append(agents, e)
	}
	for step := range 300 {
		r.Advance(1)
		for _, e := range agents {
			if r.at(e).Length() > 5 || r.leastGap([]soa.Entity{e}, cage, 0.5) < 0 {
				t.Fatalf("in step %d, %v is at %v", step, e, r.at(e))
			}
		}
	}
}

func TestAgentThatStartsInAnObstacleGetsOut(t *testing.T) {
	r := newRig(t)
	r.build([]vec.Vec3{{X: 1}}, 3)
	e := r.spawn(vec.Vec3{}, r.Arrive.With(steer.Arrive{Goal: steer.Goal{Point: vec.Vec3{X: 10}}}), r.Avoid.Zero())
	r.Advance(900)
	if left := r.at(e).Sub(vec.Vec3{X: 10}).Length(); left > 0.05 {
		t.Errorf("it is at %v", r.at(e))
	}
}
