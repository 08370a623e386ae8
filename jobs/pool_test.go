package jobs_test

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/jobs"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("runtime.handleEvent"))
}

func newPool(t *testing.T, workers int) *jobs.Pool {
	t.Helper()
	pool := jobs.NewPool(jobs.Config{Workers: workers})
	t.Cleanup(pool.Close)
	return pool
}

// onPools runs test as a job of pools of several sizes, and with a nil worker.
func onPools(t *testing.T, test func(t *testing.T, w *jobs.Worker)) {
	t.Helper()
	t.Run("nil", func(t *testing.T) { test(t, nil) })
	onRealPools(t, test)
}

func onRealPools(t *testing.T, test func(t *testing.T, w *jobs.Worker)) {
	t.Helper()
	for _, workers := range []int{1, 2, 3, 8} {
		t.Run(fmt.Sprint(workers), func(t *testing.T) {
			newPool(t, workers).Do(func(w *jobs.Worker) { test(t, w) })
		})
	}
}

func spin(d time.Duration) {
	for start := time.Now(); time.Since(start) < d; {
		continue
	}
}

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); runtime.Gosched() {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// meet runs a loop whose n items end only if all run at once.
func meet(t *testing.T, w *jobs.Worker, n int, then func(w *jobs.Worker)) {
	t.Helper()
	var arrived atomic.Int32
	w.For(n, func(w *jobs.Worker, _, _ int) {
		arrived.Add(1)
		eventually(t, "all items run at once", func() bool { return int(arrived.Load()) == n })
		then(w)
	})
}

func TestIdlePoolParksEveryWorker(t *testing.T) {
	pool := newPool(t, 4)
	pool.Do(func(w *jobs.Worker) { meet(t, w, 4, func(*jobs.Worker) {}) })
	eventually(t, "3 workers are parked", func() bool { return pool.Stats().Parked == 3 })
	time.Sleep(10 * time.Millisecond)
	before := pool.Stats()
	time.Sleep(30 * time.Millisecond)
	if after := pool.Stats(); after.Busy != before.Busy || after.Parked != 3 || after.Parks > before.Parks+3 {
		t.Errorf("an idle pool went from %+v to %+v", before, after)
	}
}

// Each round can end only if its second item reaches the other worker, so a lost
// wake-up would hang it.
func TestRoundsAroundTheMomentOfParkingAllFinish(t *testing.T) {
	rounds := simtest.Effort(100_000, 10_000)
	pool := newPool(t, 2)
	ran := 0
	for round := range rounds {
		if round%20 == 0 {
			spin(190*time.Microsecond + time.Duration(round%40_000))
		}
		pool.Do(func(w *jobs.Worker) {
			meet(t, w, 2, func(w *jobs.Worker) {
				if w.Index() != 0 {
					ran++
				}
			})
		})
	}
	if stats := pool.Stats(); ran != rounds || stats.Parks == 0 && runtime.GOOS != "js" { // where one thread runs all
		t.Errorf("%d of %d rounds ran, with %d parks", ran, rounds, stats.Parks)
	}
}

func TestParkedWaiterIsWokenByItsJob(t *testing.T) {
	pool := newPool(t, 2)
	pool.Do(func(w *jobs.Worker) {
		meet(t, w, 2, func(w *jobs.Worker) {
			if w.Index() != 0 {
				eventually(t, "the caller parks", func() bool { return pool.WorkerStats(0).Parks > 0 })
			}
		})
	})
}

func TestSeveralGoroutinesSubmitAtOnce(t *testing.T) {
	pool := newPool(t, 3)
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			for range 100 {
				var sum atomic.Int64
				pool.For(1000, func(_ *jobs.Worker, lo, hi int) {
					for i := lo; i < hi; i++ {
						sum.Add(int64(i))
					}
				})
				if sum.Load() != 999*1000/2 {
					t.Errorf("sum = %d", sum.Load())
				}
			}
		})
	}
	callers.Wait()
}

func TestStatsCountEachWorker(t *testing.T) {
	pool := newPool(t, 2)
	pool.Do(func(w *jobs.Worker) { meet(t, w, 2, func(*jobs.Worker) { spin(time.Millisecond) }) })
	for i := range pool.Workers() {
		if s := pool.WorkerStats(i); s.Jobs != 1 || s.Steals != uint64(i) || s.Busy < time.Millisecond {
			t.Errorf("worker %d: %+v", i, s)
		}
	}
}

func TestCloseEndsEveryGoroutine(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	pool := jobs.NewPool(jobs.Config{Workers: 8})
	pool.For(1000, func(*jobs.Worker, int, int) {})
	pool.Close()
	pool.Close()
	wantPanic(t, "the pool is closed", func() { pool.Do(func(*jobs.Worker) {}) })
	wantPanic(t, "-1 workers", func() { jobs.NewPool(jobs.Config{Workers: -1}) })
}

func TestWarmPoolAllocatesNothing(t *testing.T) {
	var scratch jobs.Scratch[[64]int]
	body := func(w *jobs.Worker, _, _ int) { scratch.Put(w, scratch.Get(w)) }
	fib := newFib()
	group := jobs.NewGroup(func(*jobs.Worker, int) {})
	sum := jobs.NewReducer(func(_ *jobs.Worker, lo, hi int) int { return hi - lo }, func(a, b int) int { return a + b })
	var graph jobs.Graph
	graph.Add("a", func(w *jobs.Worker) { w.For(1000, body) })
	graph.Add("b", func(w *jobs.Worker) { sum.Run(w, 1000) })

	pool := newPool(t, 2)
	allocs := testing.AllocsPerRun(200, func() {
		pool.Do(func(w *jobs.Worker) {
			graph.Run(w)
			fib.Fork(w, 10).Join()
			for i := range 1000 {
				group.Go(w, i)
			}
			group.Wait(w)
		})
	})
	if allocs != 0 {
		t.Errorf("%v allocations a run", allocs)
	}
}
