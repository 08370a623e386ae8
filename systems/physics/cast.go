package physics

import (
	"math"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// Cast is a sphere that moves in a straight line, or with no radius a ray.
type Cast struct {
	From, To vec.Vec3
	Radius   float32
	Ignores  Layers
	Except   soa.Entity // such as whoever casts it
}

// Hit is where a cast first touches a sphere. One that starts inside a sphere hits it at once.
type Hit struct {
	Entity   soa.Entity
	Position vec.Vec3 // of the cast's centre
	Normal   vec.Vec3 // out of the sphere
	Distance float32
}

// Caster casts for one system, against the spheres as [Contacts] found them in this step.
// Any number of its jobs can use it at once.
type Caster struct{ spheres soa.Singleton[foundSpheres] }

// Caster declares that access casts. Its system must be a fixed one that runs after [Contacts].
func (p *Physics) Caster(access *soa.Access) Caster {
	return Caster{spheres: soa.ReadSingleton(access, p.spheres)}
}

// A sweep is a cast under way.
type sweep struct {
	Cast
	*spheres
	heading vec.Vec3 // a unit vector from From to To
	best    int      // the number of the nearest sphere hit so far, or -1
	limit   float32  // the distance to that hit, or else to To
}

// Cast returns the first hit, if there is one.
func (c Caster) Cast(ctx systems.Context, cast Cast) (Hit, bool) {
	found := c.spheres.Get()
	s := found.spheres
	if found.step != ctx.Step()+1 {
		panic("physics: a cast came before this step's contacts; order the system After(physics.Contacts)")
	}
	path := cast.To.Sub(cast.From)
	w := sweep{Cast: cast, spheres: s, heading: path.Normalize(), best: -1, limit: path.Length()}
	if finite := w.limit <= math.MaxFloat32; !finite {
		return Hit{}, false
	}
	for i := range s.index.Along(cast.From, cast.To, cast.Radius) {
		w.test(i)
	}
	if w.best < 0 {
		return Hit{}, false
	}
	at := cast.From.Add(w.heading.Scale(w.limit))
	normal := at.Sub(s.index.Position(w.best)).Normalize()
	return Hit{Entity: s.entities.Values()[w.best], Position: at, Normal: normal, Distance: w.limit}, true
}

// test makes sphere i the best hit, if the cast meets it first. A tie goes to the lower
// number, so the order of the tests does not matter.
func (w *sweep) test(i int) {
	shape := &w.shapes.Values()[i]
	offset := w.index.Position(i).Sub(w.From)
	reach := shape.Radius + w.Radius
	along := offset.Dot(w.heading) // where the line comes closest to the centre
	halfChord2 := float32(reach*reach) - offset.Sub(w.heading.Scale(along)).LengthSquared()
	if halfChord2 <= 0 || along+vec.Sqrt(halfChord2) < 0 {
		return // the line passes it by, or it lies behind
	}
	if w.Ignores&Layer(shape.Layer) != 0 || w.entities.Values()[i] == w.Except {
		return
	}
	distance := max(0, along-vec.Sqrt(halfChord2))
	if distance < w.limit || distance == w.limit && (w.best < 0 || i < w.best) {
		w.best = i
		w.limit = distance
	}
}

// Shot casts along the way that its entity has moved in each step. It goes on after a strike,
// until something despawns it.
type Shot struct {
	Radius  float32 `soa:"range=0..1e9"`
	Ignores Layers
	Except  soa.Entity
}

// Strike is published when a shot has hit a sphere.
type Strike struct {
	Shot soa.Entity
	Hit  Hit
}

func (p *Physics) addShots(s *systems.Schedule) {
	var q soa.Query
	shot := soa.Read(&q, p.Shot)
	position := soa.Read(&q, p.Position)
	velocity := soa.Read(&q, p.Velocity)
	caster := p.Caster(q.Access())
	strikes := p.Struck.Publisher(q.Access())
	s.Each(Shots, &q, func(ctx systems.Context, c soa.Chunk) {
		positions, velocities := position.In(c), velocity.In(c)
		outbox := strikes.For(c)
		for i, shot := range shot.In(c) {
			to := positions.At(i)
			from := to.Sub(velocities.At(i).Scale(ctx.Dt()))
			path := Cast{From: from, To: to, Radius: shot.Radius, Ignores: shot.Ignores, Except: shot.Except}
			if hit, ok := caster.Cast(ctx, path); ok {
				outbox.Publish(Strike{Shot: c.Entities()[i], Hit: hit})
			}
		}
	}).After(Contacts)
}
