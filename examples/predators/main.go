// Predators hunts, grazes, breeds and starves 100,000 animals on a flat world that wraps around.
// It shows a compiled rule that marks entities, events between entities, and births and
// deaths from plain loops over chunks.
//
//	go run ./examples/predators run savanna --screenshot savanna.png
//	go run ./examples/predators run savanna --entities 5000 --steps 3000 --series counts.csv
//	go run ./examples/predators verify savanna --entities 5000
package main

import (
	"github.com/skein/skein"
	"github.com/skein/skein/cli"
)

type params struct {
	Sight   float32 `help:"how far an animal sees"`
	Grazing float32 `help:"energy a second for prey with no other in sight"`
	Hunger  float32 `help:"energy a second that every animal burns"`
	Meal    float32 `help:"energy that a predator gets from a kill"`
}

var scenario = skein.Define(skein.Recipe[params]{
	Name:           "savanna",
	Description:    "predators and prey on a flat, periodic world",
	Params:         params{Sight: 1.5, Grazing: 1.5, Hunger: 0.15, Meal: 0.45},
	Entities:       100_000,
	BytesPerEntity: 600,
	Setup:          setUp,
})

func main() { cli.Main(scenario) }
