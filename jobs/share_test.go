package jobs_test

import (
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/jobs"
)

// Each item waits for all the others, so that every worker takes part, and none takes two.
func TestEachWorkerGetsItsOwnShareOfEveryLoop(t *testing.T) {
	for _, workers := range []int{2, 5, 16} {
		pool := newPool(t, workers)
		for range 5 {
			var arrived atomic.Int32
			ranBy, want := make([]int, workers), make([]int, workers)
			pool.For(workers, func(w *jobs.Worker, lo, _ int) {
				ranBy[lo], want[lo] = w.Index(), lo
				arrived.Add(1)
				for int(arrived.Load()) < workers {
					runtime.Gosched()
				}
			})
			simtest.Equal(t, "the worker of each item", ranBy, want)
		}
	}
}

func TestPoolOfMoreWorkersThanAWordHasBitsUsesThemAll(t *testing.T) {
	const workers = 128
	pool := newPool(t, workers)
	for range 3 {
		var arrived atomic.Int32
		pool.For(workers, func(_ *jobs.Worker, lo, hi int) {
			arrived.Add(int32(hi - lo))
			for arrived.Load() < workers {
				runtime.Gosched()
			}
		})
		simtest.Equal(t, "items", arrived.Load(), workers)
	}
}
