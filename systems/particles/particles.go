package particles

import (
	"errors"
	"slices"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/scene"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
)

// Module installs particles.
var Module = systems.NewModule("particles", Settings{Limit: 2_000_000}, install)

// Settings are the limits.
type Settings struct {
	Limit int // no particle is born while this many are alive
}

// Emitter plays an effect at its entity's place.
type Emitter struct {
	Effect  asset.Ref[Effect]
	Off     bool
	Once    bool    // the entity is despawned after the burst, which is how to make an explosion
	Started bool    `soa:"hidden"`
	Owed    float32 `soa:"hidden"` // a part of a particle
}

type particle struct {
	Life, Ageing, Fall float32 // life goes from 1 to 0; the other two are rates
	Effect             asset.Ref[Effect]
}

type particleColumns struct {
	Life, Ageing, Fall []float32
	Effect             []asset.Ref[Effect]
}

// Particles is the emitters and all that they have emitted.
type Particles struct {
	transform.Motion
	Emitter soa.Component[Emitter, []Emitter]

	schedule  *systems.Schedule
	limit     int
	particle  soa.Component[particle, particleColumns]
	drag      soa.Component[float32, []float32]
	transient soa.Value
	pools     [2]pool // without drag, and with it
}

func install(s *systems.Schedule, settings Settings) (*Particles, error) {
	if settings.Limit < 0 || settings.Limit > 500_000_000 {
		return nil, errors.New("limit must be from 0 to 500000000")
	}
	w := s.World()
	p := &Particles{
		Motion: transform.Moving.Use(s), transient: scene.Module.Use(s).Transient.Zero(), Emitter: soa.Whole[Emitter](w, "emitter"), schedule: s, limit: settings.Limit,
		particle: soa.Split[particle, particleColumns](w, "particle", soa.Hidden), drag: soa.Whole[float32](w, "particle drag", soa.Hidden),
	}
	Effects.AddFormat(s.Assets(), scene.JSONFormat[Effect](".particles"))
	p.addStep()
	p.addDrawing(visibility.Module.Use(s))
	return p, nil
}

// Len returns how many particles are alive.
func (p *Particles) Len() int { return p.pools[0].query.Count() + p.pools[1].query.Count() }

// Reserve makes room for n particles of an effect, so that no step has to.
func (p *Particles) Reserve(effect asset.Ref[Effect], n int) {
	components := []soa.AnyComponent{p.Position, p.Velocity, p.particle, scene.Module.Use(p.schedule).Transient}
	o := &p.pools[0]
	if Effects.Get(p.schedule.Assets(), effect).Drag > 0 {
		components, o = append(components, p.drag), &p.pools[1]
	}
	p.schedule.World().Reserve(n, components...)
	o.dead, o.doomed, o.chunks = slices.Grow(o.dead, n), slices.Grow(o.doomed, n/16), slices.Grow(o.chunks, 1+n/1024)
}
