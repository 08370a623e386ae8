package bench

import (
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/skein/skein/jobs"
)

var jobsBenchmarks = []benchmark{
	{
		id:       "jobs/fork",
		work:     "fib(25), forking at every call, all workers",
		baseline: "errgroup",
		prepare:  forkDuel,
	},
	{
		id:       "jobs/tiny",
		work:     "10,000 tiny jobs that share a function, submitted one by one, all workers",
		baseline: "errgroup",
		prepare:  tinyDuel,
	},
	{
		id:       "jobs/short",
		work:     "parallel loops of two 50 µs items, back to back, 2 workers",
		baseline: "a serial loop",
		prepare: func(r *rig) duel {
			return loopDuel(r, 20, []int{1, 1}, 100*time.Microsecond)
		},
	},
	{
		id:       "jobs/skew",
		work:     "4,096 items, the first 64 costing 200 times more, 3 ms in all, 2 workers",
		baseline: "a serial loop",
		prepare: func(r *rig) duel {
			costs := slices.Concat(slices.Repeat([]int{200}, 64), slices.Repeat([]int{1}, 4096-64))
			return loopDuel(r, 1, costs, 3*time.Millisecond)
		},
	},
}

func forkDuel(r *rig) duel {
	const n, answer, forks = 25, 75_025, 121_392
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

	pool := r.pool(allWorkers)
	var got [2]int
	return duel{
		items:    forks,
		ours:     side{run: func() { pool.Do(func(w *jobs.Worker) { got[0] = fib(w, n) }) }},
		baseline: side{run: func() { got[1] = groupFib(n) }},
		check:    func() error { return agree("fib(25)", got, [2]int{answer, answer}) },
	}
}

func groupFib(n int) int {
	if n < 2 {
		return n
	}
	var g errgroup.Group
	var forked int
	g.Go(func() error {
		forked = groupFib(n - 1)
		return nil
	})
	right := groupFib(n - 2)
	_ = g.Wait() // nothing fails
	return forked + right
}

func tinyDuel(r *rig) duel {
	const n = 10_000
	var ours, theirs [n]int
	pool, group := r.pool(allWorkers), jobs.NewGroup(func(_ *jobs.Worker, i int) { ours[i] = i * i })
	return duel{
		items: n,
		ours: side{before: func() { clear(ours[:]) }, run: func() {
			pool.Do(func(w *jobs.Worker) {
				for i := range n {
					group.Go(w, i)
				}
				group.Wait(w)
			})
		}},
		baseline: side{before: func() { clear(theirs[:]) }, run: func() {
			var g errgroup.Group
			for i := range n {
				g.Go(func() error {
					theirs[i] = i * i
					return nil
				})
			}
			r.must(g.Wait())
		}},
		check: func() error { return agree("the squares' agreement", ours == theirs, true) },
	}
}

// burn is work that no compiler can shorten, and that touches no memory.
//
//go:noinline
func burn(rounds int) uint64 {
	x := uint64(rounds)
	for range rounds {
		x = x*6364136223846793005 + 1442695040888963407
	}
	return x
}

// loopDuel repeats a loop whose items have the given weights and take total in all.
func loopDuel(r *rig, repeats int, weights []int, total time.Duration) duel {
	const probe = 1 << 20
	ours, theirs := make([]uint64, len(weights)), make([]uint64, len(weights))
	fastest, sum := time.Hour, 0
	for range 5 {
		fastest = min(fastest, side{run: func() { ours[0] = burn(probe) }}.time())
	}
	for _, weight := range weights {
		sum += weight
	}
	unit := max(1, int(int64(total)*probe/int64(fastest))/sum)
	into := func(results []uint64) func(w *jobs.Worker, lo, hi int) {
		return func(_ *jobs.Worker, lo, hi int) {
			for i := lo; i < hi; i++ {
				results[i] = burn(weights[i] * unit)
			}
		}
	}
	pool, parallel, serial := r.pool(2), into(ours), into(theirs)
	return duel{
		items: repeats * len(weights),
		ours: side{before: func() { clear(ours) }, run: func() {
			for range repeats {
				pool.For(len(weights), parallel)
			}
		}},
		baseline: side{run: func() {
			for range repeats {
				serial(nil, 0, len(weights))
			}
		}},
		check: func() error { return agree("the results' agreement", slices.Equal(ours, theirs), true) },
	}
}
