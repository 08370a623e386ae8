package jobs

import (
	"fmt"
	"math/bits"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// MaxWorkers is the size of the largest pool.
const MaxWorkers = 1024

// Config describes a [Pool]. Zero fields mean defaults.
type Config struct {
	// Workers counts the calling goroutine, so a pool of 1 starts no goroutine.
	// The default is [runtime.GOMAXPROCS].
	Workers int
}

// Pool is a set of workers. Any goroutine may call its methods.
type Pool struct {
	size int // the number of workers that was asked for

	// dequeTarget is how many jobs a loop or group keeps in its worker's deque for
	// thieves. It is log2(size) rounded up, the halvings that give each worker a part.
	dequeTarget int

	// oversubscribed says that workers outnumber processors, so that one that spins
	// takes time from one that has work.
	oversubscribed bool

	// workers is by index. The first is for a caller of Do, and the next size-1 have
	// goroutines. Any more are for callers that overlap. The slice is copied to grow and
	// never modified, so thieves read it with no lock.
	workers atomic.Pointer[[]*Worker]
	growing sync.Mutex // is held to replace workers

	closed     atomic.Bool    // tells the goroutines to end
	goroutines sync.WaitGroup // counts those that have not ended

	_ linePad

	// sleepers is at least the number of parked workers. Every spawn reads it.
	sleepers atomic.Int32
}

// NewPool starts a pool, which the caller must [Pool.Close].
// It panics if config.Workers is negative or above [MaxWorkers].
func NewPool(config Config) *Pool {
	size := config.Workers
	if size < 0 || size > MaxWorkers {
		panic(fmt.Sprintf("jobs: a pool cannot have %d workers; ask for 1 to %d, or 0 for the default",
			size, MaxWorkers))
	}
	processors := runtime.GOMAXPROCS(0)
	if size == 0 {
		size = min(processors, MaxWorkers)
	}
	p := &Pool{
		size:           size,
		dequeTarget:    bits.Len(uint(size - 1)),
		oversubscribed: size > min(processors, runtime.NumCPU()),
	}

	workers := make([]*Worker, size)
	for i := range workers {
		workers[i] = newWorker(p, workers[:i])
	}
	p.workers.Store(&workers)
	if size > 1 {
		warmParking()
	}
	for _, w := range workers[1:] {
		w.inUse.Store(true)
		p.goroutines.Go(w.serve)
	}
	return p
}

// Workers returns the size of the pool.
func (p *Pool) Workers() int { return p.size }

// Close stops the pool's goroutines and waits for them to end. No call of
// [Pool.Do] may be under way or follow. Closing twice does nothing.
func (p *Pool) Close() {
	if wasClosed := p.closed.Swap(true); wasClosed {
		return
	}
	for _, w := range p.all() {
		w.wake()
	}
	p.goroutines.Wait()
	for _, w := range p.all() {
		workerIDs.release(w.id)
	}
}

// Do runs fn on the calling goroutine, as a worker of the pool, and returns when
// all the work that fn started has ended. Calls may overlap.
func (p *Pool) Do(fn func(w *Worker)) {
	w := p.acquireWorker()
	w.tracker = w.ownTracker.Attach()
	w.counters.resume(now())
	returned := false
	defer func() {
		failure := w.joinPending(0, !returned)
		w.counters.publish(now())
		w.observer = nil
		w.stopOffering()
		w.ownTracker.Detach()
		w.inUse.Store(false)
		// If fn did not return, its own panic is on its way up and comes first.
		if returned {
			failure.raise()
		}
	}()
	fn(w)
	returned = true
}

// For is [Worker.For] for a caller that is not a job.
func (p *Pool) For(n int, body func(w *Worker, lo, hi int)) {
	p.Do(func(w *Worker) { w.For(n, body) })
}

// all returns the workers by index. Do not modify the slice.
func (p *Pool) all() []*Worker { return *p.workers.Load() }

// acquireWorker finds a worker for the calling goroutine to act as, and adds one if all are in use.
func (p *Pool) acquireWorker() *Worker {
	if p.closed.Load() {
		panic("jobs: the pool is closed; start all work before calling Close")
	}
	for _, w := range p.all() {
		// Loading first avoids a write to the cache line of each busy worker.
		if w.inUse.Load() {
			continue
		}
		if wasInUse := w.inUse.Swap(true); !wasInUse {
			return w
		}
	}
	p.growing.Lock()
	defer p.growing.Unlock()
	extra := newWorker(p, p.all())
	extra.inUse.Store(true)
	workers := append(slices.Clip(p.all()), extra)
	p.workers.Store(&workers)
	return extra
}
