package nearby_test

import (
	"errors"
	"fmt"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/nearby"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// A sickness spreads by one neighbour in each step, and across the seam of a periodic world.
func Example() {
	world := soa.NewWorld()
	schedule := systems.NewSchedule(world, systems.Config{})
	position, sick := transform.MotionOf(world).Position, soa.Whole[bool](world, "sick")
	var people []soa.Entity
	for i, x := range []float32{99.5, 0.2, 1, 50} {
		people = append(people, world.Spawn(position.With(vec.Vec3{X: x}), sick.With(i == 0)))
	}

	var q soa.Query
	index := nearby.New(&q, position, nearby.Config{Period: vec.Vec3{X: 100}})
	health := nearby.Gather(index, soa.Write(&q, sick))
	infect := func(_ systems.Context, b *nearby.Block) {
		wasSick := health.Values()
		for i, near := range b.Neighbours() {
			for _, j := range near.Index {
				if wasSick[j] {
					health.Set(i, true)
				}
			}
		}
	}
	schedule.Run("infect", q.Access(), func(ctx systems.Context) error {
		if err := index.Build(ctx); err != nil {
			return err
		}
		index.Each(ctx, 1, infect)
		return nil
	})

	for range 3 {
		if err := schedule.Step(nil); err != nil {
			panic(err)
		}
		var states []bool
		for _, person := range people {
			isSick, _ := sick.Get(person)
			states = append(states, isSick)
		}
		fmt.Println(states)
	}
	// Output:
	// [true true false false]
	// [true true true false]
	// [true true true false]
}

// Each wolf chooses the nearest sheep in sight.
func ExampleIndex_Search() {
	world := soa.NewWorld()
	schedule := systems.NewSchedule(world, systems.Config{})
	position := transform.MotionOf(world).Position
	wolf, target := soa.Tag(world, "wolf"), soa.Whole[soa.Entity](world, "target")
	hunter := world.Spawn(position.Zero(), wolf.Zero(), target.Zero())
	for _, x := range []float32{30, -20, 80} {
		world.Spawn(position.With(vec.Vec3{X: x}))
	}

	access := world.NewAccess()
	wolves, sheep := access.Query().With(wolf), access.Query().Without(wolf)
	hunters, prey := nearby.New(wolves, position, nearby.Config{}), nearby.New(sheep, position, nearby.Config{})
	targets := nearby.Gather(hunters, soa.Write(wolves, target))
	nearestPrey := nearby.Search{Among: prey, Filter: spatial.Filter{Nearest: 1, Radius: 50}}
	choose := func(_ systems.Context, b *nearby.Block) {
		for i, near := range b.Neighbours() {
			var chosen soa.Entity
			if len(near.Index) > 0 {
				chosen = prey.Entity(int(near.Index[0]))
			}
			targets.Set(i, chosen)
		}
	}
	schedule.Run("hunt", access, func(ctx systems.Context) error {
		if err := errors.Join(hunters.Build(ctx), prey.Build(ctx)); err != nil {
			return err
		}
		hunters.Search(ctx, nearestPrey, choose)
		return nil
	})

	if err := schedule.Step(nil); err != nil {
		panic(err)
	}
	chosen, _ := target.Get(hunter)
	fmt.Println(position.Get(chosen))
	// Output: {-20 0 0} true
}

// The first pass measures densities, and the second adds up an energy from them.
func ExampleSum() {
	world := soa.NewWorld()
	schedule := systems.NewSchedule(world, systems.Config{})
	position, density := transform.MotionOf(world).Position, soa.Whole[float32](world, "density")
	for _, x := range []float32{0, 0.75, 1.5} {
		world.Spawn(position.With(vec.Vec3{X: x}), density.Zero())
	}

	var q soa.Query
	index := nearby.New(&q, position, nearby.Config{})
	densities := nearby.Gather(index, soa.Write(&q, density))
	energy := nearby.NewSum[float32](index)
	measure := func(_ systems.Context, b *nearby.Block) {
		for i, near := range b.Neighbours() {
			densities.Set(i, float32(len(near.Index)))
		}
	}
	compare := func(_ systems.Context, b *nearby.Block) {
		measured := densities.Values() // as the first pass left them
		for i, near := range b.Pairs() {
			for _, j := range near.Index {
				energy.Add(b, measured[i]*measured[j])
			}
		}
	}
	schedule.Run("energy", q.Access(), func(ctx systems.Context) error {
		if err := index.Build(ctx); err != nil {
			return err
		}
		index.Each(ctx, 1, measure)
		index.Each(ctx, 1, compare)
		return nil
	})

	if err := schedule.Step(nil); err != nil {
		panic(err)
	}
	fmt.Println(energy.Value())
	// Output: 4
}
