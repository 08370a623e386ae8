package main

//go:generate go tool skeinc

import (
	"github.com/skein/skein/rule"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/animation"
	"github.com/skein/skein/systems/field"
	"github.com/skein/skein/systems/flow"
	"github.com/skein/skein/systems/steer"
	"github.com/skein/skein/vec"
)

const (
	crowdCost = 0.1             // what each archer adds to the cost of its cell
	jammed    = 1 + 4*crowdCost // the cost at which nobody can run
	creep     = 0.15            // the speed in a jam, and while shooting
)

// addCrowding makes crowded ground costly, so that an army uses every gap and does not queue at the nearest.
func (b *battle) addCrowding(schedule *systems.Schedule) {
	replanning := func(ctx systems.Context) bool { return ctx.Step()%replanEvery == 0 }

	var cost field.View
	access := schedule.World().NewAccess()
	b.Cost.Write(access, &cost)
	schedule.Run("level", access, func(systems.Context) error {
		cost.Fill(1)
		return nil
	}).If(replanning).Before("crowd")

	q := new(soa.Query).With(b.archer)
	position := soa.Read(q, b.Position)
	b.Cost.Deposit(schedule, "crowd", q, func(_ systems.Context, c soa.Chunk, out *field.Deposits) {
		positions := position.In(c)
		for i := range c.Len() {
			out.Add(positions.At(i), crowdCost)
		}
	}).If(replanning).Before(flow.Build)
}

func (b *battle) addPacing(schedule *systems.Schedule) {
	q, cost := new(soa.Query), new(field.View)
	b.Cost.Read(q.Access(), cost)
	addPace(schedule, q, cost, b.archer, b.Position, b.Velocity, b.steering.Agent, b.Heading, b.playback)
}

// pace slows an archer for the crowd ahead, so that the rear does not crush the front. It faces its enemy, or else
// the way that it goes, with strides that match its speed.
//
//skein:rule
func pace(
	env *field.View,
	step rule.Step,
	a archer,
	position, velocity vec.Vec3,
	agent *steer.Agent,
	heading *vec.Vec3,
	playback *animation.Playback,
) {
	facing := a.Aim
	agent.MaxSpeed = creep
	playback.Speed = 1
	if facing == (vec.Vec3{}) {
		room := (jammed - env.Sample(position.Add(heading.Scale(cellSize)))) / crowdCost
		agent.MaxSpeed = max(creep, runSpeed*min(room, 1))
		facing = velocity.Scale(1 / runSpeed)
		playback.Speed = facing.Length()
	}
	playback.Paused = playback.Speed == 0
	*heading = heading.Add(facing.Scale(10 * step.Dt)).Normalize()
}
