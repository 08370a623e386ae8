package bench

import (
	"cmp"
	"math"
	"runtime"

	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/physics"
	"github.com/skein/skein/vec"
)

const sphereRadius = 0.5

// usualSpheres finds contacts without Skein, in the way of [usualFlock.sortedStep].
type usualSpheres struct {
	spheres, spare []usualSphere
	side           int // cells along an axis
	cellOf, starts []int32
	contacts       [][]usualContact // by core
}

type usualSphere struct {
	boid
	radius float32
}

type usualContact struct {
	sphere, other int32
	normal        vec.Vec3
	depth         float32
}

func newUsualSpheres(spheres []usualSphere, box float32) *usualSpheres {
	side := int(box/(2*sphereRadius)) + 1
	return &usualSpheres{
		spheres:  spheres,
		spare:    make([]usualSphere, len(spheres)),
		side:     side,
		cellOf:   make([]int32, len(spheres)),
		starts:   make([]int32, side*side*side+2),
		contacts: make([][]usualContact, runtime.GOMAXPROCS(0)),
	}
}

func (u *usualSpheres) cell(p vec.Vec3) (x, y, z int) {
	at := func(x float32) int { return min(max(int(x/(2*sphereRadius)), 0), u.side-1) }
	return at(p.X), at(p.Y), at(p.Z)
}

func (u *usualSpheres) step() {
	for i := range u.spheres {
		s := &u.spheres[i]
		s.position = s.position.Add(s.velocity.Scale(dt))
		x, y, z := u.cell(s.position)
		u.cellOf[i] = int32((z*u.side+y)*u.side + x)
	}
	sortByCell(u.spare, u.spheres, u.cellOf, u.starts)
	u.spheres, u.spare = u.spare, u.spheres
	onEachCore(len(u.spheres), func(core, lo, hi int) {
		found := u.contacts[core][:0]
		for i := lo; i < hi; i++ {
			found = u.appendContacts(found, &u.spheres[i])
		}
		u.contacts[core] = found
	})
}

func (u *usualSpheres) appendContacts(found []usualContact, s *usualSphere) []usualContact {
	cx, cy, cz := u.cell(s.position)
	first, end := max(cx-1, 0), min(cx+2, u.side)
	for z := max(cz-1, 0); z < min(cz+2, u.side); z++ {
		for y := max(cy-1, 0); y < min(cy+2, u.side); y++ {
			row := u.starts[(z*u.side+y)*u.side:]
			run := u.spheres[row[first]:row[end]]
			for j := range run {
				other := &run[j]
				d, reach := other.position.Sub(s.position), other.radius+s.radius
				if d2 := d.LengthSquared(); d2 < reach*reach && other != s {
					distance := vec.Sqrt(d2)
					found = append(found, usualContact{
						sphere: s.id, other: other.id, normal: d.Scale(1 / distance), depth: reach - distance,
					})
				}
			}
		}
	}
	return found
}

func contactsDuel(r *rig) duel {
	app, random := r.app(), vec.NewRand(1, 0, 0, 0)
	p, err := physics.Module.Install(app.Schedule(), physics.Settings{Reorder: true})
	r.must(err)
	box := vec.Cbrt(population * 4 * math.Pi / 3 / 2) // a unit ball holds two others
	shape := p.Sphere.With(physics.Sphere{Radius: sphereRadius, Reports: true})
	spheres := make([]usualSphere, population)
	for i := range spheres {
		b := boid{position: inCube(&random, box), velocity: random.UnitVec3(), id: int32(i)}
		spheres[i] = usualSphere{boid: b, radius: sphereRadius}
		app.World().Spawn(p.Position.With(b.position), p.Velocity.With(b.velocity), shape)
	}
	usual := newUsualSpheres(spheres, box)
	var ours int
	p.Contact.Listen("count", nil, func(_ systems.Context, contacts []physics.Contact) error {
		ours = len(contacts)
		return nil
	})
	return duel{
		items:    population,
		inStep:   true,
		finer:    2,
		ours:     side{run: func() { r.must(app.Step()) }},
		baseline: side{run: usual.step},
		check: func() error {
			theirs := 0
			for _, found := range usual.contacts {
				theirs += len(found)
			}
			return cmp.Or(
				agree("the count of contacts", ours, theirs),
				agree("whether that is about two each", ours > population*17/10, true),
			)
		},
	}
}

// inCube returns a random point of the cube from 0 to side.
func inCube(random *vec.Rand, side float32) vec.Vec3 {
	return vec.Vec3{X: random.Float32(), Y: random.Float32(), Z: random.Float32()}.Scale(side)
}
