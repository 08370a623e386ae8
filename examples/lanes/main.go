// Lanes is a tug of war between two portals in a graveyard.
//
//	go run -tags gl,audio ./examples/lanes                       # play it
//	go run ./examples/lanes run lanes --steps 36000 --json       # computer against computer
//	go run ./examples/lanes run lanes --set armies=50000         # a stress test
package main

import (
	"errors"

	"github.com/skein/skein"
	"github.com/skein/skein/cli"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/audio"
	"github.com/skein/skein/systems/particles"
	"github.com/skein/skein/systems/physics"
	"github.com/skein/skein/systems/steer"
	"github.com/skein/skein/systems/ui"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

type params struct {
	Armies int     `help:"keep this many units on a larger field, with no end"`
	Portal int32   `help:"health of each portal"`
	Income float32 `help:"money for each side in a second, at the start"`
	Menu   bool    `help:"show the menu over the computers' match"`
}

// game is the handles that the systems share.
type game struct {
	*skein.Stage
	*visibility.Visibility
	params
	field
	art
	steer     *steer.Steering
	physics   *physics.Physics
	particles *particles.Particles
	audio     *audio.Audio
	ui        *ui.UI

	unit     soa.Component[unit, []unit]
	inDialog soa.Component[struct{}, struct{}]
	match    soa.Singleton[match]
	blows    *systems.Event[blow]
	fates    *systems.Event[fate]
}

var gravity = vec.Vec3{Y: -30}

func newGame(stage *skein.Stage, p *params) (*game, error) {
	if p.Armies < 0 || p.Armies > 5_000_000 || p.Portal < 1 || p.Income < 0 || p.Income > 1e6 {
		return nil, errors.New("armies must be from 0 to 5000000, portal at least 1, and income from 0 to 1000000")
	}
	s, w := stage.Schedule(), stage.World()
	g := &game{
		Stage: stage, Visibility: visibility.Module.Use(s), params: *p, field: newField(p.Armies), ui: ui.Module.Use(s), audio: audio.Module.Use(s),
		unit: soa.Whole[unit](w, "unit"), match: soa.NewSingleton(w, "match", match{}), blows: systems.NewEvent[blow](s, "blow"), fates: systems.NewEvent[fate](s, "fate"),
		inDialog: soa.Tag(w, "in dialog"),
	}
	var errs [3]error
	// Keeping neighbours near in memory pays from about 50,000 units.
	g.steer, errs[0] = steer.Module.Install(s, steer.Settings{Plane: vec.Vec3{Y: 1}, Reorder: true})
	g.physics, errs[1] = physics.Module.Install(s, physics.Settings{Gravity: gravity, Reorder: true})
	g.particles, errs[2] = particles.Module.Install(s, particles.Settings{Limit: 20_000})
	if err := errors.Join(errors.Join(errs[:]...), g.load(stage.Assets())); err != nil {
		return nil, err
	}
	g.addFighting()
	g.addMatch()
	g.addHUD()
	g.furnish()
	stage.SetEntities(w.Len() + p.Armies)
	return g, nil
}

func lanes(then func(g *game)) *skein.Scenario {
	return skein.Define(skein.Recipe[params]{
		Name: "lanes", Description: "a tug of war between two portals", Assets: "assets", Entities: 1,
		Params: params{Portal: 100, Income: 22, Menu: true},
		Setup: func(stage *skein.Stage, p *params) error {
			g, err := newGame(stage, p)
			if err == nil {
				then(g)
			}
			return err
		},
	})
}

func main() {
	cli.Program{Scenarios: []*skein.Scenario{lanes((*game).addMetrics)}, Default: []string{"view", "lanes"}}.Main()
}
