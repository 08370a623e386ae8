package transform_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/kernel/kerneltest"
	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

var (
	infinity   = float32(math.Inf(1))
	notANumber = float32(math.NaN())
)

// confineAxis is the oracle. It goes one side at a time, in float64, and rounds once.
func confineAxis(position, velocity, size float32, reflects bool) (float32, float32) {
	x, side := float64(position), float64(size)
	switch {
	case side == 0:
		return position, velocity
	case reflects:
		// A point that lands on a wall has met it, but one that starts on the wall at 0 is inside.
		if x < 0 {
			x = -x
			velocity = -velocity
		}
		for x >= side {
			x = 2*side - x
			velocity = -velocity
			if x == side {
				return math.Nextafter32(size, 0), velocity
			}
			if x <= 0 {
				x = math.Abs(x)
				velocity = -velocity
			}
		}
		return float32(x), velocity
	}
	for x < 0 {
		x += side
	}
	for x >= side {
		x -= side
	}
	if float32(x) == size {
		return 0, velocity
	}
	return float32(x), velocity
}

func confineByBruteForce(p, v vec.Vec3, box transform.Box) (position, velocity vec.Vec3) {
	if sum := float64(p.X + p.Y + p.Z); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return p, v
	}
	p.X, v.X = confineAxis(p.X, v.X, box.Size.X, box.ReflectX)
	p.Y, v.Y = confineAxis(p.Y, v.Y, box.Size.Y, box.ReflectY)
	p.Z, v.Z = confineAxis(p.Z, v.Z, box.Size.Z, box.ReflectZ)
	return p, v
}

func anyBox(r *vec.Rand) transform.Box {
	side := func() float32 {
		sides := [...]float32{0, 8, r.Range(0.01, 1), r.Range(1, 1000)}
		return sides[int(r.Float32()*float32(len(sides)))]
	}
	return transform.Box{
		Size:     vec.Vec3{X: side(), Y: side(), Z: side()},
		ReflectX: r.Float32() < 0.5,
		ReflectY: r.Float32() < 0.5,
		ReflectZ: r.Float32() < 0.5,
	}
}

// anyCoordinate is most often inside, and otherwise near, far, on a wall's image or not finite.
func anyCoordinate(r *vec.Rand, side float32) float32 {
	if side == 0 {
		side = 50
	}
	switch kind := r.Float32(); {
	case kind < 0.8:
		return r.Range(0, side)
	case kind < 0.9:
		return r.Range(-side, 2*side)
	case kind < 0.94:
		return r.Range(-300*side, 300*side)
	case kind < 0.98:
		return side * float32(int(r.Range(-5, 5)))
	}
	special := [...]float32{-1e-12, math.Nextafter32(side, 0), infinity, -infinity, notANumber}
	return special[int(r.Float32()*float32(len(special)))]
}

func TestConfineAgreesWithBruteForce(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for seed := range simtest.Size[uint64](40, 6) {
			r := vec.NewRand(seed, 0, 0, 0)
			box := anyBox(&r)
			sim := simtest.New(t, 1+int(seed%3))
			m := transform.MotionOf(sim.World())
			free := soa.Tag(sim.World(), "free")
			transform.Confine(sim.Schedule, "confine", new(soa.Query).Without(free), box)
			// Standing still lets an entity with a velocity be exactly on a wall.
			sim.System(transform.Move).SetEnabled(false)

			type outcome struct {
				entity                    soa.Entity
				start, position, velocity vec.Vec3
			}
			var outcomes []outcome
			for i := range 3000 {
				start := vec.Vec3{
					X: anyCoordinate(&r, box.Size.X),
					Y: anyCoordinate(&r, box.Size.Y),
					Z: anyCoordinate(&r, box.Size.Z),
				}
				want := outcome{start: start, position: start, velocity: r.UnitVec3()}
				want.entity = sim.World().Spawn(m.Position.With(start), m.Velocity.With(want.velocity))
				if i%10 == 0 {
					free.Add(want.entity, struct{}{})
				} else {
					want.position, want.velocity = confineByBruteForce(start, want.velocity, box)
				}
				if i%7 == 0 {
					m.Velocity.Remove(want.entity)
					want.velocity = vec.Vec3{}
				}
				outcomes = append(outcomes, want)
			}
			sim.Advance(1)

			for _, want := range outcomes {
				position := simtest.Get(t, m.Position, want.entity)
				velocity, _ := m.Velocity.Get(want.entity)
				if !sameVector(position, want.position) || velocity != want.velocity {
					t.Fatalf("seed %d, %+v: got %v moving at %v; want %+v", seed, box, position, velocity, want)
				}
			}
		}
	})
}

// sameVector is == but for taking NaNs as equal.
func sameVector(a, b vec.Vec3) bool {
	same := func(x, y float32) bool { return x == y || math.IsNaN(float64(x)) && math.IsNaN(float64(y)) }
	return same(a.X, b.X) && same(a.Y, b.Y) && same(a.Z, b.Z)
}

func TestConfineReachesTheLargestPositions(t *testing.T) {
	sim, p := setUp(t)
	box := transform.Box{Size: vec.Vec3{X: 7, Y: 7}, ReflectY: true}
	transform.Confine(sim.Schedule, "confine", new(soa.Query), box)
	e := sim.World().Spawn(p.Position.With(vec.Vec3{X: -0x1p127, Y: 0x1p127}))
	sim.Advance(1)
	// 2^127 leaves 2 when divided by 7 or by 14.
	simtest.Equal(t, "position", simtest.Get(t, p.Position, e), vec.Vec3{X: 5, Y: 2})
}

func TestConfinedEntitiesAreNotDrawnCrossingTheBox(t *testing.T) {
	sim, p := setUp(t)
	box := transform.Box{Size: vec.Vec3{X: 100, Y: 100, Z: 100}}
	transform.Confine(sim.Schedule, "confine", new(soa.Query).Without(p.Parent), box)
	start := vec.Vec3{X: 99.5, Y: 0.5, Z: 399.5}
	velocity := p.Velocity.With(vec.Vec3{X: 60, Y: -60, Z: 60})
	point := sim.World().Spawn(p.Position.With(start), velocity, p.DrawnPoint.Zero())
	posed := p.Spawn(transform.At(start), velocity, p.DrawnPose.Zero())
	rider := p.Spawn(atX(-10), p.Parent.With(posed), p.DrawnPose.Zero())
	sim.Tick(1, 0.75)

	want := vec.Vec3{X: 0.25, Y: 99.75, Z: 0.25}
	drawn := simtest.Get(t, p.DrawnPoint, point)
	simtest.Equal(t, "point", vec.Vec3{X: drawn.X, Y: drawn.Y, Z: drawn.Z}, want)
	simtest.Equal(t, "pose", simtest.Get(t, p.DrawnPose, posed).Matrix.Origin, want)
	simtest.Equal(t, "child", simtest.Get(t, p.DrawnPose, rider).Matrix.Origin, want.Add(vec.Vec3{X: -10}))
}

func TestConfinerReportsOneJumpForEachEntityThatWraps(t *testing.T) {
	sim, p := setUp(t)
	box := transform.Box{Size: vec.Vec3{X: 10, Y: 10, Z: 10}, ReflectY: true}
	simtest.Equal(t, "period", box.Period(), vec.Vec3{X: 10, Z: 10})
	corner := sim.World().Spawn(p.Position.With(vec.Vec3{X: 31, Y: 11, Z: -1}))
	sim.World().Spawn(p.Position.With(vec.Vec3{X: 1, Y: 11}))

	var q soa.Query
	confiner := transform.NewConfiner(&q, p)
	var jumps []string
	for c := range q.Chunks() {
		confiner.Apply(c, box, func(e soa.Entity, jump vec.Vec3) { jumps = append(jumps, fmt.Sprint(e, jump)) })
	}
	simtest.Equal(t, "jumps", jumps, []string{fmt.Sprint(corner, vec.Vec3{X: -30, Z: 10})})
}

func TestConfineMarksOnlyWhatItMovesAsChanged(t *testing.T) {
	sim, p := setUp(t)
	e := sim.World().Spawn(p.Position.With(vec.Vec3{X: 5}))
	transform.Confine(sim.Schedule, "confine", new(soa.Query), transform.Box{Size: vec.Vec3{X: 10}})
	changed := new(soa.Query).Changed(p.Position)
	changesInAStep := func() int {
		changed.AppendEntities(nil)
		sim.Advance(1)
		return changed.Count()
	}
	simtest.Equal(t, "changes while inside", changesInAStep(), 0)
	p.Position.Set(e, vec.Vec3{X: 15})
	simtest.Equal(t, "changes on a wrap", changesInAStep(), 1)
}

func TestConfineRefusesABadBox(t *testing.T) {
	sim, _ := setUp(t)
	for _, side := range []float32{-1, infinity, notANumber, math.MaxFloat32} {
		simtest.Panics(t, fmt.Sprintf("the box's size is %v on y", side), func() {
			transform.Confine(sim.Schedule, "confine", new(soa.Query), transform.Box{Size: vec.Vec3{Y: side}})
		})
	}
}

func TestConfineAllocatesNothing(t *testing.T) {
	if debug.Enabled {
		t.Skip("debug builds allocate for their checks")
	}
	s := systems.NewSchedule(soa.NewWorld(), systems.Config{})
	p := transform.Placing.Use(s)
	transform.Confine(s, "confine", new(soa.Query), transform.Box{Size: vec.Vec3{X: 2, Y: 2}, ReflectY: true})
	s.World().SpawnBatch(2500,
		p.Position.Zero(), p.Velocity.With(vec.Vec3{X: 200, Y: 200}), p.DrawnPoint.Zero(), p.DrawnPose.Zero())
	simtest.Equal(t, "allocations", testing.AllocsPerRun(10, func() { simtest.Must(t, s.Step(nil)) }), 0)
}

// A channel wraps in x, has walls in y, and is open in z.
func ExampleConfine() {
	schedule := systems.NewSchedule(soa.NewWorld(), systems.Config{Rate: 1})
	motion := transform.Moving.Use(schedule)
	fish := soa.Tag(schedule.World(), "fish")

	channel := transform.Box{Size: vec.Vec3{X: 100, Y: 10}, ReflectY: true}
	transform.Confine(schedule, "channel", new(soa.Query).With(fish), channel)

	e := schedule.World().Spawn(
		fish.Zero(),
		motion.Position.With(vec.Vec3{X: 99, Y: 9}),
		motion.Velocity.With(vec.Vec3{X: 3, Y: 3, Z: -3}),
	)
	if err := schedule.Step(nil); err != nil {
		panic(err)
	}
	position, _ := motion.Position.Get(e)
	velocity, _ := motion.Velocity.Get(e)
	fmt.Println(position, velocity)
	// Output: {2 8 -3} {3 -3 -3}
}
