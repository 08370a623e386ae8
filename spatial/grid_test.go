package spatial_test

import (
	"errors"
	"math"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/kernel/kerneltest"
	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/internal/tool/cloud"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/vec"
)

func scatter(n int, side float32) vec.Vec3s {
	r, points := vec.NewRand(2, 0, 0, 0), vec.Vec3s{X: make([]float32, n), Y: make([]float32, n), Z: make([]float32, n)}
	for i := range n {
		points.Set(i, uniform(0, side)(&r))
	}
	return points
}

func TestPointJustBelowZeroLandsInsideThePeriod(t *testing.T) {
	grid, points := spatial.NewGrid(spatial.Config{Period: cube(100)}), scatter(5000, 100)
	points.Set(77, cube(-1e-7))
	err := grid.Build(nil, points)
	if hits := grid.Nearest(nil, vec.Vec3{X: 99}, 1); err != nil || hits[0] != (spatial.Hit{Index: 77, Offset: vec.Vec3{X: 1}, Distance2: 1}) {
		t.Errorf("got %v, %v", hits, err)
	}
}

func TestBoxAcrossASeamKeepsAFaceJustAboveZero(t *testing.T) {
	grid := spatial.NewGrid(spatial.Config{Period: vec.Vec3{X: 1000}})
	simtest.Must(t, grid.Build(nil, vec.Vec3s{X: []float32{1e-20, 3e-20}, Y: []float32{0, 0}}))
	simtest.Equal(t, "points in the box", grid.InBox(nil, vec.Vec3{X: -1}, vec.Vec3{X: 2e-20}), []int{0})
}

func TestMemoryFollowsThePointsAndNotTheBox(t *testing.T) {
	points := scatter(1000, 1e6)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := spatial.NewGrid(spatial.Config{Period: cube(1e6), CellSize: 1}).Build(nil, points)
	runtime.ReadMemStats(&after)
	if bytes := after.TotalAlloc - before.TotalAlloc; err != nil || bytes > 300_000 {
		t.Errorf("%d bytes, %v", bytes, err)
	}
}

func TestPointThatIsNotFiniteIsNamed(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for _, config := range []spatial.Config{{}, {Period: cube(10)}} {
			for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
				grid, points := spatial.NewGrid(config), scatter(30_000, 10)
				for i := 4321; i < points.Len(); i += 3 {
					points.Y[i] = float32(bad)
				}
				if err, ok := errors.AsType[*spatial.PointError](grid.Build(nil, points)); !ok || err.Index != 4321 {
					t.Errorf("%v gave %v", bad, err)
				}
				if hits := grid.Within(nil, cube(5), 3); len(hits) > 0 {
					t.Errorf("a failed build left %d points", len(hits))
				}
				err := grid.Build(nil, scatter(100, 10))
				center := cube(float32(bad))
				if hits := grid.Nearest(grid.Within(nil, center, 3), center, 3); err != nil || len(hits) > 0 {
					t.Errorf("around %v: %v, %v", center, hits, err)
				}
			}
		}
	})
}

func TestCrowdTooLargeForOneKernelCall(t *testing.T) {
	const n = 70_000
	grid := spatial.NewGrid(spatial.Config{})
	if err := grid.Build(nil, scatter(n, 0.1)); err != nil {
		t.Fatal(err)
	}
	found := 0
	grid.EachBlock(nil, 1, func(_ *jobs.Worker, b *spatial.Block) {
		for _, near := range b.Neighbours() {
			found += len(near.Index)
			break
		}
	})
	if found != grid.Blocks()*(n-1) {
		t.Errorf("the first points of %d blocks have %d neighbours", grid.Blocks(), found)
	}
}

func TestWarmGridAllocatesNothing(t *testing.T) {
	pool := jobs.NewPool(jobs.Config{Workers: 2})
	defer pool.Close()
	grid, points := spatial.NewGrid(spatial.Config{}), scatter(10_000, 14)
	hits, indices := make([]spatial.Hit, 0, 200), make([]int, 0, 200)
	var pairs atomic.Int64
	visit := func(_ *jobs.Worker, b *spatial.Block) {
		for _, near := range b.Pairs() {
			pairs.Add(int64(len(near.Index)))
		}
	}
	allocs := testing.AllocsPerRun(10, func() {
		pool.Do(func(w *jobs.Worker) {
			if err := grid.Build(w, points); err != nil {
				t.Error(err)
			}
			grid.EachBlock(w, 1, visit)
		})
		grid.Nearest(grid.Within(hits, cube(7), 1), cube(3), 10)
		grid.InBox(indices, cube(1), cube(3))
	})
	if allocs != 0 || pairs.Load() == 0 {
		t.Errorf("%v allocations a run, %d pairs", allocs, pairs.Load())
	}
}

func TestMemoryIsTheSameForEveryShape(t *testing.T) {
	n := simtest.Size(100_000, 10_000)
	bytesFor := func(points vec.Vec3s) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		grid := spatial.NewGrid(spatial.Config{})
		simtest.Must(t, grid.Build(nil, points))
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	even := bytesFor(cloud.Uniform.Points(n))
	if even < 12*uint64(n) || even > 150*uint64(n) {
		t.Errorf("%d uniform points take %d bytes", n, even)
	}
	for _, shape := range cloud.Uneven {
		for _, scale := range []float32{1, 1e9} {
			points := shape.Points(n)
			points.Scale(scale)
			if bytes := bytesFor(points); bytes > even*5/4 {
				t.Errorf("%s, scaled by %v, takes %d bytes and a uniform cloud %d", shape.About, scale, bytes, even)
			}
		}
	}
}

// driftingSearches returns a function that moves clumps through each other for six steps, so that the groups and
// nodes are other ones in each. It adds the neighbours that it finds to found.
func driftingSearches(t *testing.T, pool *jobs.Pool, shape cloud.Shape, found *int) func() {
	n := simtest.Size(35_000, 3000)
	points, velocities := shape.Points(n), scatter(n, 0.2)
	radii, layers := make([]float32, n), make([]uint8, n)
	for i := range n {
		radii[i] = float32(i%7) / 10
		layers[i] = uint8(i % 3)
		velocities.X[i] += float32(i % 3)
	}
	grid, prey := spatial.NewGrid(spatial.Config{}), spatial.NewGrid(spatial.Config{})
	ownLayer := func(i int) spatial.Layers { return spatial.Layer(layers[i]) }
	searches := []spatial.Search{
		{Filter: spatial.Filter{Touching: true}, RadiusOf: func(i int) float32 { return radii[i] }},
		{Filter: spatial.Filter{Nearest: 5}, IgnoreOf: ownLayer},
		{Filter: spatial.Filter{Radius: 1}, Among: prey},
	}
	visit := func(_ *jobs.Worker, b *spatial.Block) {
		if b.Index()%4 == 0 {
			for _, near := range b.Neighbours() {
				*found += len(near.Index)
			}
		}
	}
	hits := make([]spatial.Hit, 0, 1000)
	step := func(w *jobs.Worker) {
		points.AddScaled(velocities, 1)
		simtest.Must(t, grid.BuildSpheres(w, points, radii))
		simtest.Must(t, prey.Build(w, points.Slice(0, n/10)))
		grid.SetLayers(w, layers)
		for _, search := range searches {
			grid.Search(w, search, visit)
		}
		grid.Find(hits, points.At(0), spatial.Filter{Radius: 1, Touching: true, Ignore: spatial.Layer(1)})
		grid.Closest(points.At(0), spatial.Filter{Ignore: spatial.Layer(0)})
	}
	return func() {
		for range 6 {
			pool.Do(step)
		}
	}
}

func TestMovingClumpsAllocateNothing(t *testing.T) {
	pool := jobs.NewPool(jobs.Config{Workers: 1})
	defer pool.Close()
	for _, shape := range cloud.Uneven {
		found := 0
		allocs := simtest.Allocations(func() func() { return driftingSearches(t, pool, shape, &found) })
		if allocs != 0 || found == 0 {
			t.Errorf("%s: %v allocations, %d neighbours", shape.About, allocs, found)
		}
	}
}

func TestSearchForManyNearestAllocatesNothing(t *testing.T) {
	if debug.Race {
		t.Skip("the race detector makes pools drop what they hold")
	}
	grid := spatial.NewGrid(spatial.Config{})
	simtest.Must(t, grid.Build(nil, scatter(500, 5)))
	hits, found := make([]spatial.Hit, 0, 100), 0
	visit := func(_ *jobs.Worker, b *spatial.Block) {
		for _, near := range b.Neighbours() {
			found += len(near.Index)
		}
	}
	pool := jobs.NewPool(jobs.Config{Workers: 1})
	defer pool.Close()
	search := func(w *jobs.Worker) { grid.Search(w, spatial.Search{Filter: spatial.Filter{Nearest: 60}}, visit) }
	allocs := testing.AllocsPerRun(3, func() {
		pool.Do(search)
		grid.Nearest(hits, cube(2), 100)
	})
	simtest.Equal(t, "allocations", allocs, 0)
	simtest.Equal(t, "neighbours in four runs", found, 4*500*60)
}

func TestMisusePanicsWithTheRemedy(t *testing.T) {
	const n = 100
	points, ones := scatter(n, 10), slices.Repeat([]float32{1}, n)
	build := func(period float32) *spatial.Grid {
		grid := spatial.NewGrid(spatial.Config{Period: cube(period)})
		simtest.Must(t, grid.Build(nil, points))
		return grid
	}
	discard := func(int, *spatial.Neighbours) bool { return true }
	search := func(grid *spatial.Grid, s spatial.Search) {
		grid.Search(nil, s, func(_ *jobs.Worker, b *spatial.Block) {
			b.Neighbours()(discard)
		})
	}
	pairs := func(grid *spatial.Grid, s spatial.Search) {
		grid.Search(nil, s, func(_ *jobs.Worker, b *spatial.Block) {
			b.Pairs()(discard)
		})
	}
	radius := func(r float32) spatial.Search { return spatial.Search{Filter: spatial.Filter{Radius: r}} }
	radiusOf := func(r float32) spatial.Search { return spatial.Search{RadiusOf: func(int) float32 { return r }} }
	nan := float32(math.NaN())

	// Each gets a fresh grid with the period 10.
	for want, misuse := range map[string]func(g *spatial.Grid){
		"spatial: the period is":         func(*spatial.Grid) { build(-1) },
		"spatial: the cell size is NaN":  func(*spatial.Grid) { spatial.NewGrid(spatial.Config{CellSize: nan}) },
		"columns of 100, 0 and 0 points": func(g *spatial.Grid) { _ = g.Build(nil, vec.Vec3s{X: ones}) },
		"3 radii for 100 centres":        func(g *spatial.Grid) { _ = g.BuildSpheres(nil, points, ones[:3]) },
		"3 layers for 100 points":        func(g *spatial.Grid) { g.SetLayers(nil, make([]uint8, 3)) },
		"number 99 is in layer 32; use": func(g *spatial.Grid) {
			g.SetLayers(nil, append(make([]uint8, 99), 32))
		},
		"build it with BuildSpheres": func(g *spatial.Grid) { g.Cull(nil, new(spatial.Frustum)) },
		"needs the points' radii": func(g *spatial.Grid) {
			g.Find(nil, cube(1), spatial.Filter{Touching: true})
		},
		"the points have none": func(g *spatial.Grid) {
			g.Closest(cube(1), spatial.Filter{Ignore: 1})
		},
		"the -2 nearest; ask for 1 or more": func(g *spatial.Grid) {
			g.Find(nil, cube(1), spatial.Filter{Nearest: -2})
		},
		"or for those touching; set only one": func(g *spatial.Grid) {
			g.Closest(cube(1), spatial.Filter{Touching: true})
		},
		"radius 0 with period":        func(g *spatial.Grid) { search(g, radius(0)) },
		"radius NaN with period":      func(g *spatial.Grid) { search(g, radius(nan)) },
		"radius 5.5 with period":      func(g *spatial.Grid) { search(g, radius(5.5)) },
		"at most half of each period": func(g *spatial.Grid) { search(g, radiusOf(6)) },
		"is NaN":                      func(g *spatial.Grid) { search(g, radiusOf(nan)) },
		"radius 5.25 with period": func(g *spatial.Grid) {
			simtest.Must(t, g.BuildSpheres(nil, points, ones))
			search(g, spatial.Search{Filter: spatial.Filter{Radius: 4.25, Touching: true}})
		},
		"call SetLayers after each build": func(g *spatial.Grid) {
			g.SetLayers(nil, make([]uint8, n))
			simtest.Must(t, g.Build(nil, points))
			ignoreOf := func(int) spatial.Layers { return 1 }
			search(g, spatial.Search{Filter: spatial.Filter{Radius: 1}, IgnoreOf: ignoreOf})
		},
		"set them at each build": func(g *spatial.Grid) {
			simtest.Must(t, g.BuildSpheres(nil, points, ones))
			simtest.Must(t, g.Build(nil, points))
			search(g, spatial.Search{Filter: spatial.Filter{Touching: true}})
		},
		"the period [20 20 20], from ones with [10 10 10]": func(g *spatial.Grid) {
			search(g, spatial.Search{Filter: spatial.Filter{Radius: 1}, Among: build(20)})
		},
		"do not come in pairs": func(g *spatial.Grid) { pairs(g, spatial.Search{Filter: spatial.Filter{Nearest: 1}}) },
		"use Neighbours": func(g *spatial.Grid) {
			pairs(g, spatial.Search{Filter: spatial.Filter{Radius: 1}, Among: build(10)})
		},
	} {
		simtest.Panics(t, want, func() { misuse(build(10)) })
	}
}
