package systems_test

import (
	"fmt"
	"time"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

func Example() {
	world := soa.NewWorld()
	fuse := soa.Whole[float32](world, "fuse")
	world.Spawn(fuse.With(0.04))

	schedule := systems.NewSchedule(world, systems.Config{})
	bang := systems.NewEvent[soa.Entity](schedule, "bang")

	var q soa.Query
	fuses, bangs, commands := soa.Write(&q, fuse), bang.Publisher(q.Access()), q.Access().Commands()
	schedule.Each("burn", &q, func(ctx systems.Context, c soa.Chunk) {
		left := fuses.In(c)
		for i, e := range c.Entities() {
			if left[i] -= ctx.Dt(); left[i] <= 0 {
				bangs.For(c).Publish(e)
				commands.For(c).Despawn(e)
			}
		}
	})
	bang.Listen("announce", nil, func(ctx systems.Context, events []soa.Entity) error {
		fmt.Println("step", ctx.Step(), events)
		return nil
	})

	clock := systems.NewClock(systems.ClockConfig{})
	for range clock.Advance(70 * time.Millisecond).Steps {
		if err := schedule.Step(nil); err != nil {
			panic(err)
		}
	}
	// Output: step 2 [entity 1]
}

func ExampleObserve() {
	world := soa.NewWorld()
	voice := soa.Whole[int](world, "voice")
	schedule := systems.NewSchedule(world, systems.Config{})

	silenced := systems.Observe(schedule, "silenced", soa.RemovedValues(voice))
	silenced.Listen("free voices", nil, func(_ systems.Context, removals []soa.Removal[int]) error {
		for _, removal := range removals {
			fmt.Println(removal.Entity, "no longer needs voice", removal.Value)
		}
		return nil
	})

	world.Despawn(world.Spawn(voice.With(4)))
	if err := schedule.Step(nil); err != nil {
		panic(err)
	}
	// Output: entity 1 no longer needs voice 4
}
