package flow_test

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/scene"
	"github.com/skein/skein/systems/field"
	"github.com/skein/skein/systems/flow"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

func TestEveryPointOfAnObstacleIsBlockedAndLittleElse(t *testing.T) {
	for seed := range uint64(simtest.Size(60, 6)) {
		random := vec.NewRand(seed, 0, 0, 0)
		shapes := []field.Coords{{X: 24, Z: 24}, {X: 24, Y: 24, Z: 24}}
		r := newRig(t, 2, flow.Settings{Lattice: field.Lattice{Cells: shapes[seed%2]}, Clearance: 0.25})
		poses := transform.Placing.Use(r.Schedule)
		center := vec.Vec3{X: 12, Y: 12, Z: 12}.Add(random.UnitVec3())
		half := vec.Vec3{X: random.Range(0, 6), Y: random.Range(0, 2), Z: random.Range(0, 1)}
		rotation := vec.AxisAngle(random.UnitVec3(), random.Range(0, 6))
		sphere := seed%3 == 0
		if sphere {
			r.place(center, r.steering.Obstacle.With(half.X))
		} else {
			scale := vec.Vec3{X: 2, Y: -2, Z: 2}
			r.place(center, r.Box.With(half), poses.Scale.With(scale), poses.Rotation.With(rotation))
		}
		r.Advance(1)

		view := r.View()
		near := map[int32]bool{} // the cells of the points, and those within two of them
		for range 3000 {
			inBox := vec.Vec3{X: random.Range(-1, 1), Y: random.Range(-1, 1), Z: random.Range(-1, 1)}.Mul(half)
			offset := rotation.Rotate(inBox)
			if sphere {
				offset = random.UnitVec3().Scale(half.X * vec.Cbrt(random.Float32()))
			}
			p := center.Add(offset).Add(random.UnitVec3().Scale(0.248))
			if !view.Blocked(p) {
				t.Fatalf("seed %d: %v is open", seed, p)
			}
			reach := vec.Vec3{X: 2, Y: 2, Z: 2}
			for index := range r.Overlapping(p.Sub(reach), p.Add(reach)) {
				near[index] = true
			}
		}
		for i := range r.Len() {
			if view.Blocked(r.centerOf(i)) && !near[int32(i)] {
				t.Fatalf("seed %d: %v is blocked, far from the obstacle", seed, r.centerOf(i))
			}
		}
	}
}

func TestWallAlongTheCellsBlocksExactlyThose(t *testing.T) {
	r := newRig(t, 1, ground(10, 10))
	quarter := vec.AxisAngle(vec.Vec3{Y: 1}, math.Pi/2)
	poses := transform.Placing.Use(r.Schedule)
	r.place(vec.Vec3{X: 4.5, Z: 5}, r.Box.With(vec.Vec3{X: 4, Y: 1, Z: 1}), poses.Rotation.With(quarter))
	r.Advance(1)
	for i := range r.Len() {
		c := r.Coords(int32(i))
		if want := c.X == 4 && c.Z >= 3 && c.Z < 7; r.View().Blocked(r.centerOf(i)) != want {
			t.Errorf("whether %+v is blocked should be %v", c, want)
		}
	}
}

func TestFlowFollowsEveryChange(t *testing.T) {
	r := newRig(t, 2, ground(20, 1))
	check := func(what string, want float32) {
		t.Helper()
		r.Advance(1)
		simtest.Equal(t, "the distance "+what, r.View().Distance(0, vec.Vec3{X: 19.5}), want)
	}
	check("with no goal", infinity)
	goal := r.place(vec.Vec3{X: 0.5}, r.Goal.Zero())
	check("with one", 19)
	r.Goal.Set(goal, flow.Goal{Radius: 2})
	check("with a wider one", 17)
	door := r.place(vec.Vec3{X: 10.5}, r.Box.With(vec.Vec3{X: 1}))
	check("behind a door", infinity)
	r.steering.Position.Set(door, vec.Vec3{X: -5})
	check("once that has moved", 17)
	r.Cost.View().Values[10] = 5
	check("through mud", 21)
	r.World().Despawn(goal)
	r.place(vec.Vec3{X: 15.5}, r.Goal.Zero(), r.Box.With(vec.Vec3{X: 3}))
	r.place(vec.Vec3{X: 13.5}, r.Box.With(vec.Vec3{X: 1}))
	check("to a goal inside a building", 2)
}

func TestGoalInAGatehouseIsReachedFromBothSides(t *testing.T) {
	r := newRig(t, 1, ground(40, 40))
	r.place(vec.Vec3{X: 20, Z: 20}, r.Goal.Zero(), r.Box.With(vec.Vec3{X: 6, Y: 2, Z: 6}))
	r.place(vec.Vec3{X: 20, Z: 20}, r.Box.With(vec.Vec3{X: 0.1, Y: 2, Z: 40}))
	r.Advance(1)
	for _, x := range []float32{5.5, 34.5} {
		simtest.Equal(t, "the distance", r.View().Distance(0, vec.Vec3{X: x, Z: 20.5}), 11)
	}
}

func TestFlowsSavedWithAnotherClearanceAreRebuilt(t *testing.T) {
	var file bytes.Buffer
	var distances [3]float32
	for i, clearance := range []float32{0, 2, 2} { // the second resumes from the first
		settings := ground(20, 20)
		settings.Clearance = clearance
		r := newRig(t, 1, settings)
		r.place(vec.Vec3{X: 1, Z: 1}, r.Goal.Zero())
		r.place(vec.Vec3{X: 10, Z: 5}, r.Box.With(vec.Vec3{X: 1, Z: 10}))
		if i == 1 {
			saved, err := r.World().ReadSnapshot(&file)
			simtest.Must(t, err)
			r.World().Restore(saved)
		}
		r.Advance(1)
		simtest.Must(t, r.World().WriteSnapshot(&file))
		distances[i] = r.View().Distance(0, vec.Vec3{X: 19, Z: 1})
	}
	if distances[1] != distances[2] || distances[1] <= distances[0] {
		t.Errorf("the distances are %v", distances)
	}
}

func TestSceneHasWallsWithParentsAndSavesNoFlows(t *testing.T) {
	const text = `{"format": "skein scene", "version": 1,
		"modules": {"flow": {"lattice": {"cells": {"x": 20, "z": 20}}, "interval": 100}},
		"entities": [
			{"id": 1, "components": {"position": [10, 0, 10], "scale": [2, 2, 2]}},
			{"parent": 1, "components": {"position": [1, 0, 0], "flow.box": [1, 1, 1]}},
			{"parent": 1, "components": {"position": [-2, 0, 0], "flow.goal": {}}}
		]}`
	sim := simtest.New(t, 1)
	scenes := scene.Module.Use(sim.Schedule)
	scenes.Offer(flow.Module)
	parsed, err := scene.Parse("level.json", []byte(text))
	simtest.Must(t, err)
	_, err = scenes.Load(parsed)
	simtest.Must(t, err)
	simtest.Must(t, sim.Start(nil))
	sim.Advance(1)

	view := flow.Module.Use(sim.Schedule).View()
	simtest.Equal(t, "the wall is in its place", view.Blocked(vec.Vec3{X: 11.1, Z: 9.1}), true)
	simtest.Equal(t, "the distance from the goal", view.Distance(0, vec.Vec3{X: 6, Z: 10}), 0)
	var saved strings.Builder
	simtest.Must(t, scenes.Write(&saved))
	if saved.Len() > 1000 {
		t.Errorf("it is saved as:\n%s", &saved)
	}
}

func TestIntervalPutsOffAChange(t *testing.T) {
	settings := ground(20, 1)
	settings.Interval = 10
	r := newRig(t, 1, settings)
	r.Advance(1)
	r.place(vec.Vec3{}, r.Goal.Zero())
	r.Advance(9)
	simtest.Equal(t, "the distance before", r.View().Distance(0, vec.Vec3{X: 5}), infinity)
	r.Advance(1)
	simtest.Equal(t, "the distance after", r.View().Distance(0, vec.Vec3{X: 5}), 5)
}

// crosses reports whether a line meets a unit cube, by clipping it on each axis that is not flat.
func crosses(from, to, corner vec.Vec3, flatY bool) bool {
	enter, leave := 0.0, 1.0
	for _, axis := range []vec.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		if flatY && axis.Y == 1 {
			continue
		}
		start, length := float64(from.Sub(corner).Dot(axis)), float64(to.Sub(from).Dot(axis))
		a, b := -start/length, (1-start)/length
		enter, leave = max(enter, min(a, b)), min(leave, max(a, b))
	}
	return enter <= leave
}

func TestClearAgreesWithATestOfEveryCell(t *testing.T) {
	for seed := range uint64(4) {
		shapes := []field.Coords{{X: 12, Z: 12}, {X: 12, Y: 12, Z: 12}}
		r := newRig(t, 1, flow.Settings{Lattice: field.Lattice{Cells: shapes[seed%2], Periodic: seed > 1}})
		random := vec.NewRand(seed, 0, 0, 0)
		r.scatter(&random, 0.1, 1)
		r.Advance(1)
		view := r.View()
		for range simtest.Size(100, 5) {
			from := vec.Vec3{X: 4, Y: 4, Z: 4}.Add(random.UnitVec3().Scale(5))
			to := from.Add(random.UnitVec3().Scale(random.Range(0, 6)))
			want := true
			around := field.Lattice{Origin: vec.Vec3{X: -8, Y: -8, Z: -8}, Cells: field.Coords{X: 24, Y: 24, Z: 24}}
			for i := range int32(around.Len()) {
				center := around.Center(around.Coords(i))
				corner := center.Sub(vec.Vec3{X: 0.5, Y: 0.5, Z: 0.5})
				if view.Blocked(center) && crosses(from, to, corner, seed%2 == 0) {
					want = false
				}
			}
			a, b := r.centerOf(random.IntN(r.Len())), r.centerOf(random.IntN(r.Len()))
			simtest.Equal(t, "sight the other way", view.LineOfSight(b, a), view.LineOfSight(a, b))
			if view.LineOfSight(from, to) != want {
				t.Errorf("seed %d: whether %v sees %v should be %v", seed, from, to, want)
			}
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for want, spoil := range map[string]func(r rig){
		"the cell {X:3 Y:0 Z:1} costs 0": func(r rig) { r.Cost.View().Values[13] = 0 },
		"is a goal of flow 1":            func(r rig) { r.place(vec.Vec3{}, r.Goal.With(flow.Goal{Flow: 1})) },
		"no flow of that number": func(r rig) {
			r.Follow.Set(r.follower(vec.Vec3{}, walker), flow.Follow{Flow: 1})
		},
		"that is not finite": func(r rig) { r.place(vec.Vec3{X: infinity}, r.Box.Zero()) },
	} {
		r := newRig(t, 1, ground(10, 10))
		spoil(r)
		simtest.Fails(t, r.Step(nil), want)
	}
	r := newRig(t, 1, flow.Settings{})
	r.place(vec.Vec3{}, r.Goal.Zero())
	simtest.Fails(t, r.Step(nil), "give the module flow a lattice")

	tooMany := ground(4096, 4096)
	tooMany.Flows = 2
	_, err := flow.Module.Install(simtest.New(t, 1).Schedule, tooMany)
	simtest.Fails(t, err, "over the limit")
}
