package flock_test

import (
	"math"
	"slices"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/kernel/kerneltest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/flock"
	"github.com/skein/skein/vec"
)

const noiseStream = 0xb01e

type boid struct{ p, v vec.Vec3 }

type world struct {
	*simtest.Sim
	*flock.Flock
	boids []soa.Entity
}

func cube(side float32) flock.Box { return flock.Box{X: side, Y: side, Z: side} }

func standard(size flock.Box) flock.Settings {
	s := flock.Module.Defaults()
	s.Size = size
	return s
}

func experiment(size flock.Box, fov float32, boundary flock.Boundary, noise float32) flock.Settings {
	s := standard(size)
	s.FOV, s.Boundary, s.Noise = fov, boundary, noise
	return s
}

func newWorld(t *testing.T, workers int, settings flock.Settings, start ...boid) *world {
	t.Helper()
	sim := simtest.New(t, workers)
	f, err := flock.Module.Install(sim.Schedule, settings)
	simtest.Must(t, err)
	w := &world{Sim: sim, Flock: f}
	for _, b := range start {
		w.boids = append(w.boids, sim.World().Spawn(f.Boid.Zero(), f.Position.With(b.p), f.Velocity.With(b.v)))
	}
	return w
}

func (w *world) state(t *testing.T) (state []boid) {
	t.Helper()
	for _, e := range w.boids {
		state = append(state, boid{simtest.Get(t, w.Position, e), simtest.Get(t, w.Velocity, e)})
	}
	return state
}

func wide(v vec.Vec3) [3]float64 { return [3]float64{float64(v.X), float64(v.Y), float64(v.Z)} }

func shortest(d, period float64) float64 {
	if period == 0 {
		return d
	}
	return d - period*math.Round(d/period)
}

// beyondNearest returns a squared distance between those of boid i's last neighbour and the next boid.
func beyondNearest(s flock.Settings, all []boid, i int) float64 {
	distances2 := []float64{math.MaxFloat32}
	for _, other := range all {
		d2 := 0.0
		for a, side := range wide(vec.Vec3(s.Size)) {
			d := wide(other.p)[a] - wide(all[i].p)[a]
			if s.Boundary == flock.Periodic {
				d = shortest(d, side)
			}
			d2 += d * d
		}
		distances2 = append(distances2, d2)
	}
	slices.Sort(distances2)
	last := min(int(s.Neighbours), len(all)-1) // the boid itself comes first
	return (distances2[last] + distances2[last+1]) / 2
}

func starlings(size flock.Box, neighbours int32, fov float32, boundary flock.Boundary) flock.Settings {
	s := experiment(size, fov, boundary, 0)
	s.Neighbours = neighbours
	return s
}

// predict is the model for boid i, by brute force in float64. It reports false if a
// neighbour is so near the radius that float32 may rightly judge it otherwise.
func predict(s flock.Settings, all []boid, i int, random vec.Rand) (p, v [3]float64, neighbours int, sure bool) {
	const dt = 1.0 / 60
	var offset, velocity, push [3]float64
	p, v, sure = wide(all[i].p), wide(all[i].v), true
	size, radius2 := wide(vec.Vec3(s.Size)), float64(s.Radius)*float64(s.Radius)
	if s.Neighbours > 0 {
		radius2 = beyondNearest(s, all, i)
	}
	for j, other := range all {
		d, d2, dot := wide(other.p), 0.0, 0.0
		for a := range d {
			if d[a] -= p[a]; s.Boundary == flock.Periodic {
				d[a] = shortest(d[a], size[a])
			}
			d2, dot = d2+d[a]*d[a], dot+d[a]*v[a]
		}
		if s.FOV < 360 && d2 < radius2 && j != i {
			beyond := dot/math.Sqrt(d2*(v[0]*v[0]+v[1]*v[1]+v[2]*v[2])) - math.Cos(float64(s.FOV)*math.Pi/360)
			if sure = sure && math.Abs(beyond) > 1e-6; beyond < 0 {
				continue
			}
		}
		if sure = sure && math.Abs(d2/radius2-1) > 3e-7; j == i || d2 >= radius2 {
			continue
		}
		neighbours++
		for a := range d {
			offset[a] += d[a]
			velocity[a] += wide(other.v)[a]
			if s.Personal > 0 {
				push[a] += d[a] * max(0, 1-d2/float64(s.Personal*s.Personal))
			}
		}
	}
	for a := 0; a < 3 && neighbours > 0; a++ {
		n := float64(neighbours)
		v[a] += dt * (float64(s.Cohesion)*offset[a]/n + float64(s.Alignment)*(velocity[a]/n-v[a]) - float64(s.Separation)*push[a])
	}
	for a := 0; a < 3 && size[a] > 0; a++ {
		v[a] += dt * float64(s.Noise) / math.Sqrt(dt) * float64(random.Normal())
	}
	speed := math.Sqrt(v[0]*v[0] + v[1]*v[1] + v[2]*v[2])
	for a := 0; a < 3 && speed > 0; a++ {
		v[a] *= min(max(speed, float64(s.MinSpeed)), float64(s.MaxSpeed)) / speed
		if p[a] += v[a] * dt; s.Boundary == flock.Reflect && (p[a] < 0 || p[a] > size[a]) {
			p[a], v[a] = min(math.Abs(p[a]), 2*size[a]-p[a]), -v[a]
		}
	}
	return p, v, neighbours, sure
}

// checkStep runs a step and holds every stride'th boid against the oracle.
func (w *world) checkStep(t *testing.T, stride int) {
	t.Helper()
	s, before := w.Settings.Get(), w.state(t)
	w.Advance(1)
	after, size := w.state(t), wide(vec.Vec3(s.Size))
	total, unsure := 0, 0
	for i := 0; i < len(before); i += stride {
		p, v, neighbours, sure := predict(s, before, i, vec.NewRand(w.Seed(), w.Steps()-1, w.boids[i].ID(), noiseStream))
		if total += neighbours; !sure {
			unsure++
			continue
		}
		for a, got := range wide(after[i].p) {
			near := math.Abs(shortest(got-p[a], size[a])) <= 1e-4 && math.Abs(wide(after[i].v)[a]-v[a]) <= 1e-4
			outside := got < 0 || got >= size[a] && size[a] > 0
			if !near || outside && s.Boundary != flock.Open {
				t.Fatalf("boid %d went from %v to %v; want %v %v", i, before[i], after[i], p, v)
			}
		}
	}
	if counted := w.Neighbours() * float64(len(before)); unsure*stride > len(before)/50 || stride == 1 && math.Abs(counted-float64(total)) > float64(unsure)+1e-6 {
		t.Fatalf("it counted %v neighbours, and the oracle %d with %d boids in doubt", counted, total, unsure)
	}
}

func ball(n int, size flock.Box, radius float32) (boids []boid) {
	r := vec.NewRand(2, 0, 0, 0)
	for range n {
		boids = append(boids, boid{size.Wrap(r.UnitVec3().Scale(radius * vec.Cbrt(r.Float32()))), r.UnitVec3().Scale(3)})
	}
	return boids
}

func TestStepAgreesWithBruteForce(t *testing.T) {
	unusual := flock.Settings{Size: flock.Box{X: 105, Y: 21, Z: 60}, Radius: 10, Personal: 10, Cohesion: -1, Alignment: 9, Separation: 0.3, MaxSpeed: 7, FOV: 360}
	impersonal := standard(cube(5))
	impersonal.Personal = 0
	for _, c := range []struct {
		name      string
		settings  flock.Settings
		scattered int
		placed    []boid
	}{
		{"standard", standard(flock.BoxFor(1000, 4, 1, false)), 1000, nil},
		{"two radii wide", standard(cube(2)), 60, nil},
		{"three radii wide", standard(cube(3)), 150, nil},
		{"flat", standard(flock.BoxFor(1000, 4, 1, true)), 1000, nil},
		{"flat and tiny", standard(flock.Box{X: 2, Y: 2.5}), 20, nil},
		{"width 105, radius 10", unusual, 600, nil},
		{"no personal space", impersonal, 300, nil},
		{"clump on a corner", standard(cube(500)), 50, ball(700, cube(500), 1.5)},
		{"narrow view", experiment(cube(5), 70, flock.Periodic, 0), 500, nil},
		{"blind spot", experiment(cube(5), 300, flock.Periodic, 0), 500, nil},
		{"walls", experiment(cube(4), 360, flock.Reflect, 0), 400, nil},
		{"noise", experiment(cube(12), 360, flock.Periodic, 3), 500, nil},
		{"all three, flat", experiment(flock.Box{X: 9, Y: 7}, 180, flock.Reflect, 2), 300, nil},
		{"open", experiment(cube(3), 360, flock.Open, 0), 200, nil},
		{"seven nearest", starlings(cube(9), 7, 360, flock.Periodic), 400, nil},
		{"forty nearest, open, with a blind spot", starlings(cube(6), 40, 300, flock.Open), 300, nil},
		{"fewer boids than nearest", starlings(cube(6), 7, 360, flock.Reflect), 4, nil},
		{"one boid", standard(cube(2)), 1, nil},
		{"no boids", standard(cube(2)), 0, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			kerneltest.Each(t, func(t *testing.T) {
				w := newWorld(t, 2, c.settings, c.placed...)
				w.boids = append(w.boids, w.Spawn(simtest.Size(c.scattered, min(c.scattered, 200)))...)
				w.checkStep(t, 1)
				w.Advance(4) // rows are now out of the grid's order
				w.checkStep(t, 1)
			})
		})
	}
}

func TestAnOpenBoundaryLetsBoidsLeave(t *testing.T) {
	w := newWorld(t, 1, experiment(cube(2), 360, flock.Open, 0), boid{vec.Vec3{X: 1}, vec.Vec3{X: 3}})
	w.Advance(60)
	simtest.Equal(t, "x after a second", math.Round(float64(w.state(t)[0].p.X)), 4)
}

func TestBoidsOfSeveralArchetypesComeAndGo(t *testing.T) {
	w := newWorld(t, 3, standard(cube(7)))
	name, glow := soa.Whole[string](w.World(), "name"), soa.Tag(w.World(), "glow")
	bystander := w.World().Spawn(w.Position.With(vec.Vec3{X: 3}), w.Velocity.With(vec.Vec3{X: 60}))
	for round := range 6 {
		w.boids = append(w.boids, w.Spawn(100)...)
		w.boids = append(w.boids, w.Spawn(70, glow.Zero())...)
		named := slices.Clone(w.Spawn(50, name.Zero()))
		for _, e := range named {
			name.Set(e, e.String())
		}
		w.World().DespawnBatch(w.boids[:40+round])
		w.boids = append(w.boids[40+round:], named...)
		w.Advance(5)
		w.checkStep(t, 1)
		for _, e := range named {
			simtest.Equal(t, "name", simtest.Get(t, name, e), e.String())
		}
	}
	simtest.Equal(t, "the bystander, moved once a step and never wrapped", math.Round(float64(simtest.Get(t, w.Position, bystander).X)), 39)
}

func TestTwentyThousandBoidsInOneCell(t *testing.T) {
	if testing.Short() {
		t.Skip("400 million pairs")
	}
	settings := standard(cube(100))
	settings.Separation = 0.02 // a thousandth, for a thousand times the neighbours
	w := newWorld(t, 4, settings, ball(20_000, cube(100), 0.2)...)
	w.checkStep(t, 100)
	if w.Candidates() < 19_999 {
		t.Errorf("%v candidates a boid do not show why it was slow", w.Candidates())
	}
	for i := range 4 {
		if w.Pool.WorkerStats(i).Jobs == 0 {
			t.Errorf("worker %d did nothing", i)
		}
	}
}
