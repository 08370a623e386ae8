package skein_test

import (
	"context"
	"fmt"
	"time"

	"github.com/skein/skein"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// A loop of one's own hands the App the time that each frame took.
func Example() {
	app := skein.New(skein.Config{})
	motion := transform.Moving.Use(app.Schedule())
	ball := app.World().Spawn(motion.Position.Zero(), motion.Velocity.With(vec.Vec3{X: 60}))
	must(app.Start())
	for range 10 {
		must(app.Frame(25 * time.Millisecond))
	}
	fmt.Println(motion.Position.Get(ball))
	must(app.Stop())
	// Output: {15 0 0} true
}

// Another engine owns the window and the loop. Its frames are shorter than a step, so it draws blended positions.
func ExampleApp_Frame() {
	drawSprite := func(x, y float32) { fmt.Printf("%.1f %.1f\n", x, y) }

	app := skein.New(skein.Config{Rate: 10})
	motion := transform.Moving.Use(app.Schedule())
	poses := transform.Placing.Use(app.Schedule())
	app.World().Spawn(motion.Position.Zero(), motion.Velocity.With(vec.Vec3{X: 10}), poses.DrawnPoint.Zero())
	must(app.Start())

	var sprites soa.Query
	drawn := soa.Read(&sprites, poses.DrawnPoint)
	onFrame := func(elapsed time.Duration) error {
		if err := app.Frame(elapsed); err != nil {
			return err
		}
		for c := range sprites.Chunks() {
			at := drawn.In(c)
			for i := range c.Len() {
				drawSprite(at.X[i], at.Y[i])
			}
		}
		return nil
	}

	must(onFrame(130 * time.Millisecond))
	must(onFrame(40 * time.Millisecond))
	must(onFrame(40 * time.Millisecond))
	must(app.Stop())
	// Output:
	// 0.3 0.0
	// 0.7 0.0
	// 1.1 0.0
}

// An order for step 0 arrives after step 2. The App goes back, and runs the steps again with it.
func ExampleApp_Restore() {
	app := skein.New(skein.Config{})
	gold := soa.NewSingleton(app.World(), "gold", 0)

	deposits := systems.NewOrders[int](app.Schedule(), "deposit")
	access := app.World().NewAccess()
	balance := soa.WriteSingleton(access, gold)
	app.Schedule().Run("bank", access, func(systems.Context) error {
		balance.Set(2 * balance.Get())
		for _, order := range deposits.Current() {
			balance.Set(balance.Get() + order.Value)
		}
		return nil
	})
	must(app.Start())

	var before skein.Snapshot
	app.Save(&before)
	for range 3 {
		must(app.Step())
	}
	fmt.Println(gold.Get()) // 0

	const step, player, amount = 0, 1, 5
	must(deposits.Submit(step, player, amount))
	app.Restore(&before)
	for range 3 {
		must(app.Rerun())
	}
	fmt.Println(gold.Get()) // 20, as if the order had come on time

	must(app.Stop())
	// Output:
	// 0
	// 20
}

// A program or a test can run a scenario with no command line.
func ExampleScenario_Start() {
	type settings struct {
		Speed float32 `help:"of the ball, in metres a second"`
	}
	scenario := skein.Define(skein.Recipe[settings]{
		Name:   "roll",
		Params: settings{Speed: 1},
		Setup: func(stage *skein.Stage, set *settings) error {
			motion := transform.Moving.Use(stage.Schedule())
			ball := stage.World().Spawn(motion.Position.Zero(), motion.Velocity.With(vec.Vec3{X: set.Speed}))
			stage.AddMetric("distance", func() float64 {
				at, _ := motion.Position.Get(ball)
				return float64(at.X)
			})
			return nil
		},
	})

	app := skein.New(skein.Config{Seed: 7})
	stage, err := scenario.Start(app, skein.Options{Entities: new(1), Set: []string{"speed=30"}})
	must(err)
	must(stage.Run(context.Background(), skein.Loop{Steps: 120}))
	fmt.Println(stage.Metrics())
	must(stage.Stop())
	// Output: [{distance 60}]
}
