package main

import (
	"github.com/skein/skein"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

const (
	players = 2
	seed    = 1
)

// A rally is an order: a player's ships make for a point, and one more is launched.
type rally struct{ Point vec.Vec3 }

type ship struct {
	Player int
	Goal   vec.Vec3
}

// addGame adds the rules to an App, and returns its input. The rules know nothing of rollback:
// it is enough that all their state is in the world.
func addGame(app *skein.App) *systems.Orders[rally] {
	schedule := app.Schedule()
	motion := transform.Moving.Use(schedule)
	fleet := soa.Whole[ship](app.World(), "ship")
	orders := systems.NewOrders[rally](schedule, "rally")

	launching := app.World().NewAccess()
	commands := launching.Commands()
	schedule.Run("launch", launching, func(systems.Context) error {
		for _, o := range orders.Current() {
			commands.At(0).Spawn(fleet.With(ship{o.Player, o.Value.Point}), motion.Position.Zero(), motion.Velocity.Zero())
		}
		return nil
	})

	var q soa.Query
	ships, position, velocity := soa.Write(&q, fleet), soa.Read(&q, motion.Position), soa.Write(&q, motion.Velocity)
	schedule.Each("steer", &q, func(ctx systems.Context, c soa.Chunk) {
		s, p, v := ships.In(c), position.In(c), velocity.In(c)
		for i := range s {
			for _, o := range orders.Current() {
				if o.Player == s[i].Player {
					s[i].Goal = o.Value.Point
				}
			}
			v.Set(i, v.At(i).Lerp(s[i].Goal.Sub(p.At(i)), ctx.Dt()))
		}
	}).Before(transform.Move)
	return orders
}
