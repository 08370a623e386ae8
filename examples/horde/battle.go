package main

import (
	"errors"

	"github.com/skein/skein"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/animation"
	"github.com/skein/skein/systems/field"
	"github.com/skein/skein/systems/flow"
	"github.com/skein/skein/systems/steer"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

// A side is an army. Its number is also that of its flow.
type side uint8

const (
	west side = iota
	east
)

var names = [...]string{west: "west", east: "east"}

func (s side) enemy() side { return 1 - s }

// forward returns the way to the enemy, at the start.
func (s side) forward() vec.Vec3 { return vec.Vec3{X: 1 - 2*float32(s)} }

// An archer is a soldier who is still alive.
type archer struct {
	Aim    vec.Vec3 // the direction of the last shot, or zero on the march
	Reload float32  // seconds until it next looks for an enemy
	Health int32
}

// Lengths are in metres.
const (
	company     = 12  // archers stand in squares of this many a side
	spacing     = 1.4 // between two of them
	plot        = (company + 2) * spacing
	noMansLand  = 2 * plot // from the middle to each army
	cellSize    = 2
	replanEvery = 30 // steps
	runSpeed    = 4.5
)

// Streams of random numbers, one for each purpose.
const (
	mustering = iota
	building
	reloading
)

// A battle is what the systems share. None of it changes after set-up.
type battle struct {
	params
	*visibility.Visibility
	*flow.Flows
	steering *steer.Steering
	playback soa.Component[animation.Playback, []animation.Playback]
	archer   soa.Component[archer, []archer]
	army     [2]soa.Component[struct{}, struct{}] // a tag for the living of each side
	arrow    soa.Component[arrow, []arrow]
	art      art

	abreast int      // companies in an army's front
	extent  vec.Vec3 // of the ground, from its middle
}

func setUp(stage *skein.Stage, p *params) error {
	if !(p.Range > 0 && p.Reload > 0 && p.Health > 0) {
		return errors.New("range, reload and health must be above 0")
	}
	schedule, world := stage.Schedule(), stage.World()
	companies := stage.Entities()/2/(company*company) + 1
	b := &battle{params: *p, abreast: int(vec.Sqrt(float32(3*companies))) + 1}
	b.extent.X = noMansLand + float32(float32(companies/b.abreast+2)*plot)
	b.extent.Z = float32(b.abreast+1) * plot / 2

	var err error
	b.steering, err = steer.Module.Install(schedule, steer.Settings{Plane: vec.Vec3{Y: 1}, Reorder: true})
	if err != nil {
		return err
	}
	ground := field.Lattice{
		Origin:   b.extent.Scale(-1),
		CellSize: cellSize,
		Cells:    field.Coords{X: int32(2 * b.extent.X / cellSize), Z: int32(2 * b.extent.Z / cellSize)},
	}
	b.Flows, err = flow.Module.Install(schedule, flow.Settings{Lattice: ground, Flows: 2, Interval: replanEvery})
	if err != nil {
		return err
	}
	b.Visibility = visibility.Module.Use(schedule)
	b.playback = animation.Module.Use(schedule).Playback
	b.archer = soa.Whole[archer](world, "archer")
	b.arrow = soa.Whole[arrow](world, "arrow")
	b.army[west] = soa.Tag(world, names[west])
	b.army[east] = soa.Tag(world, names[east])
	b.art = newArt(stage.Assets())

	b.addScenery(stage)
	b.muster(stage)
	b.addCrowding(schedule)
	b.addPacing(schedule)
	for own, name := range names {
		b.addShooting(schedule, side(own))
		living := new(soa.Query).With(b.army[own])
		stage.AddMetric(name, func() float64 { return float64(living.Count()) })
	}
	b.addArrows(schedule, stage.Entities())
	return nil
}

// muster draws the armies up in companies.
func (b *battle) muster(stage *skein.Stage) {
	s := b.steering
	for i := range stage.Entities() {
		own, place := side(i%2), i/2
		square, within := place/(company*company), place%(company*company)
		rank := square/b.abreast*(company+2) + within/company
		file := square%b.abreast*(company+2) + within%company
		at := own.forward().Scale(-noMansLand - float32(float32(rank)*spacing))
		at.Z = float32(float32(file-b.abreast*(company+2)/2+1) * spacing)

		r := vec.NewRand(stage.Schedule().Seed(), 0, uint64(i), mustering)
		stage.World().Spawn(
			b.army[own].Zero(),
			b.archer.With(archer{Health: b.Health, Reload: r.Range(0, b.Reload)}),
			b.Position.With(at),
			b.Velocity.Zero(),
			s.Agent.With(steer.Agent{MaxAcceleration: 12}),
			s.Apart.With(steer.Apart{Distance: 1.1, Weight: 4}),
			b.Follow.With(flow.Follow{Flow: uint8(own)}),
			b.Goal.With(flow.Goal{Flow: uint8(own.enemy())}), // so each army heads for the nearest of the other
			b.Model.With(b.art.archers[own]),
			b.Heading.With(own.forward()),
			b.DrawnPoint.Zero(),
			b.playback.With(animation.Playback{Clip: running, Stagger: true}),
		)
	}
}
