package spatial_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/skein/skein/internal/dev/oracle"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/vec"
)

func TestDrawnWorldsAgreeWithBruteForce(t *testing.T) {
	for seed := range simtest.Size(2, 1) * oracle.Shapes {
		r := vec.NewRand(uint64(seed), 0, 0, 0)
		n := oracle.Pick(&r, r.IntN(40), 40+r.IntN(300), 40+r.IntN(300), simtest.Size(1100, 300)+r.IntN(200))
		examine(t, oracle.Draw(seed, n), seed)
	}
}

// Past 32,768 points the build sorts in other ways, and the tree has a level more.
func TestLargeWorldsAgreeWithBruteForce(t *testing.T) {
	for seed := range oracle.Shapes {
		if simtest.Thorough() || seed%11 == 0 {
			examine(t, oracle.Draw(seed, 34_000+seed*500), seed)
		}
	}
}

func examine(t *testing.T, world *oracle.World, seed int) {
	r := vec.NewRand(uint64(seed), 1, 0, 0)
	others := world.Others(&r)
	t.Run(world.Name, func(t *testing.T) {
		oracle.Examine(t, func(notes *oracle.Transcript) {
			pool := jobs.NewPool(jobs.Config{Workers: notes.Workers})
			defer pool.Close()
			e := exam{Transcript: notes, pool: pool, world: world, random: r, large: len(world.Points) > 10_000}
			e.grid = e.build(world)
			e.singleQueries()
			e.boxes()
			e.searches(others)
			e.culling()
		})
	})
}

// An exam puts the same questions to a grid each time that it starts from the same random numbers.
type exam struct {
	*oracle.Transcript
	pool   *jobs.Pool
	world  *oracle.World
	grid   *spatial.Grid
	random vec.Rand
	large  bool
}

func (e *exam) build(world *oracle.World) *spatial.Grid {
	grid := spatial.NewGrid(spatial.Config{Period: world.Period})
	var err error
	e.pool.Do(func(w *jobs.Worker) {
		err = grid.BuildSpheres(w, world.Columns(), world.Radii)
		grid.SetLayers(w, world.Layers)
	})
	simtest.Must(e.T, err)
	return grid
}

// times returns how many questions of a kind to ask, which is fewer where brute force is slow.
func (e *exam) times(n int) int {
	if e.large {
		return n / 4
	}
	return n
}

func (e *exam) singleQueries() {
	for range e.times(60) {
		center, f := e.world.Place(&e.random), e.world.Filter(&e.random)
		want := func() []spatial.Hit { return e.world.Find(center, f) }
		question := fmt.Sprintf("%+v around %v with the period %v", f, center, e.world.Period)
		e.Hits("Find "+question, f, e.grid.Find(make([]spatial.Hit, 1), center, f)[1:], want)
		if f.Touching {
			continue
		}
		var got []spatial.Hit
		if hit, ok := e.grid.Closest(center, f); ok {
			got = append(got, hit)
		}
		f.Nearest = 1
		e.Hits("Closest "+question, f, got, want)
	}
}

func (e *exam) boxes() {
	r, infinite := &e.random, cube(float32(math.Inf(1)))
	for range e.times(20) {
		// Faces pass through points, and boxes lie across seams and whole periods away.
		a := e.world.Wrap(e.world.Place(r)).Add(e.world.Period.Scale(float32(r.IntN(4) - 2)))
		b := oracle.Pick(r, a, e.world.Wrap(e.world.Place(r)), a.Add(r.UnitVec3().Scale(3*e.world.Spacing)), infinite)
		lo := vec.Vec3{X: min(a.X, b.X), Y: min(a.Y, b.Y), Z: min(a.Z, b.Z)}
		hi := vec.Vec3{X: max(a.X, b.X), Y: max(a.Y, b.Y), Z: max(a.Z, b.Z)}
		question := fmt.Sprintf("InBox from %v to %v with the period %v", lo, hi, e.world.Period)
		e.Indices(question, e.grid.InBox(nil, lo, hi), func() []int { return e.world.InBox(lo, hi) })
	}
}

func (e *exam) searches(others []*oracle.World) {
	if e.large {
		for range 2 {
			e.search(e.random.IntN(oracle.Searches), e.world, e.grid, e.world, e.grid)
		}
		others = others[3:4]
	} else {
		for kind := range oracle.Searches {
			e.search(kind, e.world, e.grid, e.world, e.grid)
		}
	}
	for _, other := range others {
		grid := e.build(other)
		e.search(e.random.IntN(oracle.Searches), e.world, e.grid, other, grid)
		e.search(e.random.IntN(oracle.Searches), other, grid, e.world, e.grid)
	}
}

func (e *exam) search(kind int, from *oracle.World, grid *spatial.Grid, target *oracle.World, among *spatial.Grid) {
	s := from.Search(&e.random, kind, target)
	search := spatial.Search{Filter: s.Filter, RadiusOf: s.RadiusOf(), IgnoreOf: s.IgnoreOf()}
	if among != grid || kind%3 == 0 { // naming the grid itself is the same as naming none
		search.Among = among
	}
	e.Search(from, target, s, grid.Blocks(), func(visit func(oracle.Block)) {
		e.pool.Do(func(w *jobs.Worker) {
			grid.Search(w, search, func(_ *jobs.Worker, b *spatial.Block) { visit(b) })
		})
	})
}

// culling builds the grid again, with some radii that no sphere should have.
func (e *exam) culling() {
	r, world := &e.random, *e.world
	world.Radii = slices.Clone(world.Radii)
	for i := range world.Radii {
		if r.IntN(40) == 0 {
			infinite, nan := float32(math.Inf(1)), float32(math.NaN())
			world.Radii[i] = oracle.Pick(r, -world.Spacing, -1e30, infinite, -infinite, nan, -nan)
		}
	}
	var err error
	e.pool.Do(func(w *jobs.Worker) { err = e.grid.BuildSpheres(w, world.Columns(), world.Radii) })
	simtest.Must(e.T, err)
	for range e.times(8) {
		eye, turn := world.Wrap(world.Place(r)), vec.AxisAngle(r.UnitVec3(), oracle.Pick(r, 0, r.Range(0, 6)))
		size := min(world.Spacing*r.Range(1, 10), 1e15)
		f := oracle.Pick(r,
			spatial.Perspective(eye, turn, r.Range(0.2, 3), 1.7, size/100, size),
			spatial.Orthographic(eye, turn, size, 1.5, 0, size))
		var got []int
		for _, i := range e.grid.Cull(nil, &f) {
			got = append(got, int(i))
		}
		e.Indices(fmt.Sprintf("Cull from %v over %v", eye, size), got, func() (want []int) {
			for i, p := range world.Wrapped {
				if f.Sees(p, world.Radii[i]) {
					want = append(want, i)
				}
			}
			return want
		})
	}
}
