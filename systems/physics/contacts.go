package physics

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/skein/skein/profiler"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/nearby"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// spheres is all the spheres as the system Contacts found them, before it pushed any.
// Casters read it through the singleton of the same name.
type spheres struct {
	index    *nearby.Index                  // finds them by position, and numbers them
	shapes   *nearby.Copy[Sphere, []Sphere] // by that number
	entities *nearby.EntityList             // by that number
}

// foundSpheres is the value of that singleton. A rollback takes its step back, and so voids the spheres.
type foundSpheres struct {
	spheres *spheres
	step    uint64 // the one for which they hold, plus 1
}

// A contactFinder is the system Contacts.
type contactFinder struct {
	spheres
	output   soa.Singleton[foundSpheres]     // where it leaves the spheres for casters
	position soa.Column[vec.Vec3, vec.Vec3s] // takes the pushes
	events   *systems.Publisher[Contact]     // takes the reports
	tested   *profiler.Counter               // the pairs that were candidates
	faulty   atomic.Bool                     // some radius is out of range

	// These are bound once, so that a step does not allocate.
	search   nearby.Search
	radiusOf func(i int) float32
	visit    func(ctx systems.Context, b *nearby.Block)
}

// addContacts adds the system Contacts, and the singleton that it writes.
func (p *Physics) addContacts(schedule *systems.Schedule, reorder bool) {
	q := new(soa.Query)
	s := new(contactFinder)
	s.index = nearby.New(q, p.Position, nearby.Config{ReorderDeferred: reorder})
	s.shapes = nearby.Gather(s.index, soa.Read(q, p.Sphere))
	s.entities = nearby.Entities(s.index)
	s.position = soa.Write(q, p.Position)
	s.events = p.Contact.Publisher(q.Access())
	s.tested = schedule.Profiler().Counter("physics.candidates")
	s.search = nearby.Search{Filter: spatial.Filter{Touching: true}, RadiusOf: s.reach}
	s.radiusOf = s.checkedRadius
	s.visit = s.touchBlock
	// The spheres are found afresh in each step, so Presentation keeps them out of hashes and files.
	p.spheres = soa.NewSingleton(schedule.World(), "spheres", foundSpheres{}, soa.Presentation, soa.Hidden)
	s.output = soa.WriteSingleton(q.Access(), p.spheres)
	schedule.Run(Contacts, q.Access(), s.run).After(transform.Move)
}

func (s *contactFinder) run(ctx systems.Context) error {
	s.output.Set(foundSpheres{spheres: &s.spheres, step: ctx.Step() + 1})
	if err := s.index.Build(ctx); err != nil {
		return err
	}
	s.index.SetRadii(ctx, s.radiusOf)
	if s.faulty.Swap(false) {
		shapes := s.shapes.Values()
		i := slices.IndexFunc(shapes, func(shape Sphere) bool { return !usable(shape.Radius) })
		return fmt.Errorf("the sphere of %v has the radius %v; keep it from 0 to 1e9",
			s.index.Entity(i), shapes[i].Radius)
	}
	s.index.Search(ctx, s.search, s.visit)
	s.tested.Add(s.index.Candidates())
	return nil
}

func usable(radius float32) bool { return radius >= 0 && radius <= 1e9 }

func (s *contactFinder) checkedRadius(i int) float32 {
	radius := s.shapes.Values()[i].Radius
	if !usable(radius) {
		s.faulty.Store(true)
	}
	return radius
}

// reach returns a sphere's radius, or -1 for one that neither reports nor moves, and so need not look.
func (s *contactFinder) reach(i int) float32 {
	shape := &s.shapes.Values()[i]
	if shape.Reports || shape.Solid && shape.Mass != 0 {
		return shape.Radius
	}
	return -1
}

// touchBlock reports and pushes the spheres of one block.
func (s *contactFinder) touchBlock(_ systems.Context, b *nearby.Block) {
	outbox := s.events.At(b.Index())
	for i, near := range b.Neighbours() {
		if len(near.Index) > 0 {
			s.touch(i, near, outbox)
		}
	}
}

// touch reports the contacts of sphere i and pushes it, but for those in which one ignores the other.
func (s *contactFinder) touch(i int, near *spatial.Neighbours, outbox *systems.Outbox[Contact]) {
	shapes, entities := s.shapes.Values(), s.entities.Values()
	own := &shapes[i]
	var push vec.Vec3
	for k, j := range near.Index {
		other := &shapes[j]
		if own.Ignores&Layer(other.Layer)|other.Ignores&Layer(own.Layer) != 0 {
			continue
		}
		distance := vec.Sqrt(near.Distance2[k])
		depth := own.Radius + other.Radius - distance
		normal := near.OffsetAt(k).Scale(1 / distance)
		if distance < 1e-18 {
			// Two spheres at one point part along X, in opposite directions.
			normal = vec.Vec3{X: float32(cmp.Compare(int(j), i))}
		}
		if own.Solid && other.Solid && own.Mass > 0 {
			push = push.Sub(normal.Scale(depth * shareOfPush(own, other)))
		}
		if own.Reports {
			outbox.Publish(Contact{Entity: entities[i], Other: entities[j], Normal: normal, Depth: depth})
		}
	}
	if own.Solid && push != (vec.Vec3{}) {
		s.position.Set(s.index.Row(i), s.index.Position(i).Add(push.ClampLength(own.Radius)))
	}
}

// shareOfPush returns how much of an overlap the first sphere gives way by.
func shareOfPush(own, other *Sphere) float32 {
	if other.Mass > 0 {
		return other.Mass / (own.Mass + other.Mass)
	}
	return 1
}
