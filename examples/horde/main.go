// Horde is a battle of 50,000 archers. Two armies find their way through a field of ruins, keep apart, shoot at the
// nearest enemy in sight, and fall. It shows flow fields, steering, a search among another set, and an animated
// model with levels of detail.
//
//	go run ./examples/horde run horde --steps 900 --screenshot horde.png
//	go run -tags gl ./examples/horde view horde
//	go run ./examples/horde verify horde --entities 5000
package main

import (
	"github.com/skein/skein"
	"github.com/skein/skein/cli"
)

type params struct {
	Range  float32 `help:"how far an archer shoots"`
	Reload float32 `help:"mean seconds between two shots"`
	Health int32   `help:"how many arrows kill"`
	Ruins  float32 `help:"the share of the plots between the armies that have a ruin"`
}

var scenario = skein.Define(skein.Recipe[params]{
	Name:           "horde",
	Description:    "two armies of archers among ruins",
	Params:         params{Range: 26, Reload: 1.6, Health: 2, Ruins: 0.6},
	Entities:       50_000,
	BytesPerEntity: 1000,
	Setup:          setUp,
})

func main() { cli.Main(scenario) }
