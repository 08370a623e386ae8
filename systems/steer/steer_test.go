package steer_test

import (
	"fmt"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/flock"
	"github.com/skein/skein/systems/steer"
	"github.com/skein/skein/vec"
)

type rig struct {
	*simtest.Sim
	*steer.Steering
}

var agent = steer.Agent{MaxSpeed: 4, MaxAcceleration: 12}

func newRig(t *testing.T) rig {
	sim := simtest.New(t, 2)
	return rig{sim, steer.Module.Use(sim.Schedule)}
}

func (r rig) spawn(at vec.Vec3, behaviours ...soa.Value) soa.Entity {
	return r.World().Spawn(append(behaviours, r.Position.With(at), r.Velocity.Zero(), r.Agent.With(agent))...)
}

func (r rig) at(e soa.Entity) vec.Vec3 {
	p, _ := r.Position.Get(e)
	return p
}

// closest returns how near two entities come in some steps.
func (r rig) closest(a, b soa.Entity, steps int) float32 {
	distance := float32(1e9)
	for range steps {
		r.Advance(1)
		distance = min(distance, r.at(a).Sub(r.at(b)).Length())
	}
	return distance
}

func TestSeekFleeArriveAndWander(t *testing.T) {
	r, goal := newRig(t), steer.Goal{Point: vec.Vec3{X: 10}}
	gone := r.World().Spawn(r.Position.With(goal.Point))
	r.World().Despawn(gone)
	seeker, arriver := r.spawn(vec.Vec3{X: -100}, r.Seek.With(steer.Seek{Goal: goal})), r.spawn(vec.Vec3{}, r.Arrive.With(steer.Arrive{Goal: goal}))
	fleer, calm := r.spawn(vec.Vec3{}, r.Flee.With(steer.Flee{Goal: goal})), r.spawn(vec.Vec3{}, r.Flee.With(steer.Flee{Goal: goal, Range: 9}))
	lost, wanderer := r.spawn(vec.Vec3{X: 1}, r.Seek.With(steer.Seek{Goal: steer.Goal{Target: gone}})), r.spawn(vec.Vec3{}, r.Wander.With(steer.Wander{Rate: 1}))
	for range 600 {
		if r.Advance(1); r.at(arriver).X > 10.01 {
			t.Fatalf("it overshoots to %v", r.at(arriver))
		}
	}
	for e, want := range map[soa.Entity][2]float32{seeker: {-62, -60}, arriver: {9.99, 10.01}, fleer: {-40, -38}, calm: {0, 0}, lost: {1, 1}} {
		if x := r.at(e).X; x < want[0] || x > want[1] {
			t.Errorf("%v is at %v; want %v", e, x, want)
		}
	}
	if speed, far := simtest.Get(t, r.Velocity, wanderer).Length(), r.at(wanderer).Length(); speed < 3 || speed > 4.001 || far > 37 {
		t.Errorf("the wanderer is %v away, at a speed of %v", far, speed)
	}
}

func TestPursuitCatchesSoonerThanSeeking(t *testing.T) {
	var steps [2]int
	for i := range steps {
		r := newRig(t)
		prey := r.World().Spawn(r.Position.With(vec.Vec3{X: -10, Z: 20}), r.Velocity.With(vec.Vec3{X: 3}))
		hunter := r.spawn(vec.Vec3{}, []soa.Value{r.Pursue.With(steer.Pursue{Target: prey}), r.Seek.With(steer.Seek{Goal: steer.Goal{Target: prey}})}[i])
		for ; r.at(hunter).Sub(r.at(prey)).Length() > 0.5 && steps[i] < 2000; steps[i]++ {
			r.Advance(1)
		}
	}
	if steps[0] > steps[1]*9/10 {
		t.Errorf("pursuing and seeking take %v steps", steps)
	}
}

func TestPathIsFollowedRoundAnObstacleDeadAhead(t *testing.T) {
	r := newRig(t)
	end := r.World().Spawn(r.Position.With(vec.Vec3{X: 20, Z: 10}))
	corner, rock := r.World().Spawn(r.Position.With(vec.Vec3{X: 20}), r.Waypoint.With(end)), r.World().Spawn(r.Position.With(vec.Vec3{X: 10}), r.Obstacle.With(2))
	e := r.spawn(vec.Vec3{}, r.Follow.With(steer.Follow{Next: corner, Reach: 1}), r.Avoid.With(steer.Avoid{Clearance: 0.5}))
	fromRock := r.closest(e, rock, 240)
	fromCorner := r.closest(e, corner, 900)
	if fromEnd := r.at(e).Sub(r.at(end)).Length(); fromRock < 2 || fromCorner > 1 || fromEnd > 0.05 {
		t.Errorf("it came within %v of the rock, %v of the corner and %v of the end", fromRock, fromCorner, fromEnd)
	}
}

func TestTwoOnOnePointPart(t *testing.T) {
	r := newRig(t)
	a, b := r.spawn(vec.Vec3{}, r.Apart.With(steer.Apart{Distance: 1})), r.spawn(vec.Vec3{}, r.Apart.With(steer.Apart{Distance: 1}))
	if r.Advance(60); r.at(a).Sub(r.at(b)).Length() < 1 || r.at(a) != r.at(b).Scale(-1) {
		t.Errorf("they are at %v and %v", r.at(a), r.at(b))
	}
}

func TestFlockKeepsToItsTeamsOnAnyWorkers(t *testing.T) {
	run := func(workers int, weight float32) (mixed float64, hash uint64) {
		sim, settings := simtest.New(t, workers), flock.Module.Defaults()
		settings.Size = flock.Box{X: 12, Y: 12}
		s, err := steer.Module.Install(sim.Schedule, steer.Settings{Period: vec.Vec3(settings.Size)})
		simtest.Must(t, err)
		f, err := flock.Module.Install(sim.Schedule, settings)
		simtest.Must(t, err)
		for id := range uint32(2) {
			f.Spawn(150, s.Agent.With(steer.Agent{MaxSpeed: 4, MaxAcceleration: 30}), s.Team.With(steer.Team{ID: id, Range: 1.5, Weight: weight}))
		}
		sim.Advance(240)
		boids, pairs := new(soa.Query).With(s.Team).AppendEntities(nil), 0.0
		for _, a := range boids {
			for _, b := range boids {
				if a != b && simtest.Get(t, s.Position, a).Sub(simtest.Get(t, s.Position, b)).Length() < 0.7 {
					pairs, mixed = pairs+1, mixed+float64(simtest.Get(t, s.Team, a).ID^simtest.Get(t, s.Team, b).ID)
				}
			}
		}
		if hash = sim.Hash(); !debug.Enabled {
			simtest.Equal(t, "allocations", testing.AllocsPerRun(20, func() { sim.Advance(1) }), 0)
		}
		return mixed / pairs, hash
	}
	loyal, hash := run(1, 2)
	_, other := run(3, 2)
	simtest.Equal(t, "hash", other, hash)
	if loose, _ := run(1, 1e-6); loyal > 0.1 || loose < 0.3 {
		t.Errorf("the share of mixed pairs is %v with teams and %v without", loyal, loose)
	}
}

func Example() {
	schedule := systems.NewSchedule(soa.NewWorld(), systems.Config{})
	s := steer.Module.Use(schedule)
	ship := schedule.World().Spawn(
		s.Position.Zero(),
		s.Velocity.Zero(),
		s.Agent.With(steer.Agent{MaxSpeed: 5, MaxAcceleration: 10}),
		s.Arrive.With(steer.Arrive{Goal: steer.Goal{Point: vec.Vec3{X: 8}}}),
	)
	for range 600 {
		if err := schedule.Step(nil); err != nil {
			panic(err)
		}
	}
	at, _ := s.Position.Get(ship)
	fmt.Printf("%.2f\n", at.X)
	// Output: 8.00
}
