package flow_test

import (
	"fmt"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/kernel/kerneltest"
	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/field"
	"github.com/skein/skein/systems/flow"
	"github.com/skein/skein/systems/steer"
	"github.com/skein/skein/vec"
)

var walker = steer.Agent{MaxSpeed: 4, MaxAcceleration: 12}

// checkAllArrive starts an agent in every open cell. None may ever be in a blocked one, and those with a way must end
// within a distance of the goal.
func (r rig) checkAllArrive(t *testing.T, goal vec.Vec3, agent steer.Agent, within float32, more ...soa.Value) {
	t.Helper()
	r.place(goal, r.Goal.Zero())
	goalCell, _ := r.Locate(goal)
	r.Cost.View().Values[r.Index(goalCell)] = 1
	distances := dijkstra(r.Cost.View(), []int32{r.Index(goalCell)})
	var all, underWay []soa.Entity
	var random vec.Rand
	for i, cost := range r.Cost.View().Values {
		if cost < flow.Blocked {
			e := r.follower(r.centerOf(i).Add(random.UnitVec3().Scale(0.45*r.CellSize)), agent, more...)
			all = append(all, e)
			if distances[i] < infinity {
				underWay = append(underWay, e)
			}
		}
	}
	for step := 0; len(underWay) > 0; step++ {
		r.Advance(1)
		cost, view := r.Cost.View(), r.View()
		for _, e := range all {
			if _, inside := r.Locate(r.at(e)); !inside || cost.At(r.at(e)) >= flow.Blocked {
				t.Fatalf("in step %d, %v is in a wall at %v", step, e, r.at(e))
			}
		}
		left := underWay[:0]
		for _, e := range underWay {
			if view.Distance(0, r.at(e)) > within {
				left = append(left, e)
			}
		}
		underWay = left
		if step == 20_000 {
			t.Fatalf("%d have not arrived, such as one at %v", len(left), r.at(left[0]))
		}
	}
}

func TestEveryAgentWithAWayOutOfAMazeArrivesAndNoneEntersAWall(t *testing.T) {
	for name, agent := range map[string]steer.Agent{
		"walking":                   walker,
		"sluggish":                  {MaxSpeed: 8, MaxAcceleration: 4},
		"over a cell in every step": {MaxSpeed: 150, MaxAcceleration: 5000},
	} {
		t.Run(name, func(t *testing.T) {
			side := simtest.Size[int32](35, 9)
			r := newRig(t, 2, ground(side, side))
			r.carveMaze(new(vec.Rand))
			r.Cost.View().FillBox(vec.Vec3{X: 4, Z: 4}, vec.Vec3{X: 7, Z: 7}, flow.Blocked) // which cuts some off
			r.checkAllArrive(t, vec.Vec3{X: 1.5, Z: 1.5}, agent, 0)
		})
	}
}

func TestJostlingCrowdStaysOutOfWalls(t *testing.T) {
	r := newRig(t, 2, ground(15, 15))
	r.carveMaze(new(vec.Rand))
	r.checkAllArrive(t, vec.Vec3{X: 7.5, Z: 7.5}, walker, 8, r.steering.Apart.With(steer.Apart{Distance: 0.2}))
}

func TestAgentsCrossRoughGroundAndSpace(t *testing.T) {
	for seed := range uint64(simtest.Size(12, 3)) {
		shapes := []field.Coords{{X: 20, Z: 17}, {X: 14, Y: 22}, {X: 7, Y: 6, Z: 8}}
		r := newRig(t, 2, flow.Settings{Lattice: field.Lattice{Cells: shapes[seed%3], Periodic: seed%2 == 1}})
		random := vec.NewRand(seed, 0, 0, 0)
		r.scatter(&random, 0.2, 30)
		r.checkAllArrive(t, vec.Vec3{X: 3.5, Y: 3.5, Z: 3.5}, walker, 0)
	}
}

func TestThereIsStillASlopeBeyondVeryCostlyCells(t *testing.T) {
	r := newRig(t, 1, ground(30, 3))
	r.Cost.View().FillBox(vec.Vec3{X: 5}, vec.Vec3{X: 6, Z: 3}, 1e12)
	r.checkAllArrive(t, vec.Vec3{X: 0.5, Z: 0.5}, walker, 0)
}

func TestCheapGroundDoesNotSlowAnAgent(t *testing.T) {
	r := newRig(t, 1, ground(20, 1))
	r.Cost.View().Fill(0.001)
	r.place(vec.Vec3{X: 19.5}, r.Goal.Zero())
	e := r.follower(vec.Vec3{X: 0.5}, walker)
	r.Advance(330)
	simtest.Equal(t, "the distance left", r.View().Distance(0, r.at(e)), 0)
}

func TestAgentStopsWithinItsDistanceOrWithNoWay(t *testing.T) {
	r := newRig(t, 1, ground(40, 1))
	r.place(vec.Vec3{X: 0.5}, r.Goal.Zero())
	r.place(vec.Vec3{X: 35.5}, r.Box.With(vec.Vec3{X: 1}))
	archer, cutOff := r.follower(vec.Vec3{X: 30}, walker), r.follower(vec.Vec3{X: 38}, walker)
	r.Follow.Set(archer, flow.Follow{Within: 10})
	r.Advance(900)
	if x := r.at(archer).X; x < 9.5 || x > 11 || r.at(cutOff).X != 38 {
		t.Errorf("they are at %v and %v", x, r.at(cutOff).X)
	}
}

func TestAgentsGetOutOfAWallAndOntoTheLattice(t *testing.T) {
	r := newRig(t, 1, ground(30, 30))
	goal := vec.Vec3{X: 27.5, Z: 15.5}
	r.place(goal, r.Goal.Zero())
	r.place(vec.Vec3{X: 12, Z: 15}, r.steering.Obstacle.With(8))
	agents := []soa.Entity{r.follower(vec.Vec3{X: 11, Z: 15}, walker), r.follower(vec.Vec3{X: -9, Z: 44}, walker)}
	r.Advance(1500)
	for _, e := range agents {
		if r.at(e).Sub(goal).Length() > 1 {
			t.Errorf("%v is at %v", e, r.at(e))
		}
	}
}

func TestColliderSlidesAlongAWall(t *testing.T) {
	r := newRig(t, 1, ground(20, 20))
	r.place(vec.Vec3{X: 5.5, Z: 10}, r.Box.With(vec.Vec3{X: 1, Z: 20}))
	player := r.place(vec.Vec3{X: 1, Z: 1}, r.steering.Velocity.With(vec.Vec3{X: 6, Z: 3}), r.Collider.Zero())
	r.Advance(120)
	if at := r.at(player); at.X < 4.85 || at.X >= 5 || vec.Abs(at.Z-7) > 1e-3 {
		t.Errorf("it is at %v", at)
	}
}

func TestChaseRepeatsOnAnyWorkersAndKernelAndAfterARollback(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for _, workers := range []int{1, 3} {
			settings := ground(70, 40)
			settings.Interval = 3
			r := newRig(t, workers, settings)
			var random vec.Rand
			r.scatter(&random, 0.1, 4)
			r.place(vec.Vec3{X: 3, Z: 3}, r.Goal.Zero(), r.steering.Velocity.With(vec.Vec3{X: 20, Z: 9}))
			r.place(vec.Vec3{X: 40, Z: 9}, r.steering.Obstacle.With(5), r.steering.Velocity.With(vec.Vec3{Z: 15}))
			for range 300 {
				r.follower(vec.Vec3{X: random.Range(0, 70), Z: random.Range(0, 40)}, walker)
			}
			r.Advance(10)
			var world soa.Snapshot
			var schedule systems.State
			r.World().Save(&world)
			r.Save(&schedule)
			for range 2 {
				r.World().Restore(&world)
				r.Restore(&schedule)
				r.Advance(20)
				simtest.Equal(t, "hash", fmt.Sprintf("%016x", r.World().Hash()), "03088bd4b017a213")
			}
			if !debug.Enabled {
				simtest.Equal(t, "allocations", testing.AllocsPerRun(5, func() { r.Advance(3) }), 0)
			}
		}
	})
}

func Example() {
	schedule := systems.NewSchedule(soa.NewWorld(), systems.Config{})
	world := schedule.World()

	ground := field.Lattice{CellSize: 0.5, Cells: field.Coords{X: 60, Z: 40}}
	flows, err := flow.Module.Install(schedule, flow.Settings{Lattice: ground, Clearance: 0.3})
	if err != nil {
		panic(err)
	}
	s := steer.Module.Use(schedule)
	world.Spawn(s.Position.With(vec.Vec3{X: 15, Z: 8}), flows.Box.With(vec.Vec3{X: 1, Y: 2, Z: 16})) // a wall
	world.Spawn(s.Position.With(vec.Vec3{X: 28, Z: 2}), flows.Goal.Zero())
	unit := world.Spawn(
		s.Position.With(vec.Vec3{X: 2, Z: 2}),
		s.Velocity.Zero(),
		s.Agent.With(steer.Agent{MaxSpeed: 5, MaxAcceleration: 20}),
		flows.Follow.Zero(),
	)

	for range 900 {
		if err := schedule.Step(nil); err != nil {
			panic(err)
		}
	}
	at, _ := s.Position.Get(unit)
	fmt.Println("left to go:", flows.View().Distance(0, at))
	// Output: left to go: 0
}
