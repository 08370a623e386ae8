package jobs

import (
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

// The queue is out of the public API's reach, and its races need a harder
// hammering than a pool gives it.
func TestDequeGivesEachJobToOneTaker(t *testing.T) {
	const total, thieves = 300_000, 3
	type counted struct {
		span
		taken atomic.Int32
	}
	var (
		d       deque
		records = make([]counted, total)
		stolen  atomic.Int64
		over    atomic.Bool
		wg      sync.WaitGroup
	)
	take := func(j *job) { records[j.runner.(*span).lo].taken.Add(1) }
	for range thieves {
		wg.Go(func() {
			for !over.Load() {
				if index, ok := d.oldest(); !ok {
					runtime.Gosched()
				} else if j := d.steal(index); j != nil {
					take(j)
					stolen.Add(1)
				}
			}
		})
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range records {
		r := &records[i]
		r.runner = &r.span
		r.lo = i
		for !d.push(&r.job) {
			runtime.Gosched()
		}
		// Phases near empty contest the last job; the others fill the ring.
		for pops := random.IntN(2 + i/5000%2*2); pops > 0; pops-- {
			if j := d.pop(); j != nil {
				take(j)
			}
		}
	}
	for j := d.pop(); j != nil; j = d.pop() {
		take(j)
	}
	over.Store(true)
	wg.Wait()

	for i := range records {
		if n := records[i].taken.Load(); n != 1 {
			t.Fatalf("job %d was taken %d times", i, n)
		}
	}
	if stolen.Load() == 0 {
		t.Error("nothing was stolen")
	}
}
