package main

import (
	"github.com/skein/skein/asset"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/audio"
	"github.com/skein/skein/systems/particles"
	"github.com/skein/skein/systems/physics"
	"github.com/skein/skein/systems/ui"
	"github.com/skein/skein/vec"
)

// referee is the system that deals with hits, crashes, and the start and end of a round.
type referee struct {
	*game
	world    *soa.World
	planes   *soa.Query
	strikes  *systems.Inbox[physics.Strike]
	contacts *systems.Inbox[physics.Contact]
	pressed  *systems.Inbox[ui.Pressed]
	cues     *systems.Publisher[audio.Cue]
	list     []soa.Entity
	now      round
}

func (g *game) addReferee() {
	w := g.schedule.World()
	access := w.NewAccess()
	access.Exclusive()
	r := &referee{
		game: g, world: w, planes: access.Query().With(g.plane, g.Position, g.Rotation), strikes: g.physics.Struck.Inbox(access, nil),
		contacts: g.physics.Contact.Inbox(access, func(c *physics.Contact) soa.Entity { return c.Entity }), pressed: g.ui.Pressed.Inbox(access, nil), cues: g.audio.Cue.Publisher(access),
	}
	g.schedule.Run("referee", access, r.run)
}

func (r *referee) run(systems.Context) error {
	if r.now, r.list = r.round.Get(), r.planes.AppendEntities(r.list[:0]); r.now.Page == 0 {
		r.start(menuPage)
	}
	for _, s := range r.strikes.All() {
		r.strike(s)
	}
	r.now.Enemies, r.now.Health = 0, 0
	alive := false
	for _, e := range r.list {
		p := r.inspect(e)
		if p.Player {
			alive, r.now.Health = !r.Hidden.Has(e), 1-float32(p.Damage)/float32(max(p.Armour, 1))
		} else if !r.Hidden.Has(e) {
			r.now.Enemies++
		}
	}
	switch playing := r.now.Page == playPage; {
	case playing && !alive:
		r.now.Page = lostPage
	case playing && r.now.Enemies == 0:
		r.now.Page = wonPage
	case r.now.Page == menuPage && (!alive || r.now.Enemies == 0):
		r.start(menuPage)
	}
	for _, p := range r.pressed.All() {
		if p.Action == 0 {
			r.quit()
		} else {
			r.start(uint32(p.Action))
		}
	}
	r.round.Set(r.now)
	return nil
}

// start puts every plane back where the level has it.
func (r *referee) start(page uint32) {
	r.now = round{Page: page}
	for _, e := range r.list {
		p, _ := r.plane.Get(e)
		if pose := r.Local(e); p.Facing == (vec.Vec3{}) {
			p.Home, p.Facing = pose.Position, pose.Rotation.Rotate(ahead)
		}
		p.Damage, p.Bank, p.Down = 0, 0, false
		body := physics.Sphere{Radius: 2.2, Layer: enemySide, Ignores: physics.Layer(enemySide), Reports: true}
		if p.Player {
			body.Layer, body.Ignores = playerSide, 0
		}
		r.world.Remove(e, r.Hidden, r.particles.Emitter)
		r.world.Add(e, r.plane.With(p), r.Position.With(p.Home), r.Rotation.With(vec.LookAlong(p.Facing, up)), r.Velocity.Zero(), r.controls.Zero(), r.physics.Sphere.With(body))
		r.Teleport(e)
		r.setEngine(e, true)
	}
}

func (r *referee) setEngine(e soa.Entity, running bool) {
	if engine, ok := r.audio.Source.Get(e); ok {
		engine.Playing = running
		r.audio.Source.Set(e, engine)
	}
}

func (r *referee) burst(effect asset.Ref[particles.Effect], at vec.Vec3) {
	r.world.Spawn(r.Position.With(at), r.particles.Emitter.With(particles.Emitter{Effect: effect, Once: true}), r.transient)
}

func (r *referee) strike(s physics.Strike) {
	if !r.world.Despawn(s.Shot) {
		return
	}
	r.burst(r.kit.Get().Spark, s.Hit.Position)
	p, ok := r.plane.Get(s.Hit.Entity)
	if !ok || p.Down {
		return
	}
	p.Damage++
	if p.Down = p.Damage >= p.Armour; p.Down {
		r.particles.Emitter.Add(s.Hit.Entity, particles.Emitter{Effect: r.kit.Get().Smoke})
	}
	if r.plane.Set(s.Hit.Entity, p); !p.Player {
		r.now.Score += 10
	}
}

// inspect wrecks a plane that has met the sea, the ground or another plane.
func (r *referee) inspect(e soa.Entity) plane {
	p, _ := r.plane.Get(e)
	at, _ := r.Position.Get(e)
	if r.Hidden.Has(e) || at.Y > 0.5 && len(r.contacts.For(e)) == 0 {
		return p
	}
	if p.Down && !p.Player {
		r.now.Score += 100
	}
	p.Damage, p.Down = p.Armour, true
	r.burst(r.kit.Get().Fire, at)
	r.cues.Publish(audio.Cue{Sound: r.kit.Get().Crash.ID(), Position: at, MinDistance: 60})
	r.setEngine(e, false)
	r.world.Remove(e, r.physics.Sphere, r.particles.Emitter)
	r.world.Add(e, r.plane.With(p), r.Velocity.Zero(), r.Hidden.Zero())
	return p
}
