package physics

import (
	"cmp"
	"fmt"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/nearby"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// So many of the largest spheres may be tested against all others, so that one planet does not
// widen the search around every pebble.
const mostGiants = 32

// spheres is all the spheres as the system Contacts found them, before it pushed any.
// Casters read it through the singleton of the same name.
type spheres struct {
	index    *nearby.Index                  // finds them by position, and numbers them
	shapes   *nearby.Copy[Sphere, []Sphere] // by that number
	entities *nearby.EntityList             // by that number

	step    uint64  // the one for which it holds, plus 1
	largest float32 // the radius of any but a giant
	giants  []int   // the numbers of those that are larger
}

// A contactFinder is the system Contacts.
type contactFinder struct {
	spheres
	output   soa.Singleton[*spheres]                    // where it leaves the spheres for casters
	position soa.Column[vec.Vec3, vec.Vec3s]            // takes the pushes
	events   *systems.Publisher[Contact]                // takes the reports
	visit    func(ctx systems.Context, b *nearby.Block) // touchBlock, bound once so that a step does not allocate
}

// addContacts adds the system Contacts, and the singleton that it writes.
func (p *Physics) addContacts(schedule *systems.Schedule, reorder bool) {
	q := new(soa.Query)
	s := new(contactFinder)
	s.index = nearby.New(q, p.Position, nearby.Config{Reorder: reorder})
	s.shapes = nearby.Gather(s.index, soa.Read(q, p.Sphere))
	s.entities = nearby.Entities(s.index)
	s.position = soa.Write(q, p.Position)
	s.events = p.Contact.Publisher(q.Access())
	s.visit = s.touchBlock
	// The spheres are found afresh in each step, so Presentation keeps them out of hashes and files.
	// Being the initial value, the pointer outlasts World.Reset and World.Restore.
	p.spheres = soa.NewSingleton(schedule.World(), "spheres", &s.spheres, soa.Presentation, soa.Hidden)
	s.output = soa.WriteSingleton(q.Access(), p.spheres)
	schedule.Run(Contacts, q.Access(), s.run).After(transform.Move)
}

func (s *contactFinder) run(ctx systems.Context) error {
	s.output.Set(&s.spheres) // another schedule on the same world may have left its own there
	s.step = ctx.Step() + 1
	if err := s.index.Build(ctx); err != nil {
		return err
	}
	if err := s.findGiants(); err != nil {
		return err
	}
	s.index.Each(ctx, max(2.001*s.largest, 1e-9), s.visit)
	return nil
}

// findGiants checks the radii, and sets giants and largest.
func (s *spheres) findGiants() error {
	shapes, sum := s.shapes.Values(), 0.0
	s.largest, s.giants = 0, s.giants[:0]
	for i := range shapes {
		r := shapes[i].Radius
		if usable := r >= 0 && r <= 1e9; !usable {
			return fmt.Errorf("the sphere of %v has the radius %v; keep it from 0 to 1e9", s.index.Entity(i), r)
		}
		if sum += float64(r); r > s.largest {
			s.largest = r
		}
	}
	for limit := float32(2 * sum / float64(len(shapes))); s.largest > limit; limit *= 2 {
		var rest float32
		s.giants = s.giants[:0]
		for i := 0; i < len(shapes) && len(s.giants) <= mostGiants; i++ {
			if r := shapes[i].Radius; r > limit {
				s.giants = append(s.giants, i)
			} else {
				rest = max(rest, r)
			}
		}
		if len(s.giants) <= mostGiants {
			s.largest = rest
			return nil
		}
		s.giants, limit = s.giants[:0], max(limit, 1e-9)
	}
	return nil
}

// A toucher adds up the contacts of one sphere.
type toucher struct {
	*spheres
	shapes   []Sphere                 // the values of spheres.shapes
	entities []soa.Entity             // the values of spheres.entities
	outbox   *systems.Outbox[Contact] // that of the block
	i        int                      // the number of the sphere
	push     vec.Vec3                 // how far its contacts so far would move it
}

// touchBlock reports and pushes the spheres of one block.
func (s *contactFinder) touchBlock(_ systems.Context, b *nearby.Block) {
	t := toucher{
		spheres:  &s.spheres,
		shapes:   s.shapes.Values(),
		entities: s.entities.Values(),
		outbox:   s.events.At(b.Index()),
	}
	for i, near := range b.Neighbours() {
		own := &t.shapes[i]
		if !own.Reports && (!own.Solid || own.Mass == 0) {
			continue
		}
		t.i = i
		t.push = vec.Vec3{}
		if own.Radius > s.largest {
			t.touchAsGiant()
		} else {
			for k, j := range near.Index {
				if t.shapes[j].Radius <= s.largest {
					t.touch(int(j), near.Offset.At(k), near.Distance2[k])
				}
			}
		}
		for _, j := range s.giants {
			if d := s.index.Position(j).Sub(s.index.Position(i)); j != i {
				t.touch(j, d, d.LengthSquared())
			}
		}
		if t.push != (vec.Vec3{}) {
			s.position.Set(s.index.Row(i), s.index.Position(i).Add(t.push.ClampLength(own.Radius)))
		}
	}
}

func (t *toucher) touchAsGiant() {
	for j, d := range t.index.Near(t.index.Position(t.i), 1.001*(t.shapes[t.i].Radius+t.largest)) {
		if t.shapes[j].Radius <= t.largest {
			t.touch(j, d, d.LengthSquared())
		}
	}
}

// touch reports and adds the contact with sphere j, if there is one. The offset leads to j.
func (t *toucher) touch(j int, offset vec.Vec3, distance2 float32) {
	own, other := &t.shapes[t.i], &t.shapes[j]
	reach := own.Radius + other.Radius
	if distance2 >= reach*reach || own.Ignores&Layer(other.Layer)|other.Ignores&Layer(own.Layer) != 0 {
		return
	}
	distance := vec.Sqrt(distance2)
	depth := reach - distance
	normal := offset.Scale(1 / distance)
	if distance < 1e-18 {
		// Two spheres at one point part along X, in opposite directions.
		normal = vec.Vec3{X: float32(cmp.Compare(j, t.i))}
	}
	if own.Reports {
		t.outbox.Publish(Contact{Entity: t.entities[t.i], Other: t.entities[j], Normal: normal, Depth: depth})
	}
	if own.Solid && other.Solid && own.Mass > 0 {
		share := float32(1)
		if other.Mass > 0 {
			share = other.Mass / (own.Mass + other.Mass)
		}
		t.push = t.push.Sub(normal.Scale(depth * share))
	}
}
