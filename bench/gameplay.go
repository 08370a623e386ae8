package bench

import (
	"cmp"
	"math"
	"runtime"
	"sync"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/tool/scenario"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/physics"
	"github.com/skein/skein/vec"
)

var gameplayBenchmarks = []benchmark{
	{"gameplay/particles", "one step of 1,000,000 particles with gravity, ageing and 1% replaced, all workers", plainLoopName, particlesDuel},
	{"gameplay/contacts", "move 100,000 spheres and list their contacts, about two each, all workers", usualName, contactsDuel},
}

func particlesDuel(r *rig) duel {
	const n = 1_000_000
	stage, err := scenario.Particles().Start(skein.New(skein.Config{Seed: 1}), skein.Options{})
	if err != nil {
		panic(err) // the scenario is our own
	}
	r.closers = append(r.closers, func() { r.must(stage.Stop()) })
	for range 250 { // until their ages are mixed
		r.must(stage.Step())
	}
	return duel{items: n, ours: side{run: func() { r.must(stage.Step()) }}, baseline: side{run: newPlainLoop(n).run}, check: func() error {
		return agree("whether a million are alive", stage.Metrics()[0].Value > 0.99*n, true)
	}}
}

const sphereRadius = 0.5

// usualSpheres finds contacts as is commonly done. It allocates nothing once warm.
type usualSpheres struct {
	spheres  []usualSphere
	side     int
	cells    [][]int32
	contacts [][]usualContact // by core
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

func (u *usualSpheres) cell(p vec.Vec3) (x, y, z int) {
	at := func(x float32) int { return min(max(int(x/(2*sphereRadius)), 0), u.side-1) }
	return at(p.X), at(p.Y), at(p.Z)
}

func (u *usualSpheres) step() {
	for i := range u.cells {
		u.cells[i] = u.cells[i][:0]
	}
	for i := range u.spheres {
		s := &u.spheres[i]
		s.position = s.position.Add(s.velocity.Scale(dt))
		x, y, z := u.cell(s.position)
		cell := &u.cells[(z*u.side+y)*u.side+x]
		*cell = append(*cell, int32(i))
	}
	var wg sync.WaitGroup
	for core, found := range u.contacts {
		wg.Go(func() {
			found = found[:0]
			for i := core * len(u.spheres) / len(u.contacts); i < (core+1)*len(u.spheres)/len(u.contacts); i++ {
				found = u.appendContacts(found, int32(i))
			}
			u.contacts[core] = found
		})
	}
	wg.Wait()
}

func (u *usualSpheres) appendContacts(found []usualContact, i int32) []usualContact {
	s := &u.spheres[i]
	cx, cy, cz := u.cell(s.position)
	for z := max(cz-1, 0); z <= min(cz+1, u.side-1); z++ {
		for y := max(cy-1, 0); y <= min(cy+1, u.side-1); y++ {
			for x := max(cx-1, 0); x <= min(cx+1, u.side-1); x++ {
				for _, j := range u.cells[(z*u.side+y)*u.side+x] {
					d, reach := u.spheres[j].position.Sub(s.position), u.spheres[j].radius+s.radius
					if d2 := d.LengthSquared(); d2 < reach*reach && j != i {
						distance := vec.Sqrt(d2)
						found = append(found, usualContact{i, j, d.Scale(1 / distance), reach - distance})
					}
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
	usual := &usualSpheres{side: int(box) + 1, contacts: make([][]usualContact, runtime.GOMAXPROCS(0))}
	usual.cells = make([][]int32, usual.side*usual.side*usual.side)
	for range population {
		b := boid{vec.Vec3{X: random.Float32(), Y: random.Float32(), Z: random.Float32()}.Scale(box), random.UnitVec3()}
		usual.spheres = append(usual.spheres, usualSphere{b, sphereRadius})
		app.World().Spawn(p.Position.With(b.position), p.Velocity.With(b.velocity), p.Sphere.With(physics.Sphere{Radius: sphereRadius, Reports: true}))
	}
	var ours int
	p.Contact.Listen("count", nil, func(_ systems.Context, contacts []physics.Contact) error {
		ours = len(contacts)
		return nil
	})
	return duel{items: population, inStep: true, finer: 2, ours: side{run: func() { r.must(app.Step()) }}, baseline: side{run: usual.step}, check: func() error {
		theirs := 0
		for _, found := range usual.contacts {
			theirs += len(found)
		}
		return cmp.Or(agree("the count of contacts", ours, theirs), agree("whether that is about two each", ours > population*17/10, true))
	}}
}
