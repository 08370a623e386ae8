package jobs

import (
	"sync/atomic"
	"time"

	"github.com/skein/skein/internal/strand"
)

// Worker is a job's link to its pool. It is valid only in the function that it
// was handed to, and on that goroutine.
type Worker struct {
	// These never change.
	pool  *Pool
	index int // is unique in its pool
	id    int // is unique among all open pools; see idAllocator

	bitmaps *bitmaps // shared with the workers of nearby indices
	bit     uint64   // its own in those

	// Only the goroutine that acts as this worker writes these.
	newestPending *pendingJoin // the end of the list of work that is still to be joined
	joinSerial    uint64       // how many entries that list has ever had
	freeSpans     *span        // the free list of records for loops and groups
	random        uint64       // the state of the generator that picks victims
	counters      counters     // what Stats reports
	observer      Observer     // that of the job that is running, or nil
	offering      bool         // its bit of bitmaps.offering is set

	// tracker is that of the goroutine. It is ownTracker, unless the goroutine acts as another worker too.
	tracker    *strand.Tracker
	ownTracker strand.Tracker

	_ linePad

	// inUse says that a goroutine acts as this worker. Clearing it and setting it again
	// is what orders the plain fields above between one caller of Do and the next.
	inUse atomic.Bool

	// wakeup gets one token each time that its bit of bitmaps.parked is cleared.
	wakeup  chan struct{}
	wokenAt time.Duration // when that was; the token publishes it

	_ linePad

	deque deque // the jobs that it has spawned and that nobody has taken
}

// bitmapWorkers is how many workers share one bitmaps.
const bitmapWorkers = 64

// bitmaps has a bit for each of some workers, so that finding one in a given state takes a load and not a search.
type bitmaps struct {
	_        linePad
	offering atomic.Uint64 // it has spawned a job since it was last idle; only the worker itself changes this
	_        linePad
	parked   atomic.Uint64 // it sleeps, or is about to
	_        linePad
}

// initialSpans is how many span records a worker starts with. How deep a loop splits
// depends on timing, so warming up would not find the most that it needs.
const initialSpans = 128

// newWorker returns the worker that comes after some others.
func newWorker(p *Pool, earlier []*Worker) *Worker {
	index := len(earlier)
	w := &Worker{
		bit:    1 << (index % bitmapWorkers),
		pool:   p,
		index:  index,
		id:     workerIDs.acquire(),
		random: uint64(index),
		wakeup: make(chan struct{}, 1),
	}
	if index%bitmapWorkers == 0 {
		w.bitmaps = new(bitmaps)
	} else {
		w.bitmaps = earlier[index-1].bitmaps
	}
	spans := make([]span, initialSpans)
	for i := range spans {
		w.freeSpan(&spans[i])
	}
	return w
}

// Index tells w from the other workers of its pool. It is below [Pool.Workers],
// unless calls of [Pool.Do] overlap and so bring extra workers. Which worker runs
// which job is a matter of timing, so no result should depend on it.
func (w *Worker) Index() int {
	if w == nil {
		return 0
	}
	return w.index
}

// Workers returns [Pool.Workers] of w's pool, which is 1 for a nil worker. It can guide how work is
// cut up, but no result should depend on it.
func (w *Worker) Workers() int {
	if w == nil {
		return 1
	}
	if meter := w.tracker.Meter; meter != nil {
		return meter.Workers
	}
	return w.pool.size
}

// serve is the main loop of a worker that has a goroutine of its own: it steals jobs and
// runs them until the pool closes.
func (w *Worker) serve() {
	closed := &w.pool.closed
	w.tracker = w.ownTracker.Attach()
	defer func() {
		w.ownTracker.Detach()
		// A job that calls runtime.Goexit ends the goroutine, so another takes its place.
		if !closed.Load() {
			w.pool.goroutines.Go(w.serve)
		}
	}()
	w.counters.resume(now())
	for {
		j := w.stealOrPark(closed)
		if j == nil {
			return
		}
		w.execute(j)
	}
}
