package physics

import (
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// The names of the systems that publish events, both after [transform.Move].
const (
	Contacts = "physics.contacts"
	Shots    = "physics.shots"
)

// Module installs physics.
var Module = systems.NewModule("physics", Settings{Gravity: vec.Vec3{Y: -9.81}}, install)

// Settings describe the world.
type Settings struct {
	Gravity vec.Vec3

	// Reorder keeps spheres that are near in space near in memory, which pays from about 50,000.
	// It moves a few rows at the end of each step, and cannot be changed once the module is installed.
	// See ReorderDeferred in package nearby.
	Reorder bool `soa:"readonly"`
}

// Body is something that falls.
type Body struct {
	Drag       float32 `soa:"range=0..1e6"` // in a second, its speed falls to e to the minus this
	Weightless bool
}

// Layers is a set of the layers 0 to 31.
type Layers uint32

// Layer returns the set of one layer.
func Layer(n uint8) Layers { return 1 << (n % 32) }

// Sphere is a shape around an entity's position. Two touch if neither ignores the other's layer.
type Sphere struct {
	Radius  float32 `soa:"range=0..1e9"`
	Mass    float32 `soa:"range=0..1e30"` // of two solid spheres the lighter gives way more; at 0, never
	Ignores Layers
	Layer   uint8 `soa:"range=0..31"`
	Solid   bool  // it is pushed apart from other solid spheres
	Reports bool  // it publishes its contacts
}

// Contact is published in each step for each sphere that Reports, and each that it touches.
type Contact struct {
	Entity, Other soa.Entity
	Normal        vec.Vec3 // towards Other
	Depth         float32  // before any push
}

// Physics is the components and events.
type Physics struct {
	transform.Motion
	Body   soa.Component[Body, []Body]
	Sphere soa.Component[Sphere, []Sphere]
	Shot   soa.Component[Shot, []Shot]

	Settings soa.Singleton[Settings]
	Contact  *systems.Event[Contact]
	Struck   *systems.Event[Strike]

	spheres soa.Singleton[foundSpheres] // what Contacts has found, for casters
}

func install(s *systems.Schedule, settings Settings) (*Physics, error) {
	w := s.World()
	p := &Physics{
		Motion:   transform.Moving.Use(s),
		Body:     soa.Whole[Body](w, "body"),
		Sphere:   soa.Whole[Sphere](w, "sphere"),
		Shot:     soa.Whole[Shot](w, "shot"),
		Settings: soa.NewSingleton(w, "physics", settings),
		Contact:  systems.NewEvent[Contact](s, "physics.contact"),
		Struck:   systems.NewEvent[Strike](s, "physics.struck"),
	}
	p.Sphere.SetDefault(Sphere{Radius: 0.5, Mass: 1, Solid: true})
	p.addKick(s, "physics.fall").Before(transform.Move)
	p.addContacts(s, settings.Reorder)
	p.addShots(s)
	p.addKick(s, "physics.fall on").After(Shots)
	return p, nil
}

// addKick adds half a step's acceleration. One goes on each side of the move, as Verlet has it.
func (p *Physics) addKick(s *systems.Schedule, name string) *systems.System {
	var q soa.Query
	body := soa.Read(&q, p.Body)
	velocity := soa.Write(&q, p.Velocity)
	settings := soa.ReadSingleton(q.Access(), p.Settings)
	return s.Each(name, &q, func(ctx systems.Context, c soa.Chunk) {
		half := ctx.Dt() / 2
		fall := settings.Get().Gravity.Scale(half)
		velocities := velocity.In(c)
		// Neighbours mostly have the same drag, so the exponential is worked out only when it changes.
		drag := float32(0)
		kept := float32(1) // the share of its speed that a body with that drag keeps
		for i, b := range body.In(c) {
			if b.Drag != drag {
				drag = b.Drag
				kept = vec.Exp(-b.Drag * half)
			}
			if v := velocities.At(i).Scale(kept); b.Weightless {
				velocities.Set(i, v)
			} else {
				velocities.Set(i, v.Add(fall))
			}
		}
	})
}
