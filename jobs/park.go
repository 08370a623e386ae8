package jobs

import (
	"math/bits"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// wakingTime is more than a worker takes to wake on an idle machine. One that takes longer is waiting for a
// processor, and no longer counts as asleep.
const wakingTime = 200 * time.Microsecond

// park sleeps until there may be a job to steal, or stop is set.
//
// No wake-up is lost, because each side stores before it loads:
//
//	the worker that parks             a worker that spawns          one that sets stop
//	store  Pool.sleepers, its bit     store  deque.bottom, its bit  store  stop
//	load   the deques, stop           load   Pool.sleepers          load   the parked bit
//
// Atomics are sequentially consistent, so at least one side sees the other's store. Either
// w finds the news in its last look, or the other worker finds w parked and wakes it.
func (w *Worker) park(stop *atomic.Bool) {
	w.pool.sleepers.Add(1)
	w.bitmaps.parked.Or(w.bit)
	if victim, _ := w.findVictim(); victim != nil || stop.Load() {
		// Another worker may have woken w first. Either way exactly one token is sent.
		w.wake()
	} else {
		w.counters.parks.Add(1)
	}
	w.counters.fallAsleep(now())
	<-w.wakeup
	w.counters.wakeUp(min(now(), w.wokenAt+wakingTime))
}

func (w *Worker) isParked() bool { return w.bitmaps.parked.Load()&w.bit != 0 }

// wake wakes w if it is parked, and reports whether it was.
// Whoever clears the bit sends the token, so it needs no lock.
func (w *Worker) wake() bool {
	if !w.isParked() || w.bitmaps.parked.And(^w.bit)&w.bit == 0 {
		return false
	}
	w.pool.sleepers.Add(-1)
	w.wokenAt = now()
	w.wakeup <- struct{}{}
	return true
}

// wakeOne wakes the parked worker with the lowest index, so that a light load keeps to the same few caches.
func (p *Pool) wakeOne() {
	workers := p.all()
	for first := 0; first < len(workers); first += bitmapWorkers {
		for parked := workers[first].bitmaps.parked.Load(); parked != 0; parked &= parked - 1 {
			if i := first + bits.TrailingZeros64(parked); i < len(workers) && workers[i].wake() {
				return
			}
		}
	}
}

// warmParking fills the runtime's caches of the records that blocked goroutines take.
// Each processor has its own, and a worker often parks on one and wakes on another, so
// that otherwise parking would now and then allocate for thousands of frames.
var warmParking = sync.OnceFunc(func() {
	var blocked, ended sync.WaitGroup
	gate := make(chan struct{})
	for range 256 * min(runtime.GOMAXPROCS(0), 8) {
		blocked.Add(1)
		ended.Go(func() {
			blocked.Done()
			<-gate
		})
	}
	blocked.Wait()
	close(gate)
	ended.Wait()
})
