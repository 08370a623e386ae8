package main

import (
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/flow"
	"github.com/skein/skein/systems/nearby"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// An arrow hits its target if it lands near enough.
type arrow struct {
	Target  soa.Entity
	Seconds float32 // until it lands
}

const (
	arrowSpeed = 20 // over the ground
	gravity    = 20
	hitRadius  = 0.8
	scatter    = 3   // the most that a shot goes wide
	lookEvery  = 0.4 // seconds, for an archer with no enemy in sight
)

var chest = vec.Vec3{Y: 1.3}

// addShooting lets each archer of one army that is ready shoot at its nearest enemy, or else march on. Few are ready in
// any one step, so each asks the index by itself. The armies take turns, which halves the cost of their indexes.
func (b *battle) addShooting(schedule *systems.Schedule, own side) {
	q := new(soa.Query).With(b.army[own])
	archers, playback := soa.Write(q, b.archer), soa.Write(q, b.playback)
	position, commands := soa.Read(q, b.Position), q.Access().Commands()
	enemies := nearby.New(q.Access().Query().With(b.army[own.enemy()]), b.Position, nearby.Config{})
	var walls flow.View
	b.Read(q.Access(), &walls)

	sight := func(at vec.Vec3) (enemy spatial.Hit, found bool) {
		if walls.Distance(uint8(own), at) > 1.5*b.Range { // which spares the rear a search
			return enemy, false
		}
		enemy, found = enemies.Closest(at, spatial.Filter{Radius: b.Range})
		return enemy, found && walls.LineOfSight(at, at.Add(enemy.Offset))
	}

	var step systems.Context
	visit := func(_ *jobs.Worker, c soa.Chunk) {
		all, playbacks, positions := archers.In(c), playback.In(c), position.In(c)
		sinceLastTurn := float32(2 * step.Dt())
		for i := range all {
			a := &all[i]
			a.Reload -= sinceLastTurn
			if a.Reload > 0 {
				continue
			}
			at, r := positions.At(i), step.Rand(c.Entities()[i], reloading)
			if enemy, found := sight(at); found {
				miss := r.UnitVec2().Scale(r.Range(0, scatter))
				offset := enemy.Offset.Add(xyz(miss.X, 0, miss.Y))
				b.shoot(commands.For(c), own, at, offset, enemies.Entity(enemy.Index))
				a.Aim = enemy.Offset.Normalize()
				a.Reload = b.Reload * r.Range(0.7, 1.3)
				playbacks[i].PlayOnce(shooting, 0.15)
				playbacks[i].Time = 0
			} else {
				a.Aim = vec.Vec3{}
				a.Reload = lookEvery * r.Range(0.7, 1.3)
				playbacks[i].Play(running, 0.3)
			}
		}
	}
	schedule.Run(names[own]+" shoots", q.Access(), func(ctx systems.Context) error {
		if err := enemies.Build(ctx); err != nil {
			return err
		}
		step = ctx
		q.Each(ctx.Worker(), visit)
		return nil
	}).If(func(ctx systems.Context) bool { return side(ctx.Step()%2) == own })
}

func (b *battle) shoot(out *soa.Buffer, own side, from, offset vec.Vec3, target soa.Entity) {
	seconds := max(offset.Length()/arrowSpeed, 0.05)
	velocity := offset.Scale(1 / seconds)
	velocity.Y = gravity * seconds / 2
	out.Spawn(
		b.arrow.With(arrow{Target: target, Seconds: seconds}),
		b.Position.With(from.Add(chest)),
		b.Velocity.With(velocity),
		b.DrawnPoint.Zero(),
		b.Renderable.With(b.art.arrows[own]),
	)
}

// addArrows flies the arrows and settles their hits. It is serial, since several may hit one archer.
func (b *battle) addArrows(schedule *systems.Schedule, soldiers int) {
	var q soa.Query
	arrows, velocity, position := soa.Write(&q, b.arrow), soa.Write(&q, b.Velocity), soa.Read(&q, b.Position)
	access := q.Access()
	archers, playbacks := soa.WriteLookup(access, b.archer), soa.WriteLookup(access, b.playback)
	positions, commands := soa.ReadLookup(access, b.Position), access.Commands()

	// The dead keep what draws them, and cost next to nothing.
	living := []soa.AnyComponent{
		b.archer, b.army[west], b.army[east], b.Velocity, b.DrawnPoint,
		b.steering.Agent, b.steering.Apart, b.Follow, b.Goal,
	}
	schedule.World().Reserve(soldiers, b.Position, b.Model, b.Heading, b.playback)
	schedule.World().Reserve(soldiers/4, b.arrow, b.Position, b.Velocity, b.DrawnPoint, b.Renderable)

	land := func(target soa.Entity, at vec.Vec3) {
		a := archers.Pointer(target)
		stands, _ := positions.Get(target)
		if a == nil || stands.Add(chest).Sub(at).Length() > hitRadius {
			return
		}
		a.Health--
		if a.Health == 0 {
			p := playbacks.Pointer(target)
			p.PlayOnce(falling, 0.1)
			p.Speed = 1
			commands.At(0).Exchange(target, living)
		}
	}
	schedule.Run("fly", access, func(ctx systems.Context) error {
		for c := range q.Chunks() {
			flying, rising := arrows.In(c), velocity.In(c).Y
			for i, e := range c.Entities() {
				rising[i] -= float32(gravity * ctx.Dt())
				flying[i].Seconds -= ctx.Dt()
				if flying[i].Seconds <= 0 {
					land(flying[i].Target, position.In(c).At(i))
					commands.At(0).Despawn(e)
				}
			}
		}
		return nil
	}).After(transform.Move, "pace")
}
