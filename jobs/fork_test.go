package jobs_test

import (
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"github.com/skein/skein/jobs"
)

func newFib() *jobs.Func[int, int] {
	var forkable *jobs.Func[int, int]
	var fib func(w *jobs.Worker, n int) int
	fib = func(w *jobs.Worker, n int) int {
		if n < 2 {
			return n
		}
		left := forkable.Fork(w, n-1)
		right := fib(w, n-2)
		return left.Join() + right
	}
	forkable = jobs.NewFunc(fib)
	return forkable
}

func TestForkRecurses(t *testing.T) {
	fib := newFib()
	onPools(t, func(t *testing.T, w *jobs.Worker) {
		if got := fib.Fork(w, 22).Join(); got != 17711 {
			t.Errorf("fib(22) = %d", got)
		}
	})
}

func TestForksOverflowTheQueueAndJoinInAnyOrder(t *testing.T) {
	square := jobs.NewFunc(func(_ *jobs.Worker, n int) int { return n * n })
	onPools(t, func(t *testing.T, w *jobs.Worker) {
		futures := make([]jobs.Future[int, int], 2560)
		for i := range futures {
			futures[i] = square.Fork(w, i)
		}
		for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(futures)) {
			if got := futures[i].Join(); got != i*i {
				t.Fatalf("fork %d gave %d", i, got)
			}
		}
		square.Fork(w, 1)
		for _, stale := range futures {
			wantPanic(t, "not pending", func() { stale.Join() })
		}
	})
}

func TestForgottenWorkEndsWithItsJob(t *testing.T) {
	var ran atomic.Int32
	count := jobs.NewFunc(func(*jobs.Worker, int) int32 { return ran.Add(1) })
	group := jobs.NewGroup(func(*jobs.Worker, int) { ran.Add(1) })
	newPool(t, 3).Do(func(w *jobs.Worker) {
		for i := range 500 {
			count.Fork(w, i)
			group.Go(w, i)
		}
	})
	if ran.Load() != 1000 {
		t.Errorf("%d of 1000 jobs ran", ran.Load())
	}
}

func TestGroupRunsEachJobOnce(t *testing.T) {
	var counts []atomic.Int32
	group := jobs.NewGroup(func(_ *jobs.Worker, i int) { counts[i].Add(1) })
	onPools(t, func(t *testing.T, w *jobs.Worker) {
		for _, n := range sizes {
			counts = make([]atomic.Int32, n)
			for i := range n {
				group.Go(w, i)
			}
			group.Wait(w)
			wantOnce(t, counts)
		}
	})
}

func TestGroupStartsBeforeWait(t *testing.T) {
	var started atomic.Bool
	group := jobs.NewGroup(func(*jobs.Worker, int) { started.Store(true) })
	newPool(t, 2).Do(func(w *jobs.Worker) {
		group.Go(w, 0)
		eventually(t, "the job starts", started.Load)
		group.Wait(w)
	})
}

func TestCancelledGroupDropsTheRestAndCanBeReused(t *testing.T) {
	onPools(t, func(t *testing.T, w *jobs.Worker) {
		var ran atomic.Int32
		var group *jobs.Group[bool]
		group = jobs.NewGroup(func(_ *jobs.Worker, cancel bool) {
			if ran.Add(1); cancel {
				group.Cancel()
			}
		})
		for _, cancel := range []bool{true, false} {
			ran.Store(0)
			for range 1000 {
				group.Go(w, cancel)
			}
			group.Wait(w)
			if n := ran.Load(); cancel && n > 8 || !cancel && n != 1000 {
				t.Errorf("with cancel = %v, %d jobs ran", cancel, n)
			}
		}
	})
}
