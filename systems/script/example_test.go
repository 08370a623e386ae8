package script_test

import (
	"fmt"
	"log"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/script"
)

// A script in a folder of assets burns a unit of fuel in each step.
func ExampleScripts_Add() {
	schedule := systems.NewSchedule(soa.NewWorld(), systems.Config{})
	fuel := soa.Whole[float32](schedule.World(), "fuel")
	rocket := schedule.World().Spawn(fuel.With(10))
	if err := schedule.Assets().Open("testdata/burn"); err != nil {
		log.Fatal(err)
	}

	scripts := script.Module.Use(schedule)
	burn, _, err := script.Sources.Load(schedule.Assets(), "burn.lua")
	if err != nil {
		log.Fatal(err)
	}
	if _, err := scripts.Add(burn); err != nil {
		log.Fatal(err)
	}

	if err := schedule.Step(nil); err != nil {
		log.Fatal(err)
	}
	fmt.Println(fuel.Get(rocket))
	// Output: 9 true
}
