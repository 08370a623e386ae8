package scene_test

import (
	"fmt"
	"log"

	"github.com/skein/skein/scene"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/physics"
)

// A level is loaded from a folder of assets. It has a component of the program's own.
func ExampleManager_Follow() {
	schedule := systems.NewSchedule(soa.NewWorld(), systems.Config{})
	const folder = "testdata/troll"

	type Health struct{ Points, MaxPoints int32 }
	health := soa.Whole[Health](schedule.World(), "health") // in the file: "health": {"points": 30, "max_points": 50}

	scenes := scene.Module.Use(schedule)
	scenes.Offer(physics.Module) // the modules that the file may list
	if err := schedule.Assets().Open(folder); err != nil {
		log.Fatal(err)
	}
	if err := scenes.Follow("level.json", nil); err != nil {
		log.Fatal(err)
	}

	for _, e := range new(soa.Query).With(health).AppendEntities(nil) {
		name, _ := scenes.Name.Get(e)
		h, _ := health.Get(e)
		fmt.Println(name, h)
	}
	_, installed := physics.Module.Installed(schedule)
	fmt.Println("physics is installed:", installed)
	// Output:
	// Troll {30 50}
	// physics is installed: true
}
