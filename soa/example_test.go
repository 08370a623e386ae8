package soa_test

import (
	"fmt"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

func Example() {
	w := soa.NewWorld()
	position := soa.Split[vec.Vec3, vec.Vec3s](w, "position")
	velocity := soa.Split[vec.Vec3, vec.Vec3s](w, "velocity")
	first := w.SpawnBatch(50_000, position.Zero(), velocity.With(vec.Vec3{X: 6}))[0]

	var q soa.Query
	pos, vel := soa.Write(&q, position), soa.Read(&q, velocity)
	for c := range q.Chunks() {
		pos.In(c).AddScaled(vel.In(c), 0.5)
	}
	fmt.Println(position.Get(first))
	// Output: {3 0 0} true
}

func ExampleCommands() {
	pool := jobs.NewPool(jobs.Config{})
	defer pool.Close()
	w := soa.NewWorld()
	fuse, spark := soa.Whole[int](w, "fuse"), soa.Tag(w, "spark")
	w.SpawnBatch(3000, fuse.With(1))
	w.SpawnBatch(2000, fuse.With(5))

	var q soa.Query
	fuses, commands := soa.Write(&q, fuse), q.Access().Commands()
	pool.Do(func(worker *jobs.Worker) {
		q.Each(worker, func(_ *jobs.Worker, c soa.Chunk) {
			left, later := fuses.In(c), commands.For(c)
			for i, e := range c.Entities() {
				left[i]--
				if left[i] == 0 {
					later.Despawn(e)
					later.Spawn(spark.Zero())
				}
			}
		})
	})
	commands.Apply()
	fmt.Println(q.Count(), "fuses,", new(soa.Query).With(spark).Count(), "sparks")
	// Output: 2000 fuses, 3000 sparks
}

func ExampleQuery_Rows() {
	w := soa.NewWorld()
	name, stunned := soa.Whole[string](w, "name"), soa.Sparse[float32](w, "stunned")
	w.Spawn(name.With("wren"))
	stunned.Add(w.Spawn(name.With("rook")), 1.5)

	var q soa.Query
	names, seconds := soa.Read(&q, name), soa.Read(&q, stunned)
	for row := range q.Rows() {
		fmt.Println(names.Get(row), seconds.Get(row))
	}
	// Output: rook 1.5
}

func ExampleQuery_Changed() {
	w := soa.NewWorld()
	health := soa.Whole[int](w, "health")
	last := w.SpawnBatch(5000, health.With(100))[4999]

	var q soa.Query
	q.Changed(health)
	visit := func() (chunks []int) {
		for c := range q.Chunks() {
			chunks = append(chunks, c.Index())
		}
		return chunks
	}
	fmt.Println("at first:", visit())
	fmt.Println("with no change:", visit())
	health.Set(last, 50)
	fmt.Println("after Set:", visit())
	// Output:
	// at first: [0 1 2]
	// with no change: []
	// after Set: [2]
}

// Adding a component moves an entity's row to another archetype, and the last row fills the gap.
func ExampleComponent_Add() {
	w := soa.NewWorld()
	name, life := soa.Whole[string](w, "name"), soa.Whole[int](w, "life")
	w.Spawn(name.With("A"))
	b := w.Spawn(name.With("B"))
	w.Spawn(name.With("C"))
	w.Spawn(name.With("D"))

	life.Add(b, 3)

	var q soa.Query
	names := soa.Read(&q, name)
	for c := range q.Chunks() {
		fmt.Println(names.In(c))
	}
	// Output:
	// [A D C]
	// [B]
}

func ExampleSnapshot() {
	w := soa.NewWorld()
	health := soa.Whole[int](w, "health")
	hero := w.Spawn(health.With(100))

	var before soa.Snapshot
	w.Save(&before)
	w.Despawn(hero)
	w.Restore(&before)
	fmt.Println(health.Get(hero))
	// Output: 100 true
}

func ExampleSchema() {
	type Lamp struct {
		Power float32 `soa:"range=0..100"`
		On    bool
	}
	w := soa.NewWorld()
	lamp := soa.Whole[Lamp](w, "lamp")
	e := w.Spawn(lamp.Zero())

	power, _ := lamp.Field("Power")
	fmt.Println(power.SetFloat(e, 60), power.Float(e))
	fmt.Println(power.SetFloat(e, 250))
	// Output:
	// <nil> 60
	// lamp.Power cannot be 250; keep it from 0 to 100
}

func ExampleList() {
	world := soa.NewWorld()
	path := soa.List[vec.Vec3](world, "path")
	walker := world.Spawn(path.With([]vec.Vec3{{X: 1}, {X: 2}}))
	soa.Append(path, walker, vec.Vec3{X: 3})

	var q soa.Query
	paths := soa.Write(&q, path)
	for c := range q.Chunks() {
		lists := paths.In(c)
		for i := range lists.Len() {
			if waypoints := lists.At(i); len(waypoints) > 0 {
				lists.Set(i, waypoints[1:]...) // the first has been reached
			}
		}
	}

	fmt.Println(path.Get(walker))
	// Output: [{2 0 0} {3 0 0}] true
}

func ExampleRelation() {
	world := soa.NewWorld()
	carrier := soa.Whole[soa.Entity](world, "carrier")
	cargo := soa.NewRelation(carrier).SetPolicy(soa.DespawnSource)

	ship := world.Spawn()
	crate := world.Spawn(carrier.With(ship))
	for e := range cargo.Sources(ship) {
		fmt.Println(e, "is aboard")
	}
	world.Despawn(ship) // and with it the crate

	fmt.Println(world.Alive(crate))
	// Output:
	// entity 2 is aboard
	// false
}

func ExamplePointers() {
	world := soa.NewWorld()
	health := soa.Whole[int](world, "health")
	troll := world.Spawn(health.With(7))

	var q soa.Query
	points := soa.NewPointers(soa.Write(&q, health))
	for c := range q.Chunks() {
		for row := range c.Rows() {
			*points.At(row)++
		}
	}

	fmt.Println(health.Get(troll))
	// Output: 8 true
}

func ExampleList_withoutAllocating() {
	world := soa.NewWorld()
	path := soa.List[vec.Vec3](world, "path")
	start, goal := vec.Vec3{X: 1}, vec.Vec3{X: 2}

	var scratch []vec.Vec3 // declared once, at set-up
	spawnWalker := func() soa.Entity {
		scratch = append(scratch[:0], start, goal)
		return world.Spawn(path.With(scratch))
	}

	fmt.Println(path.Get(spawnWalker()))
	// Output: [{1 0 0} {2 0 0}] true
}
