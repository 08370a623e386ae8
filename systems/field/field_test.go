package field_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/kernel/kerneltest"
	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/field"
	"github.com/skein/skein/systems/field/internal/manual"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

var lattices = map[string]field.Lattice{
	"ground":   {Origin: vec.Vec3{X: -8, Z: -3}, CellSize: 0.5, Cells: field.Coords{X: 37, Z: 21}},
	"wall":     {Cells: field.Coords{X: 12, Y: 9}},
	"space":    {Origin: vec.Vec3{Y: -4}, CellSize: 2, Cells: field.Coords{X: 5, Y: 6, Z: 7}},
	"torus":    {Cells: field.Coords{X: 7, Y: 11}, Periodic: true},
	"line":     {Cells: field.Coords{Z: 9}},
	"one cell": {},
}

func eachLattice(t *testing.T, test func(t *testing.T, l field.Lattice)) {
	for name, l := range lattices {
		t.Run(name, func(t *testing.T) { test(t, l.WithDefaults()) })
	}
}

func somewhere(r *vec.Rand) vec.Vec3 {
	return vec.Vec3{X: r.Range(-10, 15), Y: r.Range(-10, 15), Z: r.Range(-10, 15)}
}

func randomView(l field.Lattice) *field.View {
	v := field.New(soa.NewWorld(), "noise", l, 0).View()
	var r vec.Rand
	for i := range v.Values {
		v.Values[i] = r.Float32()
	}
	return v
}

// offsetTo returns the shortest way from a point to a cell's centre, in cells, and 0 on each flat axis.
func offsetTo(l field.Lattice, index int, p vec.Vec3) [3]float64 {
	d := l.Center(l.Coords(int32(index))).Sub(p).Scale(1 / l.CellSize)
	offset := [3]float64{float64(d.X), float64(d.Y), float64(d.Z)}
	for axis, count := range []int32{l.Cells.X, l.Cells.Y, l.Cells.Z} {
		if count == 1 {
			offset[axis] = 0
		} else if l.Periodic {
			offset[axis] = math.Remainder(offset[axis], float64(count))
		}
	}
	return offset
}

// sumOfTents interpolates by brute force.
func sumOfTents(v *field.View, p vec.Vec3) (sum float64) {
	if !v.Periodic {
		low, high := v.Center(field.Coords{}), v.Center(v.Coords(int32(v.Len()-1)))
		p.X = vec.Clamp(p.X, low.X, high.X)
		p.Y = vec.Clamp(p.Y, low.Y, high.Y)
		p.Z = vec.Clamp(p.Z, low.Z, high.Z)
	}
	for i, value := range v.Values {
		weight := 1.0
		for _, d := range offsetTo(v.Lattice, i, p) {
			weight *= max(0, 1-math.Abs(d))
		}
		sum += weight * float64(value)
	}
	return sum
}

func TestLookupsAgreeWithBruteForce(t *testing.T) {
	eachLattice(t, func(t *testing.T, l field.Lattice) {
		v := randomView(l)
		var r vec.Rand
		for range simtest.Size(200, 10) {
			p := somewhere(&r)
			nearest, least := 0, math.Inf(1)
			for i := range v.Values {
				if d := offsetTo(l, i, p); d[0]*d[0]+d[1]*d[1]+d[2]*d[2] < least {
					nearest, least = i, d[0]*d[0]+d[1]*d[1]+d[2]*d[2]
				}
			}
			simtest.Equal(t, fmt.Sprint("the value at ", p), v.At(p), v.Values[nearest])
			if got, want := float64(v.Sample(p)), sumOfTents(v, p); math.Abs(got-want) > 1e-5 {
				t.Errorf("the sample at %v is %v; want %v", p, got, want)
			}
			// Of the differences forwards and backwards, one at least crosses no kink.
			const h = 1.0 / 128
			for _, axis := range []vec.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
				got := float64(v.Gradient(p).Dot(axis))
				forwards := (sumOfTents(v, p.Add(axis.Scale(h))) - sumOfTents(v, p)) / h
				backwards := (sumOfTents(v, p) - sumOfTents(v, p.Sub(axis.Scale(h)))) / h
				if min(math.Abs(got-forwards), math.Abs(got-backwards)) > 2e-3 {
					t.Errorf("the slope at %v along %v is %v; want %v", p, axis, got, forwards)
				}
			}
		}
	})
}

func TestPointsThatAreNotFiniteAreInNoCell(t *testing.T) {
	for _, name := range []string{"ground", "torus"} {
		v := randomView(lattices[name])
		for _, x := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			p := vec.Vec3{X: float32(x)}
			if _, inside := v.Locate(p); inside || !slices.Contains(v.Values, v.At(p)) {
				t.Errorf("%s: %v is inside, or has the value %v", name, p, v.At(p))
			}
			v.FillSphere(p, 1, 9)
			simtest.Equal(t, "any cell is painted", slices.Contains(v.Values, 9), false)
		}
	}
}

func TestPaintingAgreesWithBruteForce(t *testing.T) {
	eachLattice(t, func(t *testing.T, l field.Lattice) {
		box, sphere := randomView(l), randomView(l)
		var r vec.Rand
		for range simtest.Size(100, 10) {
			center, radius := somewhere(&r), r.Range(0, 14)
			half := vec.Vec3{X: radius, Y: radius, Z: radius}
			box.Fill(0)
			box.FillBox(center.Sub(half), center.Add(half), 1)
			sphere.Fill(0)
			sphere.FillSphere(center, radius, 1)
			reach := float64(radius / l.CellSize)
			for i := range l.Len() {
				d := offsetTo(l, i, center)
				inBox := max(math.Abs(d[0]), math.Abs(d[1]), math.Abs(d[2])) < reach+0.5
				inSphere := math.Sqrt(d[0]*d[0]+d[1]*d[1]+d[2]*d[2]) <= reach
				if inBox != (box.Values[i] == 1) || inSphere != (sphere.Values[i] == 1) {
					t.Fatalf("cell %d is wrong for a radius of %v at %v", i, radius, center)
				}
			}
		}
	})
}

func TestEndlessShapesPaintAllCells(t *testing.T) {
	eachLattice(t, func(t *testing.T, l field.Lattice) {
		far := float32(math.Inf(1))
		corner := vec.Vec3{X: far, Y: far, Z: far}
		v := randomView(l)
		v.FillBox(corner.Scale(-1), corner, 2)
		simtest.Equal(t, "after the box", v.Values, slices.Repeat([]float32{2}, l.Len()))
		v.FillSphere(vec.Vec3{}, far, 3)
		simtest.Equal(t, "after the sphere", v.Values, slices.Repeat([]float32{3}, l.Len()))
	})
}

func TestDepositsHaveTheBitsOfASerialLoop(t *testing.T) {
	eachLattice(t, func(t *testing.T, l field.Lattice) {
		sim := simtest.New(t, 3)
		world, motion := sim.World(), transform.MotionOf(sim.World())
		var r vec.Rand
		for range 7000 {
			world.Spawn(motion.Position.With(somewhere(&r)))
		}
		amountOf := func(e soa.Entity) float32 { return 1 / float32(e.ID()%1000+3) }
		total, fresh := field.New(world, "total", l, 0), field.New(world, "fresh", l, 0)
		depositor := func(q *soa.Query) field.Depositor {
			position := soa.Read(q, motion.Position)
			return func(_ systems.Context, c soa.Chunk, out *field.Deposits) {
				for i, e := range c.Entities() {
					out.Add(position.In(c).At(i), amountOf(e))
				}
			}
		}
		var first, second soa.Query
		total.Deposit(sim.Schedule, "deposit", &first, depositor(&first))
		fresh.Tally(sim.Schedule, "tally", &second, depositor(&second))
		sim.Advance(2)

		want := make([]float32, l.Len())
		for _, f := range []field.Field{fresh, total} { // after one round, and after two
			for _, e := range first.AppendEntities(nil) {
				if c, inside := l.Locate(simtest.Get(t, motion.Position, e)); inside {
					want[l.Index(c)] += amountOf(e)
				}
			}
			simtest.Equal(t, f.Schema().Name(), f.View().Values, want)
		}
	})
}

func TestDiffusionSpreadsAtItsRateAndLosesOnlyToDecay(t *testing.T) {
	for _, rate := range []float32{0.5, 3} { // one sweep a step, and two
		sim := simtest.New(t, 2)
		l := field.Lattice{Origin: vec.Vec3{X: -20.25, Z: -20.25}, CellSize: 0.5, Cells: field.Coords{X: 81, Z: 81}}
		heat := field.New(sim.World(), "heat", l, 0)
		heat.Diffuse(sim.Schedule, "spread", field.Diffusion{Rate: rate, Decay: 0.7})
		heat.View().FillSphere(vec.Vec3{}, 0.1, 1)
		sim.Advance(60)
		var mass, variance float64
		for i, value := range heat.View().Values {
			mass += float64(value)
			variance += float64(value * l.Center(l.Coords(int32(i))).LengthSquared())
		}
		if want := 4 * float64(rate); math.Abs(mass-math.Exp(-0.7)) > 1e-4 || math.Abs(variance/mass-want) > 1e-2 {
			t.Errorf("at the rate %v, the mass is %v and the variance %v", rate, mass, variance/mass)
		}
	}
}

func TestDiffusionEvensAnyLatticeOut(t *testing.T) {
	eachLattice(t, func(t *testing.T, l field.Lattice) {
		sim := simtest.New(t, 2)
		heat := field.New(sim.World(), "heat", l, 0)
		heat.Diffuse(sim.Schedule, "spread", field.Diffusion{Rate: 600})
		heat.View().Values[0] = float32(l.Len())
		sim.Advance(simtest.Size(60, 40))
		if low, high := vec.MinMax(heat.View().Values); low < 0.999 || high > 1.001 {
			t.Errorf("the values go from %v to %v", low, high)
		}
	})
}

func TestAntsRepeatOnAnyWorkersAndKernelAndAfterARollback(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for _, workers := range []int{1, 3} {
			sim := simtest.New(t, workers)
			manual.AddAnts(sim.Schedule, field.Lattice{Cells: field.Coords{X: 9, Y: 7, Z: 5}, Periodic: true})
			motion := transform.MotionOf(sim.World())
			var r vec.Rand
			for range 5000 {
				sim.World().Spawn(motion.Position.With(somewhere(&r)), motion.Velocity.With(r.UnitVec3()))
			}
			sim.Advance(5)
			var saved soa.Snapshot
			sim.World().Save(&saved)
			for range 2 {
				sim.World().Restore(&saved)
				sim.Advance(5)
				simtest.Equal(t, "hash", fmt.Sprintf("%016x", sim.World().Hash()), "49ee368cd310f4fb")
			}
			if !debug.Enabled {
				simtest.Equal(t, "allocations", testing.AllocsPerRun(20, func() { sim.Advance(1) }), 0)
			}
		}
	})
}

func TestViewOfAnotherSystemIsRefused(t *testing.T) {
	sim := simtest.New(t, 1)
	grass := field.New(sim.World(), "grass", lattices["wall"], 1)
	var view field.View
	grass.Read(sim.World().NewAccess(), &view)
	sim.Run("graze", sim.World().NewAccess(), func(systems.Context) error {
		view.At(vec.Vec3{})
		return nil
	})
	simtest.Fails(t, sim.Step(nil), "a view is used outside the system that declared it")
}

func TestTwoFieldsShareNoNameAndNoView(t *testing.T) {
	world := soa.NewWorld()
	grass, mud := field.New(world, "grass", field.Lattice{}, 1), field.New(world, "mud", field.Lattice{}, 1)
	simtest.Panics(t, "has that name already", func() { field.New(world, "mud", field.Lattice{}, 0) })
	var view field.View
	grass.Read(world.NewAccess(), &view)
	simtest.Panics(t, `the variable that holds "grass"`, func() { mud.Read(world.NewAccess(), &view) })
}

func TestBadLatticesAreRefused(t *testing.T) {
	for want, l := range map[string]field.Lattice{
		"cannot have -1 by":   {Cells: field.Coords{X: -1}},
		"over the limit":      {Cells: field.Coords{X: 1 << 16, Y: 1 << 16, Z: 1 << 16}},
		"cell size":           {CellSize: -1},
		"origin of a lattice": {Origin: vec.Vec3{Y: float32(math.NaN())}},
	} {
		simtest.Fails(t, l.Check(), want)
	}
}

func Example() {
	world := soa.NewWorld()
	ground := field.Lattice{CellSize: 2, Cells: field.Coords{X: 50, Z: 50}}
	grass := field.New(world, "grass", ground, 1)
	grass.View().FillSphere(vec.Vec3{X: 50, Z: 50}, 10, 0) // a bare patch

	view := grass.View()
	fmt.Println(view.At(vec.Vec3{X: 50, Z: 50}), view.Sample(vec.Vec3{X: 60, Z: 50}))
	// Output: 0 0.5
}
