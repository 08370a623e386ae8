package jobs

import (
	"runtime"
	"sync/atomic"
	"time"
)

const (
	// A thief that sees a job waits this long before it takes it. Moving it to another core and
	// back costs about as much, so work that ends sooner is best left where it is.
	stealDelay = 700 * time.Nanosecond

	// Waking a parked worker takes tens of microseconds. Spinning for several
	// times that bridges the serial gaps within a frame, but not between frames.
	spinTime = 200 * time.Microsecond

	// A spinning worker lets other goroutines run this often.
	yieldEvery = 50 * time.Microsecond
)

// stealOrPark returns a job from another worker's deque, or nil once stop is set. It is all that
// an idle worker does: it spins while it looks, and parks if it sees no job for spinTime.
//
// Whoever sets stop must then wake w if it is parked.
func (w *Worker) stealOrPark(stop *atomic.Bool) *job {
	t := now()
	w.counters.publish(t)
	defer func() { w.counters.resume(t) }()

	spinStart := t // when w last saw a job, or woke
	lastYield := t
	for ; !stop.Load(); t = now() {
		if victim, index := w.findVictim(); victim != nil {
			// The owner gets stealDelay in which to pop the job itself.
			spinStart = t
			for t-spinStart < stealDelay && !stop.Load() {
				t = now()
			}
			if stopped := t-spinStart < stealDelay; stopped {
				return nil
			}
			if j := victim.deque.steal(index); j != nil {
				w.counters.steals.Add(1)
				return j
			}
		}
		switch {
		case t-spinStart > spinTime:
			w.park(stop)
			spinStart = now()
			lastYield = spinStart
		case w.pool.oversubscribed || t-lastYield > yieldEvery:
			runtime.Gosched()
			lastYield = t
		}
	}
	return nil
}

// stealWhileWaiting is stealOrPark for a worker whose own job was stolen and is not yet done.
// The observer sees the time as a wait.
func (w *Worker) stealWhileWaiting(done *atomic.Bool) *job {
	if o := w.observer; o != nil {
		o.BeginWait(w.index)
		defer o.End(w.index)
	}
	return w.stealOrPark(done)
}

// findVictim returns a worker whose deque is not empty, or nil, and the index of its oldest
// job. It starts at a random worker, so that thieves spread out.
func (w *Worker) findVictim() (victim *Worker, index int64) {
	workers := w.pool.all()
	// This is a linear congruential generator. Its high half is scaled to the number of
	// workers by a multiplication, which is cheaper than a remainder.
	w.random = w.random*6364136223846793005 + 1442695040888963407
	i := int(((w.random >> 32) * uint64(len(workers))) >> 32)
	for range workers {
		if index, ok := workers[i].deque.oldest(); ok {
			return workers[i], index
		}
		i++
		if i == len(workers) {
			i = 0
		}
	}
	return nil, 0
}
