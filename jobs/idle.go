package jobs

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// A job must lie this long before it is stolen. Moving it to another core and
	// back costs about as much, so work that ends sooner is best left where it is.
	patience = 700 * time.Nanosecond

	// Waking a parked worker takes tens of microseconds. Spinning for several
	// times that bridges the serial gaps within a frame, but not between frames.
	spinTime = 200 * time.Microsecond

	// A spinning worker lets other goroutines run this often.
	yieldEvery = 50 * time.Microsecond
)

var epoch = time.Now()

// now reads the monotonic clock alone, at half the cost of [time.Now].
func now() time.Duration { return time.Since(epoch) }

// seek returns a job stolen from another worker, or nil once stop is set.
// Whoever sets stop must then wake w if it is parked.
func (w *Worker) seek(stop *atomic.Bool) *job {
	t := now()
	w.meter.publish(t)
	defer func() { w.meter.resume(t) }()

	for active, yielded := t, t; !stop.Load(); t = now() {
		if victim, ticket := w.survey(); victim != nil {
			for active = t; t-active < patience && !stop.Load(); {
				t = now()
			}
			if t-active < patience {
				break
			}
			if j := victim.deque.steal(ticket); j != nil {
				w.meter.steals.Add(1)
				return j
			}
		}
		switch {
		case t-active > spinTime:
			w.park(stop)
			active = now()
			yielded = active
		case w.pool.crowded || t-yielded > yieldEvery:
			runtime.Gosched()
			yielded = t
		}
	}
	return nil
}

// survey looks for a worker with a job on offer, starting at a random one so
// that thieves spread out.
func (w *Worker) survey() (victim *Worker, ticket int64) {
	workers := w.pool.all()
	w.random = w.random*6364136223846793005 + 1442695040888963407
	i := int(w.random >> 32 * uint64(len(workers)) >> 32)
	for range workers {
		if ticket, ok := workers[i].deque.oldest(); ok {
			return workers[i], ticket
		}
		if i++; i == len(workers) {
			i = 0
		}
	}
	return nil, 0
}

// park sleeps until there may be a job, or stop is set. No wake-up is lost: w is
// listed before its last look, and others publish before they read the list.
func (w *Worker) park(stop *atomic.Bool) {
	lot := &w.pool.lot
	lot.enter(w)
	if victim, _ := w.survey(); victim != nil || stop.Load() {
		lot.wake(w)
	} else {
		w.meter.parks.Add(1)
	}
	<-w.signal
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

// parkingLot lists the workers that sleep. While all are awake it is only read.
type parkingLot struct {
	_      linePad
	count  atomic.Int32 // len(parked), for reading without the lock
	mu     sync.Mutex
	parked []*Worker
}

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
	l.releaseAndUnlock(len(l.parked) - 1)
}

// wake wakes w if it is parked.
func (l *parkingLot) wake(w *Worker) {
	l.mu.Lock()
	l.releaseAndUnlock(slices.Index(l.parked, w))
}

func (l *parkingLot) releaseAndUnlock(i int) {
	if i < 0 {
		l.mu.Unlock()
		return
	}
	w := l.parked[i]
	l.parked = slices.Delete(l.parked, i, i+1)
	l.count.Add(-1)
	w.parked.Store(false)
	l.mu.Unlock()
	w.signal <- struct{}{}
}
