package jobs_test

import (
	"context"
	"errors"
	"math"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/jobs"
)

func wantOnce(t *testing.T, counts []atomic.Int32) {
	t.Helper()
	for i := range counts {
		if n := counts[i].Load(); n != 1 {
			t.Fatalf("item %d of %d ran %d times", i, len(counts), n)
		}
	}
}

var sizes = []int{0, 1, 2, 3, 7, 8, 9, 63, 64, 65, 255, 256, 257, 2560, 100_003}

func TestForRunsEachIndexOnce(t *testing.T) {
	onPools(t, func(t *testing.T, w *jobs.Worker) {
		for _, n := range sizes {
			counts := make([]atomic.Int32, n)
			w.For(n, func(_ *jobs.Worker, lo, hi int) {
				if lo >= hi {
					t.Errorf("empty range [%d, %d)", lo, hi)
				}
				for i := lo; i < hi; i++ {
					counts[i].Add(1)
				}
			})
			wantOnce(t, counts)
		}
	})
}

func nestThreeDeep(t *testing.T, w *jobs.Worker) {
	const n = 23
	counts := make([]atomic.Int32, n*n*n)
	var nest func(w *jobs.Worker, depth, prefix int)
	nest = func(w *jobs.Worker, depth, prefix int) {
		if depth == 3 {
			counts[prefix].Add(1)
			return
		}
		w.For(n, func(w *jobs.Worker, lo, hi int) {
			for i := lo; i < hi; i++ {
				nest(w, depth+1, prefix*n+i)
			}
		})
	}
	nest(w, 0, 0)
	wantOnce(t, counts)
}

func TestLoopsNestThreeDeep(t *testing.T) { onPools(t, nestThreeDeep) }

func TestSixteenWorkersShareOneProcessor(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	newPool(t, 16).Do(func(w *jobs.Worker) {
		nestThreeDeep(t, w)
		meet(t, w, 2, func(w *jobs.Worker) { nestThreeDeep(t, w) })
	})
}

func TestCheapLoopsStayOnTheCaller(t *testing.T) {
	if debug.Race || runtime.GOARCH != "amd64" || testing.CoverMode() != "" {
		t.Skip("no loop is cheap when instrumented or emulated")
	}
	const loops = 2000
	pool := newPool(t, 2)
	var items [100]int
	body := func(_ *jobs.Worker, lo, hi int) {
		for i := lo; i < hi; i++ {
			items[i]++
		}
	}
	for range loops {
		pool.For(len(items), body)
	}
	if steals := pool.Stats().Steals; steals > loops/2 {
		t.Errorf("%d steals in %d loops of 100 cheap items", steals, loops)
	}
}

func TestForContextStopsEarly(t *testing.T) {
	onPools(t, func(t *testing.T, w *jobs.Worker) {
		ctx, cancel := context.WithCancel(t.Context())
		var ran atomic.Int64
		count := func(_ *jobs.Worker, lo, hi int) { ran.Add(int64(hi - lo)) }
		if err := w.ForContext(ctx, 5000, count); err != nil || ran.Load() != 5000 {
			t.Errorf("ran %d items, %v", ran.Load(), err)
		}
		err := w.ForContext(ctx, math.MaxInt32, func(w *jobs.Worker, lo, hi int) {
			cancel()
			count(w, lo, hi)
		})
		if !errors.Is(err, context.Canceled) || ran.Load() > 5008 {
			t.Errorf("ran %d items, %v", ran.Load(), err)
		}
	})
}

func TestReducerGivesTheSameBitsOnAnyPool(t *testing.T) {
	sum := jobs.NewReducer(func(_ *jobs.Worker, lo, hi int) (s float32) {
		for i := lo; i < hi; i++ {
			s += 1 / float32(i+1)
		}
		return s
	}, func(a, b float32) float32 { return a + b })

	onPools(t, func(t *testing.T, w *jobs.Worker) {
		for _, n := range sizes {
			exact := 0.0
			for i := range n {
				exact += 1 / float64(i+1)
			}
			if got, serial := sum.Run(w, n), sum.Run(nil, n); got != serial || math.Abs(float64(got)-exact) > 1e-4 {
				t.Errorf("n = %d: %v, serially %v, exactly %v", n, got, serial, exact)
			}
		}
	})
}

func TestScratchIsNeverSharedEvenWhenNested(t *testing.T) {
	var scratch jobs.Scratch[int]
	var hold func(w *jobs.Worker, depth int)
	hold = func(w *jobs.Worker, depth int) {
		w.For(12, func(w *jobs.Worker, lo, hi int) {
			for range hi - lo {
				users := scratch.Get(w)
				if *users++; *users != 1 {
					t.Errorf("%d jobs hold one value", *users)
				}
				if depth > 0 {
					hold(w, depth-1)
				}
				*users--
				scratch.Put(w, users)
			}
		})
	}
	onPools(t, func(_ *testing.T, w *jobs.Worker) { hold(w, 2) })
}
