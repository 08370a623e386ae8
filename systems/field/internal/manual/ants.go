// Package manual holds what the docs show of fields.
package manual

//go:generate go tool skeinc

import (
	"github.com/skein/skein/rule"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/field"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

type surroundings struct{ Scent field.View }

//skein:rule
func sniff(env *surroundings, step rule.Step, position vec.Vec3, velocity *vec.Vec3) {
	uphill := env.Scent.Gradient(position)
	*velocity = velocity.Add(uphill.Scale(step.Dt)).Normalize()
}

// AddAnts makes whatever moves leave a scent, and turn towards that of others.
func AddAnts(schedule *systems.Schedule, lattice field.Lattice) field.Field {
	motion := transform.Moving.Use(schedule)

	scent := field.New(schedule.World(), "scent", lattice, 0)
	scent.Diffuse(schedule, "spread", field.Diffusion{Rate: 2, Decay: 0.5})

	var ants soa.Query
	position := soa.Read(&ants, motion.Position)
	scent.Deposit(schedule, "mark", &ants, func(ctx systems.Context, c soa.Chunk, out *field.Deposits) {
		positions := position.In(c)
		for i := range c.Len() {
			out.Add(positions.At(i), ctx.Dt())
		}
	})

	var noses soa.Query
	var env surroundings
	scent.Read(noses.Access(), &env.Scent)
	addSniff(schedule, &noses, &env, motion.Position, motion.Velocity).Before(transform.Move)
	return scent
}
