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

// spheres is the system Contacts, and what it leaves for casts.
type spheres struct {
	index    *nearby.Index
	shapes   *nearby.Copy[Sphere, []Sphere]
	entities *nearby.EntityList
	position soa.Column[vec.Vec3, vec.Vec3s]
	events   *systems.Publisher[Contact]
	token    soa.Singleton[struct{}] // stands for all this in accesses
	visit    func(ctx systems.Context, b *nearby.Block)

	step    uint64  // for which it holds, plus 1
	largest float32 // the radius of any but a giant
	giants  []int
}

func addContacts(schedule *systems.Schedule, p *Physics, reorder bool) *spheres {
	q := new(soa.Query)
	s := &spheres{index: nearby.New(q, p.Position, nearby.Config{Reorder: reorder}), token: soa.NewSingleton(schedule.World(), "spheres", struct{}{}, soa.Presentation, soa.Hidden)}
	s.shapes, s.entities, s.position = nearby.Gather(s.index, soa.Read(q, p.Sphere)), nearby.Entities(s.index), soa.Write(q, p.Position)
	s.events, s.visit = p.Contact.Publisher(q.Access()), s.touchBlock
	soa.WriteSingleton(q.Access(), s.token)
	schedule.Run(Contacts, q.Access(), s.run).After(transform.Move)
	return s
}

func (s *spheres) run(ctx systems.Context) error {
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
	shapes   []Sphere
	entities []soa.Entity
	outbox   *systems.Outbox[Contact]
	i        int
	push     vec.Vec3
}

func (s *spheres) touchBlock(_ systems.Context, b *nearby.Block) {
	t := toucher{spheres: s, shapes: s.shapes.Values(), entities: s.entities.Values(), outbox: s.events.At(b.Index())}
	for i, near := range b.Neighbours() {
		own := &t.shapes[i]
		if t.i, t.push = i, (vec.Vec3{}); !own.Reports && (!own.Solid || own.Mass == 0) {
			continue
		}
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

func (t *toucher) touch(j int, offset vec.Vec3, distance2 float32) {
	own, other := &t.shapes[t.i], &t.shapes[j]
	reach := own.Radius + other.Radius
	if distance2 >= reach*reach || own.Ignores&Layer(other.Layer)|other.Ignores&Layer(own.Layer) != 0 {
		return
	}
	distance := vec.Sqrt(distance2)
	normal := offset.Scale(1 / distance)
	if distance < 1e-18 {
		normal = vec.Vec3{X: float32(cmp.Compare(j, t.i))}
	}
	if own.Reports {
		t.outbox.Publish(Contact{t.entities[t.i], t.entities[j], normal, reach - distance})
	}
	if own.Solid && other.Solid && own.Mass > 0 {
		share := float32(1)
		if other.Mass > 0 {
			share = other.Mass / (own.Mass + other.Mass)
		}
		t.push = t.push.Sub(normal.Scale((reach - distance) * share))
	}
}
