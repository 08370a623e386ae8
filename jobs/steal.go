package jobs

import (
	"math/bits"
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
	w.stopOffering()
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

// stopOffering tells thieves not to look at w's deque, which must be empty.
func (w *Worker) stopOffering() {
	if w.offering {
		w.offering = false
		w.bitmaps.offering.And(^w.bit)
	}
}

// findVictim returns a worker whose deque is not empty, or nil, and the index of its oldest job. It looks only at
// workers that are offering, so while a program runs serial code each thief reads one deque.
func (w *Worker) findVictim() (victim *Worker, index int64) {
	// This is a linear congruential generator. Its high bits say where to start, so that thieves spread out.
	w.random = w.random*6364136223846793005 + 1442695040888963407
	workers := w.pool.all()
	start := int((w.random >> 32) * uint64(len(workers)) >> 32)
	words := (len(workers) + bitmapWorkers - 1) / bitmapWorkers
	for word := range words {
		first := (start/bitmapWorkers + word) % words * bitmapWorkers
		offering := bits.RotateLeft64(workers[first].bitmaps.offering.Load(), -start)
		for ; offering != 0; offering &= offering - 1 {
			i := first + (start+bits.TrailingZeros64(offering))%bitmapWorkers
			if i >= len(workers) {
				continue // it has only just joined the pool
			}
			if index, ok := workers[i].deque.oldest(); ok {
				return workers[i], index
			}
		}
	}
	return nil, 0
}
