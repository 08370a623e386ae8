package flock

import (
	"math"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

// The names of the flock's systems. [transform.Move] runs between Steer and Wrap.
const (
	Grid  = "flock.grid"
	Steer = "flock.steer"
	Wrap  = "flock.wrap"
)

// Module installs a flock. Its defaults are the standard flock in a box 25 wide. If
// [visibility.Module] is installed before it, the viewer can show its grid.
var Module = systems.NewModule("flock", Settings{
	Size: Box{X: 25, Y: 25, Z: 25}, Radius: 1, Personal: 0.5, Cohesion: 2, Alignment: 4, Separation: 20, MinSpeed: 2, MaxSpeed: 4, FOV: 360,
}, install)

// Flock is an installed flock.
type Flock struct {
	transform.Motion
	Boid soa.Component[struct{}, struct{}]

	// Settings can be changed between steps. Bad ones fail the next step.
	Settings soa.Singleton[Settings]

	// Wrapped is published for each boid that leaves the box and enters on the other side.
	Wrapped *systems.Event[Wrapped]

	schedule *systems.Schedule
	steering *steering
	all      *soa.Query
	velocity soa.Column[vec.Vec3, vec.Vec3s]
}

func install(s *systems.Schedule, settings Settings) (*Flock, error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	w := s.World()
	f := &Flock{
		Motion: transform.Moving.Use(s), Boid: soa.Tag(w, "boid"), Settings: soa.NewSingleton(w, "flock", settings),
		Wrapped: systems.NewEvent[Wrapped](s, "flock.wrapped"), schedule: s,
	}
	f.all = f.query()
	f.velocity = soa.Read(f.all, f.Velocity)
	f.steering = addSteering(f)
	addWrapping(f)
	if v, seen := visibility.Module.Installed(s); seen {
		f.showGrid(v)
	}
	return f, nil
}

func (f *Flock) query() *soa.Query { return new(soa.Query).With(f.Boid, f.Position, f.Velocity) }

// Spawn adds n boids that also have the given components, with uniform positions,
// directions and speeds. It returns what [soa.World.SpawnBatch] does.
func (f *Flock) Spawn(n int, others ...soa.Value) []soa.Entity {
	const stream = 0xb01d
	values := append([]soa.Value{f.Boid.Zero(), f.Position.Zero(), f.Velocity.Zero()}, others...)
	boids, s := f.schedule.World().SpawnBatch(n, values...), f.Settings.Get()
	for _, e := range boids {
		r := vec.NewRand(f.schedule.Seed(), f.schedule.Steps(), e.ID(), stream)
		f.Position.Set(e, vec.Vec3{X: r.Range(0, s.Size.X), Y: r.Range(0, s.Size.Y), Z: r.Range(0, s.Size.Z)})
		var heading vec.Vec3
		if s.Size.Z > 0 {
			heading = r.UnitVec3()
		} else {
			flat := r.UnitVec2()
			heading = vec.Vec3{X: flat.X, Y: flat.Y}
		}
		f.Velocity.Set(e, heading.Scale(r.Range(s.MinSpeed, s.MaxSpeed)))
	}
	return boids
}

// Len returns the number of boids.
func (f *Flock) Len() int { return f.all.Count() }

// Order returns the length of the mean heading: near 0 in a swarm, and 1 when all boids
// fly one way.
func (f *Flock) Order() float64 {
	var x, y, z float64
	for c := range f.all.Chunks() {
		v := f.velocity.In(c)
		for i := range v.Len() {
			heading := v.At(i).Normalize()
			x, y, z = x+float64(heading.X), y+float64(heading.Y), z+float64(heading.Z)
		}
	}
	return math.Sqrt(float64(x*x)+float64(y*y)+float64(z*z)) / float64(max(1, f.Len()))
}

// Neighbours returns how many neighbours a boid had in the last step, on average.
func (f *Flock) Neighbours() float64 { return f.steering.perBoid(f.steering.met.Value()) }

// Candidates returns how many boids a boid was compared with in the last step, on
// average. The cost of steering follows it.
func (f *Flock) Candidates() float64 {
	index := f.steering.index
	return f.steering.perBoid(max(0, index.Candidates()-index.Len())) // each is a candidate for itself too
}
