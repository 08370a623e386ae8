package systems_test

import (
	"fmt"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

// Two archers shoot at one troll, whose own job adds up the damage.
func ExampleEvent() {
	world := soa.NewWorld()
	schedule := systems.NewSchedule(world, systems.Config{})
	health := soa.Whole[int](world, "health")
	target := soa.Whole[soa.Entity](world, "target")
	troll := world.Spawn(health.With(10))
	world.SpawnBatch(2, target.With(troll))

	type Hit struct {
		Victim soa.Entity
		Damage int
	}
	hit := systems.NewEvent[Hit](schedule, "hit")

	var archers soa.Query
	targets := soa.Read(&archers, target)
	hits := hit.Publisher(archers.Access())
	schedule.Each("shoot", &archers, func(_ systems.Context, c soa.Chunk) {
		out := hits.For(c)
		for _, victim := range targets.In(c) {
			out.Publish(Hit{Victim: victim, Damage: 3})
		}
	})

	var victims soa.Query
	healths := soa.Write(&victims, health)
	inbox := hit.Inbox(victims.Access(), func(h *Hit) soa.Entity { return h.Victim })
	schedule.Each("bleed", &victims, func(_ systems.Context, c soa.Chunk) {
		left := healths.In(c)
		for i, e := range c.Entities() {
			for _, h := range inbox.For(e) {
				left[i] -= h.Damage
			}
		}
	})

	hit.Listen("log", nil, func(ctx systems.Context, all []Hit) error {
		fmt.Println(len(all), "hits in step", ctx.Step())
		return nil
	})

	advance(schedule, 1)
	fmt.Println(health.Get(troll))
	// Output:
	// 2 hits in step 0
	// 4 true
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
	advance(schedule, 1)
	// Output: entity 1 no longer needs voice 4
}
