package physics_test

import (
	"fmt"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/physics"
	"github.com/skein/skein/vec"
)

// A ball falls on a boulder, and bursts.
func Example() {
	world := soa.NewWorld()
	schedule := systems.NewSchedule(world, systems.Config{})

	p := physics.Module.Use(schedule)
	world.Spawn(p.Position.Zero(), p.Sphere.With(physics.Sphere{Radius: 2, Solid: true})) // with no mass, it is fixed
	ball := world.Spawn(
		p.Position.With(vec.Vec3{Y: 5}),
		p.Velocity.Zero(),
		p.Body.Zero(),
		p.Sphere.With(physics.Sphere{Radius: 0.5, Mass: 1, Solid: true, Reports: true}),
	)

	access := world.NewAccess()
	commands := access.Commands()
	p.Contact.Listen("burst", access, func(_ systems.Context, contacts []physics.Contact) error {
		for _, contact := range contacts {
			commands.At(0).Despawn(contact.Entity)
		}
		return nil
	})

	for world.Alive(ball) && schedule.Steps() < 600 {
		if err := schedule.Step(nil); err != nil {
			panic(err)
		}
	}
	fmt.Printf("after %.1f s\n", schedule.Time())
	// Output: after 0.7 s
}
