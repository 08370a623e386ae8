package systems_test

import (
	"fmt"
	"slices"

	"github.com/skein/skein/profiler"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

func ExampleContext_Zone() {
	world := soa.NewWorld()
	scores := soa.NewSingleton(world, "scores", []int32{30, 10, 20})
	schedule := systems.NewSchedule(world, systems.Config{Profiler: profiler.New(profiler.Config{})})
	access := world.NewAccess()
	table := soa.WriteSingleton(access, scores)

	sorted := schedule.Profiler().Counter("scores sorted") // once, at set-up
	schedule.Run("rank", access, func(ctx systems.Context) error {
		sorting := ctx.Zone("sort")
		sorting.Begin(ctx.Lane())
		slices.Sort(table.Get())
		sorting.End(ctx.Lane())
		sorted.Add(len(table.Get()))
		return nil
	})

	for range 10 {
		schedule.Profiler().BeginFrame() // an App does this for you
		if err := schedule.Step(nil); err != nil {
			panic(err)
		}
		schedule.Profiler().EndFrame(profiler.Outcome{})
	}
	capture := schedule.Profiler().Capture()
	for _, zone := range capture.Zones {
		if zone.Name == "sort" {
			fmt.Println(zone.Name, "ran", zone.Wall.Count, "times inside", zone.Group)
		}
	}
	fmt.Println(capture.Counters[0].Name, capture.Counters[0].Total)
	// Output:
	// sort ran 10 times inside rank
	// scores sorted 30
}

// The result is the same on every processor, and whichever worker visits an entity.
func ExampleContext_Rand() {
	world := soa.NewWorld()
	heading := soa.Whole[float32](world, "heading")
	ant := world.Spawn(heading.With(0))
	schedule := systems.NewSchedule(world, systems.Config{Seed: 1})

	var q soa.Query
	headings := soa.Write(&q, heading)
	const turnStream = 0 // use another number for each purpose
	schedule.Each("wander", &q, func(ctx systems.Context, c soa.Chunk) {
		angles := headings.In(c)
		for i, e := range c.Entities() {
			random := ctx.Rand(e, turnStream)
			angles[i] += float32(random.Range(-3, 3) * ctx.Dt()) // the conversion prevents fusing
		}
	})

	for range 100 {
		if err := schedule.Step(nil); err != nil {
			panic(err)
		}
	}
	angle, _ := heading.Get(ant)
	fmt.Println(angle, vec.Sin(angle))
	// Output: -0.19537339 -0.19413283
}
