package soa_test

import (
	"fmt"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

func ExampleSplit() {
	type Tank struct{ Fuel, Heat float32 }
	type Tanks struct{ Fuel, Heat []float32 } // the mirror: a slice for each field

	world := soa.NewWorld()
	tank := soa.Split[Tank, Tanks](world, "tank")
	name := soa.Whole[string](world, "name")
	docked := soa.Tag(world, "docked")

	ship := world.Spawn(tank.With(Tank{Fuel: 10}), name.With("Wren"))
	world.SpawnBatch(1000, tank.With(Tank{Fuel: 5}), docked.Zero())

	var q soa.Query
	tanks := soa.Write(&q, tank)
	q.Without(docked)
	for c := range q.Chunks() {
		fuel := tanks.In(c).Fuel
		for i := range fuel {
			fuel[i]--
		}
	}

	fmt.Println(q.Count())
	fmt.Println(tank.Get(ship))
	// Output:
	// 1
	// {9 0} true
}

func ExampleComponent() {
	world := soa.NewWorld()
	position := soa.Split[vec.Vec3, vec.Vec3s](world, "position")
	stunned := soa.Sparse[float32](world, "stunned")
	troll := world.Spawn(position.Zero())

	position.Set(troll, vec.Vec3{X: 4})
	stunned.Add(troll, 1.5)
	if seconds, ok := stunned.Get(troll); ok {
		fmt.Println("stunned for", seconds)
	}
	world.Remove(troll, stunned)
	world.Despawn(troll)

	fmt.Println(world.Alive(troll))
	// Output:
	// stunned for 1.5
	// false
}
