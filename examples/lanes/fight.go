package main

import (
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/nearby"
	"github.com/skein/skein/systems/physics"
	"github.com/skein/skein/systems/steer"
	"github.com/skein/skein/vec"
)

// A blow is one unit's damage to another.
type blow struct {
	Victim soa.Entity
	Damage int32
	From   kind
	At     vec.Vec3
}

// A fate is the end of a unit: by death, or at the far portal.
type fate struct {
	Kind    kind
	Side    uint8
	Arrived bool
	At      vec.Vec3
}

// fighting is the system in which every unit looks around and acts, in parallel. It changes
// others only through blows.
type fighting struct {
	*game
	index    *nearby.Index
	everyone *nearby.Copy[unit, []unit]
	ctx      systems.Context

	own                soa.Column[unit, []unit]
	position, velocity soa.Column[vec.Vec3, vec.Vec3s]
	seek               soa.Column[steer.Seek, []steer.Seek]
	agent              soa.Column[steer.Agent, []steer.Agent]
	body               soa.Column[physics.Body, []physics.Body]
	out                *systems.Publisher[blow]
}

// An actor is one unit's turn.
type actor struct {
	*unit
	*breed
	at, velocity vec.Vec3
	goal         *vec.Vec3
	blows        *systems.Outbox[blow]
}

func (g *game) addFighting() {
	q := new(soa.Query)
	f := &fighting{
		game: g, index: nearby.New(q, g.Position, nearby.Config{}), own: soa.Write(q, g.unit), position: soa.Write(q, g.Position), velocity: soa.Write(q, g.Velocity),
		seek: soa.Write(q, g.steer.Seek), agent: soa.Write(q, g.steer.Agent), body: soa.Write(q, g.physics.Body), out: g.blows.Publisher(q.Access()),
	}
	f.everyone = nearby.Gather(f.index, f.own)
	visit := f.actInChunk
	g.Schedule().Run("fight", q.Access(), func(ctx systems.Context) error {
		f.ctx = ctx
		err := f.index.Build(ctx)
		if err == nil {
			q.Each(ctx.Worker(), visit)
		}
		return err
	}).Early()
	g.addSuffering()
}

func (f *fighting) actInChunk(_ *jobs.Worker, c soa.Chunk) {
	units, positions, velocities, seeks, agents, bodies := f.own.In(c), f.position.In(c), f.velocity.In(c), f.seek.In(c), f.agent.In(c), f.body.In(c)
	for i, e := range c.Entities() {
		a := actor{&units[i], &breeds[units[i].Kind], positions.At(i), velocities.At(i), &seeks[i].Goal.Point, f.out.For(c)}
		switch a.Reload -= f.ctx.Dt(); {
		case a.Flight > 0:
			f.fly(&a)
		case (f.ctx.Step()+e.ID())%6 == 0: // nobody needs to think in every step
			f.think(&a)
		}
		if agents[i].MaxSpeed, bodies[i].Weightless = a.speed, a.Flight <= 0; a.Flight > 0 {
			agents[i].MaxSpeed, *a.goal = 100, a.at.Add(a.velocity)
			seeks[i].Weight = 1e-9
		} else {
			a.at.Y, a.velocity.Y, seeks[i].Weight = 0, 0, 1
		}
		positions.Set(i, a.at)
		velocities.Set(i, a.velocity)
	}
}

// nearest returns the number of the nearest enemy on the ground of the same lane, and the gap
// between their bodies.
func (f *fighting) nearest(a *actor) (enemy int, gap float32) {
	enemy, gap = -1, a.sight
	for j, offset := range f.index.Near(a.at, a.sight+1) {
		other := &f.everyone.Values()[j]
		if other.Side != a.Side && other.Flight <= 0 && (vec.Abs(other.Track-a.Track) < laneWidth || offset.LengthSquared() < 4) {
			if d := offset.Length() - a.radius - breeds[other.Kind].radius; d < gap {
				enemy, gap = j, d
			}
		}
	}
	return enemy, gap
}

func (f *fighting) think(a *actor) {
	enemy, gap := f.nearest(a)
	if enemy < 0 {
		*a.goal = f.onward(a.unit, a.at)
		return
	}
	switch *a.goal = f.index.Position(enemy); {
	case a.Reload > 0:
	case a.Kind == cannon:
		if _, lob, ok := physics.Launch(a.at, *a.goal, gravity, 7+a.goal.Sub(a.at).Length()); ok {
			a.velocity, a.Flight, a.Target = lob.Velocity, lob.Seconds, f.index.Entity(enemy)
		}
	case gap > 0.35:
	case a.Kind == swarm:
		a.Reload = a.reload
		a.blows.Publish(blow{f.index.Entity(enemy), a.damage, swarm, *a.goal})
	default: // a tank stamps on all around it, and hardest on its own kind
		a.Reload = a.reload
		for j, offset := range f.index.Near(a.at, a.radius+1.7) {
			if other := &f.everyone.Values()[j]; other.Side != a.Side {
				a.blows.Publish(blow{f.index.Entity(j), a.damage * [kinds]int32{1, 7, 1}[other.Kind], tank, a.at.Add(offset)})
			}
		}
	}
}

func (f *fighting) fly(a *actor) {
	if a.Flight -= f.ctx.Dt(); a.Flight <= 0 {
		a.Reload, a.velocity = a.reload, a.velocity.ClampLength(1)
		a.blows.Publish(blow{a.Target, a.damage, cannon, a.at})
	}
}

// addSuffering lets each unit add up the blows that were aimed at it.
func (g *game) addSuffering() {
	var q soa.Query
	own, position, commands := soa.Write(&q, g.unit), soa.Read(&q, g.Position), q.Access().Commands()
	inbox, fates := g.blows.Inbox(q.Access(), func(b *blow) soa.Entity { return b.Victim }), g.fates.Publisher(q.Access())
	g.Schedule().Each("suffer", &q, func(_ systems.Context, c soa.Chunk) {
		units, positions := own.In(c), position.In(c)
		for i, e := range c.Entities() {
			u, at := &units[i], positions.At(i)
			for _, b := range inbox.For(e) {
				u.Health -= b.Damage - breeds[u.Kind].armour
			}
			if arrived := at.X*forward(u.Side) > g.reach; arrived || u.Health <= 0 {
				commands.For(c).Despawn(e)
				fates.For(c).Publish(fate{u.Kind, u.Side, arrived, at})
			}
		}
	})
}
