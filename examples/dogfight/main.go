// Dogfight is a biplane against a squadron. Its level is a scene file, and a script flies the enemies.
//
//	go run -tags gl,audio ./examples/dogfight                                     # play it
//	go run ./examples/dogfight run dogfight --steps 3600                          # the script flies both sides
//	go run -tags gl,editor ./examples/dogfight edit examples/dogfight/assets/level.json
package main

import (
	"github.com/skein/skein"
	"github.com/skein/skein/cli"
	"github.com/skein/skein/scene"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/audio"
	"github.com/skein/skein/systems/particles"
	"github.com/skein/skein/systems/physics"
	"github.com/skein/skein/systems/script"
	"github.com/skein/skein/systems/ui"
)

var modules = []systems.AnyModule{physics.Module, particles.Module, audio.Module, ui.Module, script.Module, rules}

type params struct {
	Level string `help:"the scene, within the assets"`
}

var dogfight = skein.Define(skein.Recipe[params]{
	Name: "dogfight", Description: "a biplane against a squadron", Assets: "assets", Entities: 1, Params: params{"level.json"},
	Setup: func(stage *skein.Stage, p *params) error {
		scenes := scene.Module.Use(stage.Schedule())
		scenes.Offer(modules...)
		if err := scenes.Follow(p.Level, func(*scene.Instance) error { return scenes.Expand(1) }); err != nil {
			return err
		}
		g := rules.Use(stage.Schedule())
		g.quit = stage.Quit
		stage.SetEntities(stage.World().Len())
		stage.AddMetric("score", func() float64 { return float64(g.round.Get().Score) })
		stage.AddMetric("enemies", func() float64 { return float64(g.round.Get().Enemies) })
		return nil
	},
})

func main() {
	cli.Program{Scenarios: []*skein.Scenario{dogfight}, Modules: modules, Default: []string{"view", "dogfight"}}.Main()
}
