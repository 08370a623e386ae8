package spatial_test

import (
	"errors"
	"math"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/skein/skein/internal/kernel/kerneltest"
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
