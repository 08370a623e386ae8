package skein_test

import (
	"fmt"
	"time"

	"github.com/skein/skein"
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

func ExampleApp_Restore() {
	app := skein.New(skein.Config{})
	motion := transform.Moving.Use(app.Schedule())
	app.World().Spawn(motion.Position.Zero(), motion.Velocity.With(vec.Vec3{X: 1}))
	must(app.Start())

	var before skein.Snapshot
	app.Save(&before)
	must(app.Step())
	first := app.Hash()

	app.Restore(&before)
	must(app.Rerun())
	fmt.Println(app.Hash() == first)
	must(app.Stop())
	// Output: true
}
