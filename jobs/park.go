package jobs

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// park sleeps until there may be a job to steal, or stop is set.
//
// No wake-up is lost, because each side stores before it loads:
//
//	the worker that parks            a worker that spawns     one that sets stop
//	store  lot.count, w.parked       store  deque.bottom      store  stop
//	load   every deque, stop         load   lot.count         load   w.parked
//
// Atomics are sequentially consistent, so at least one side sees the other's store. Either
// w finds the news in its last look, or the other worker finds w in the lot and wakes it.
func (w *Worker) park(stop *atomic.Bool) {
	lot := &w.pool.lot
	lot.enter(w)
	if victim, _ := w.findVictim(); victim != nil || stop.Load() {
		// Another worker may have woken w first. Either way exactly one token is sent.
		lot.wake(w)
	} else {
		w.counters.parks.Add(1)
	}
	<-w.wakeup
}

// parkingLot lists the workers that sleep. While all are awake it is only read.
type parkingLot struct {
	_      linePad
	count  atomic.Int32 // len(parked), which every spawn reads without the lock
	mu     sync.Mutex   // guards parked, and each change of count and Worker.parked
	parked []*Worker    // in the order in which they came
}

// enter lists w, which must then receive from its wakeup channel.
func (l *parkingLot) enter(w *Worker) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.parked = append(l.parked, w)
	l.count.Add(1)
	w.parked.Store(true)
}

// wakeOne wakes the worker that parked last, whose cache is the warmest.
func (l *parkingLot) wakeOne() {
	l.mu.Lock()
	l.unlockAndWake(len(l.parked) - 1)
}

// wake wakes w if it is parked.
func (l *parkingLot) wake(w *Worker) {
	l.mu.Lock()
	l.unlockAndWake(slices.Index(l.parked, w))
}

// unlockAndWake wakes parked[i], unless i is negative. It unlocks before it sends the
// token, since that may make a system call.
func (l *parkingLot) unlockAndWake(i int) {
	if i < 0 {
		l.mu.Unlock()
		return
	}
	w := l.parked[i]
	l.parked = slices.Delete(l.parked, i, i+1)
	l.count.Add(-1)
	w.parked.Store(false)
	l.mu.Unlock()
	w.wakeup <- struct{}{}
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
