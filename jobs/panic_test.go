package jobs_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/skein/skein/jobs"
)

func wantPanic(t *testing.T, want string, fn func()) {
	t.Helper()
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
			t.Errorf("panicked with %q; want %q", got, want)
		}
	}()
	fn()
}

func failureOf(fn func()) (p *jobs.Panic) {
	defer func() { p, _ = recover().(*jobs.Panic) }()
	fn()
	return nil
}

var errBoom = errors.New("boom")

func explode(_ *jobs.Worker, i int) {
	if i == 777 {
		panic(errBoom)
	}
}

func explodeRange(w *jobs.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		explode(w, i)
	}
}

func TestPanicReachesTheWaiterWithNameAndStack(t *testing.T) {
	group := jobs.NewGroup(explode)
	var graph jobs.Graph
	bad := graph.Add("the bad task", func(w *jobs.Worker) { explode(w, 777) }, graph.Add("fine", func(*jobs.Worker) {}))
	graph.Add("never", func(*jobs.Worker) { t.Error("a task ran after one that it needs had panicked") }, bad)

	cases := []struct {
		job string
		run func(w *jobs.Worker)
	}{
		{"explodeRange", func(w *jobs.Worker) { w.For(1000, explodeRange) }},
		{"explodeRange", func(w *jobs.Worker) {
			w.For(9, func(w *jobs.Worker, _, _ int) { w.For(1000, explodeRange) })
		}},
		{"explode", func(w *jobs.Worker) {
			for i := range 1000 {
				group.Go(w, i)
			}
			group.Wait(w)
		}},
		{"the bad task", func(w *jobs.Worker) { graph.Run(w) }},
	}
	onRealPools(t, func(t *testing.T, w *jobs.Worker) {
		for range 20 {
			for _, c := range cases {
				p := failureOf(func() { c.run(w) })
				if p == nil || !strings.HasSuffix(p.Job, c.job) || !errors.Is(p, errBoom) || !strings.Contains(p.Error(), "jobs_test.explode(") {
					t.Fatalf("want job %s to fail; got %v", c.job, p)
				}
			}
		}
		nestThreeDeep(t, w)
	})
}

func TestPanicInAStolenForkReachesJoin(t *testing.T) {
	var started atomic.Bool
	bad := jobs.NewFunc(func(*jobs.Worker, int) int {
		started.Store(true)
		panic(errBoom)
	})
	newPool(t, 2).Do(func(w *jobs.Worker) {
		future := bad.Fork(w, 0)
		eventually(t, "the fork is stolen", started.Load)
		wantPanic(t, "boom", func() { future.Join() })
	})
}

func TestNoForkOutlivesAPanic(t *testing.T) {
	var started, ended atomic.Bool
	slow := jobs.NewFunc(func(*jobs.Worker, int) bool {
		started.Store(true)
		time.Sleep(5 * time.Millisecond)
		return ended.Swap(true)
	})
	wantPanic(t, "boom", func() {
		newPool(t, 2).Do(func(w *jobs.Worker) {
			slow.Fork(w, 0)
			eventually(t, "the fork is stolen", started.Load)
			panic(errBoom)
		})
	})
	if !ended.Load() {
		t.Error("Do ended before its fork")
	}
}

func TestGoexitInAJobCostsNoWorker(t *testing.T) {
	newPool(t, 2).Do(func(w *jobs.Worker) {
		for range 3 {
			wantPanic(t, "Goexit", func() {
				meet(t, w, 2, func(w *jobs.Worker) {
					if w.Index() != 0 {
						runtime.Goexit()
					}
				})
			})
		}
	})
}
