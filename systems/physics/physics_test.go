package physics_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/physics"
	"github.com/skein/skein/vec"
)

type ball struct {
	physics.Sphere
	soa.Entity
	at vec.Vec3
}

// scatter makes spheres of all sizes and layers, of which one in so many is a giant.
func scatter(sim *simtest.Sim, p *physics.Physics, n, giantEvery int) (balls []ball) {
	r := vec.NewRand(uint64(giantEvery), 0, 0, 0)
	for i := range n {
		b := ball{Sphere: physics.Sphere{Radius: r.Range(0, 0.6), Layer: uint8(r.IntN(4)), Ignores: physics.Layers(r.IntN(4) * r.IntN(2)), Reports: i%5 > 0}, at: r.UnitVec3().Scale(r.Range(0, 12))}
		if i%giantEvery == 1 {
			b.Radius *= 12
		}
		b.Entity = sim.World().Spawn(p.Position.With(b.at), p.Sphere.With(b.Sphere))
		balls = append(balls, b)
	}
	return balls
}

func TestContactsAndCastsMatchBruteForce(t *testing.T) {
	for _, giantEvery := range []int{1, 12, 100} {
		sim, r := simtest.New(t, 3), vec.NewRand(1, 0, 0, 0)
		p, got := physics.Module.Use(sim.Schedule), map[[2]soa.Entity]int{}
		balls, access := scatter(sim, p, 900, giantEvery), sim.World().NewAccess()
		p.Contact.Listen("note", nil, func(_ systems.Context, contacts []physics.Contact) error {
			for _, c := range contacts {
				got[[2]soa.Entity{c.Entity, c.Other}]++
			}
			return nil
		})
		caster, hits := p.Caster(access), 0
		sim.Run("cast", access, func(ctx systems.Context) error {
			for i := range 300 {
				c := physics.Cast{From: r.UnitVec3().Scale(16), To: r.UnitVec3().Scale([]float32{10, 1e5}[i%10/9]), Radius: float32(i%3) * 0.2, Ignores: physics.Layer(1), Except: balls[i].Entity}
				hit, ok := caster.Cast(ctx, c)
				if want := firstHit(balls, c); ok != (want < math.Inf(1)) || ok && math.Abs(float64(hit.Distance)-want) > 2e-3 {
					return fmt.Errorf("%v gives %v, %v; want %v", c, hit, ok, want)
				} else if ok {
					hits++
				}
			}
			return nil
		})
		sim.Advance(1)
		want := 0
		for _, a := range balls {
			for _, b := range balls {
				if reach := a.Radius + b.Radius; a.Reports && a != b && b.at.Sub(a.at).LengthSquared() < reach*reach && a.Ignores>>b.Layer&1|b.Ignores>>a.Layer&1 == 0 {
					want++
					simtest.Equal(t, "reports of a contact", got[[2]soa.Entity{a.Entity, b.Entity}], 1)
				}
			}
		}
		if len(got) != want || want < 500 || hits < 100 {
			t.Errorf("%d contacts for %d, and %d hits", len(got), want, hits)
		}
	}
}

// firstHit solves the quadratic for every sphere.
func firstHit(balls []ball, c physics.Cast) float64 {
	path, best := c.To.Sub(c.From), math.Inf(1)
	for _, b := range balls {
		d, reach := b.at.Sub(c.From), float64(b.Radius+c.Radius)
		along := float64(d.Dot(path.Normalize()))
		root := math.Sqrt(along*along - float64(d.LengthSquared()) + reach*reach)
		if b.Layer != 1 && b.Entity != c.Except && along+root >= 0 && along-root <= float64(path.Length()) {
			best = min(best, max(0, along-root))
		}
	}
	return best
}

func TestSolidSpheresGiveWayByMass(t *testing.T) {
	sim := simtest.New(t, 1)
	p := physics.Module.Use(sim.Schedule)
	var all []soa.Entity
	for _, b := range [][2]float32{{0, 1}, {1, 3}, {10, 0}, {11.5, 1}, {20, 1}, {20, 1}} {
		all = append(all, sim.World().Spawn(p.Position.With(vec.Vec3{X: b[0]}), p.Sphere.With(physics.Sphere{Radius: 1, Mass: b[1], Solid: true})))
	}
	sim.Advance(1)
	var xs []float32
	for _, e := range all {
		xs = append(xs, simtest.Get(t, p.Position, e).X)
	}
	slices.Sort(xs)
	simtest.Equal(t, "places", xs, []float32{-0.75, 1.25, 10, 12, 19, 21})
}

func TestCrowdHasOneHashAndAllocatesNothing(t *testing.T) {
	var hashes []uint64
	for _, workers := range []int{1, 4} {
		sim := simtest.New(t, workers)
		p := physics.Module.Use(sim.Schedule)
		for _, b := range scatter(sim, p, 3000, 500) {
			b.Solid, b.Mass = true, b.Radius
			sim.World().Add(b.Entity, p.Sphere.With(b.Sphere), p.Velocity.Zero(), p.Body.With(physics.Body{Drag: b.Radius}))
		}
		sim.Advance(20)
		if hashes = append(hashes, sim.Hash()); !debug.Enabled {
			simtest.Equal(t, "allocations", testing.AllocsPerRun(10, func() { sim.Advance(1) }), 0)
		}
	}
	simtest.Equal(t, "hashes", fmt.Sprintf("%x", hashes), "[26d06acf5d9f551a 26d06acf5d9f551a]")
}

func TestFastShotDoesNotTunnel(t *testing.T) {
	sim := simtest.New(t, 1)
	p, strikes := physics.Module.Use(sim.Schedule), []physics.Strike(nil)
	pea := sim.World().Spawn(p.Position.With(vec.Vec3{X: 150}), p.Sphere.With(physics.Sphere{Radius: 0.25}))
	shot := sim.World().Spawn(p.Position.Zero(), p.Velocity.With(vec.Vec3{X: 6000}), p.Shot.With(physics.Shot{Radius: 0.25}))
	p.Struck.Listen("note", nil, func(_ systems.Context, events []physics.Strike) error {
		strikes = append(strikes, events...)
		return nil
	})
	sim.Advance(3)
	if len(strikes) != 1 || strikes[0].Shot != shot || strikes[0].Hit.Entity != pea || vec.Abs(strikes[0].Hit.Position.X-149.5) > 1e-3 || strikes[0].Hit.Normal.X != -1 {
		t.Errorf("the strikes are %v", strikes)
	}
}

func TestLaunchMatchesTheClosedFormAndLands(t *testing.T) {
	const g, speed = 9.81, 14
	r, reached := vec.NewRand(1, 0, 0, 0), 0
	for range 200 {
		to := vec.Vec3{X: r.Range(-20, 20), Y: r.Range(-10, 10), Z: r.Range(-20, 20)}
		x, y := math.Hypot(float64(to.X), float64(to.Z)), float64(to.Y)
		root := math.Sqrt(speed*speed*speed*speed - g*(g*x*x+2*y*speed*speed))
		direct, lob, ok := physics.Launch(vec.Vec3{}, to, vec.Vec3{Y: -g}, speed)
		if simtest.Equal(t, "in reach", ok, !math.IsNaN(root)); !ok {
			continue
		}
		reached++
		for sign, f := range map[float64]physics.Flight{-1: direct, 1: lob} {
			angle := math.Atan2(speed*speed+sign*root, g*x)
			if math.Abs(float64(f.Velocity.Y)-speed*math.Sin(angle)) > 2e-3 || math.Abs(float64(f.Seconds)*speed*math.Cos(angle)-x) > 5e-3 {
				t.Fatalf("%v for %v; want the angle %v", f, to, angle)
			}
		}
	}
	simtest.Equal(t, "whether some are in reach", reached > 50, true)

	sim := simtest.New(t, 1)
	p := physics.Module.Use(sim.Schedule)
	stone := sim.World().Spawn(p.Position.Zero(), p.Velocity.With(vec.Vec3{X: 3, Y: 12}), p.Body.Zero())
	feather := sim.World().Spawn(p.Position.Zero(), p.Velocity.With(vec.Vec3{X: 1}), p.Body.With(physics.Body{Drag: 1, Weightless: true}))
	sim.Advance(120)
	if at, v := simtest.Get(t, p.Position, stone), simtest.Get(t, p.Velocity, feather); at.Sub(vec.Vec3{X: 6, Y: 24 - 2*g}).Length() > 1e-3 || vec.Abs(v.X-vec.Exp(-2)) > 1e-4 {
		t.Errorf("after two seconds the stone is at %v, and the feather has the velocity %v", at, v)
	}
}

func ExampleLaunch() {
	_, lob, ok := physics.Launch(vec.Vec3{}, vec.Vec3{X: 10, Y: 2}, vec.Vec3{Y: -9.81}, 12)
	fmt.Printf("%v: %.1f after %.1f s\n", ok, lob.Velocity, lob.Seconds)
	// Output: true: {4.9 10.9 0.0} after 2.0 s
}
