package systems_test

import (
	"fmt"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// advance runs n steps on the calling goroutine. An App runs them on its pool.
func advance(schedule *systems.Schedule, n int) {
	for range n {
		if err := schedule.Step(nil); err != nil {
			panic(err)
		}
	}
}

// Sparks burn down, and are despawned.
func Example() {
	world := soa.NewWorld()
	schedule := systems.NewSchedule(world, systems.Config{})
	life := soa.Whole[float32](world, "life")
	world.Spawn(life.With(0.5))
	world.Spawn(life.With(2))

	var q soa.Query
	lives := soa.Write(&q, life)
	commands := q.Access().Commands()
	schedule.Each("age", &q, func(ctx systems.Context, c soa.Chunk) {
		left := lives.In(c)
		for i, e := range c.Entities() {
			left[i] -= ctx.Dt()
			if left[i] <= 0 {
				commands.For(c).Despawn(e)
			}
		}
	})

	advance(schedule, 60)
	fmt.Println(q.Count(), "left after a second")
	// Output: 1 left after a second
}

// Each rabbit has young about once a second.
func ExampleSchedule_Each_births() {
	world := soa.NewWorld()
	schedule := systems.NewSchedule(world, systems.Config{})
	rabbit := soa.Tag(world, "rabbit")
	world.SpawnBatch(1000, rabbit.Zero())

	const breeding = 0 // a stream of random numbers; give each purpose its own
	rabbits := new(soa.Query).With(rabbit)
	commands := rabbits.Access().Commands()
	schedule.Each("breed", rabbits, func(ctx systems.Context, c soa.Chunk) {
		for _, e := range c.Entities() {
			random := ctx.Rand(e, breeding)
			if random.Float32() < ctx.Dt() {
				commands.For(c).Spawn(rabbit.Zero())
			}
		}
	})

	advance(schedule, 60)
	fmt.Printf("%.0f times as many\n", float64(rabbits.Count())/1000)
	// Output: 3 times as many
}

// A missile reads the position of another entity, its target.
func ExampleSchedule_Each() {
	world := soa.NewWorld()
	schedule := systems.NewSchedule(world, systems.Config{})
	motion := transform.Moving.Use(schedule)
	target := soa.Whole[soa.Entity](world, "target")
	ship := world.Spawn(motion.Position.With(vec.Vec3{Y: 100}))
	missile := world.Spawn(motion.Position.Zero(), motion.Velocity.Zero(), target.With(ship))

	var q soa.Query
	targets := soa.Read(&q, target)
	position := soa.Read(&q, motion.Position)
	velocity := soa.Write(&q, motion.Velocity)
	whereIs := soa.ReadLookup(q.Access(), motion.Position)
	schedule.Each("home in", &q, func(_ systems.Context, c soa.Chunk) {
		positions, velocities := position.In(c), velocity.In(c)
		for i, other := range targets.In(c) {
			if goal, found := whereIs.Get(other); found {
				velocities.Set(i, goal.Sub(positions.At(i)).ClampLength(60))
			}
		}
	}).Before(transform.Move)

	advance(schedule, 1)
	at, _ := motion.Position.Get(missile)
	fmt.Printf("%.1f\n", at)
	// Output: {0.0 1.0 0.0}
}

// A census runs once in 60 steps, and keeps its result in the world.
func ExampleSchedule_Run() {
	world := soa.NewWorld()
	schedule := systems.NewSchedule(world, systems.Config{})
	sheep := soa.Tag(world, "sheep")
	world.SpawnBatch(12, sheep.Zero())

	record := soa.NewSingleton(world, "largest herd", 0)
	herd := new(soa.Query).With(sheep)
	largest := soa.WriteSingleton(herd.Access(), record)
	schedule.Run("census", herd.Access(), func(systems.Context) error {
		largest.Set(max(largest.Get(), herd.Count()))
		return nil
	}).If(func(ctx systems.Context) bool { return ctx.Step()%60 == 0 })

	advance(schedule, 1)
	world.SpawnBatch(3, sheep.Zero())
	advance(schedule, 59)
	fmt.Println(record.Get())
	advance(schedule, 1)
	fmt.Println(record.Get())
	// Output:
	// 12
	// 15
}

func ExampleDevice_Action() {
	world := soa.NewWorld()
	schedule := systems.NewSchedule(world, systems.Config{})
	motion := transform.MotionOf(world)
	hero := world.Spawn(motion.Velocity.Zero())

	jump := schedule.Device().Action("jump", systems.KeySpace, systems.KeyUp)
	access := world.NewAccess()
	velocity := soa.WriteLookup(access, motion.Velocity)
	schedule.Run("jump", access, func(ctx systems.Context) error {
		if ctx.Input().Pressed(jump) {
			velocity.Set(hero, vec.Vec3{Y: 5})
		}
		return nil
	})

	schedule.Device().Press(systems.KeySpace)
	schedule.Sample()
	advance(schedule, 1)
	fmt.Println(motion.Velocity.Get(hero))
	// Output: {0 5 0} true
}
