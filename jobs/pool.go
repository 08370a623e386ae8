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
	size    int
	surplus int  // jobs that a worker keeps on offer while it runs a loop
	crowded bool // workers outnumber processors, so spinning robs one that has work

	// The first is lent to a caller of Do and the next size-1 have goroutines.
	// Any more are lent to callers that overlap. The slice is copied to grow.
	workers atomic.Pointer[[]*Worker]
	growing sync.Mutex

	closed  atomic.Bool
	running sync.WaitGroup
	lot     parkingLot
}

// NewPool starts a pool, which the caller must [Pool.Close].
// It panics if config.Workers is negative or above [MaxWorkers].
func NewPool(config Config) *Pool {
	size, processors := config.Workers, runtime.GOMAXPROCS(0)
	if size < 0 || size > MaxWorkers {
		panic(fmt.Sprintf("jobs: a pool cannot have %d workers; ask for 1 to %d, or 0 for the default", size, MaxWorkers))
	}
	if size == 0 {
		size = min(processors, MaxWorkers)
	}
	p := &Pool{size: size, surplus: bits.Len(uint(size - 1)), crowded: size > min(processors, runtime.NumCPU())}
	p.lot.parked = make([]*Worker, 0, size)

	workers := make([]*Worker, size)
	for i := range workers {
		workers[i] = newWorker(p, i)
	}
	p.workers.Store(&workers)
	if size > 1 {
		warmParking()
	}
	for _, w := range workers[1:] {
		w.taken.Store(true)
		p.running.Go(w.serve)
	}
	return p
}

// Workers returns the size of the pool.
func (p *Pool) Workers() int { return p.size }

// Close stops the pool's goroutines and waits for them to end. No call of
// [Pool.Do] may be under way or follow. Closing twice does nothing.
func (p *Pool) Close() {
	if p.closed.Swap(true) {
		return
	}
	for _, w := range p.all() {
		p.lot.wake(w)
	}
	p.running.Wait()
	for _, w := range p.all() {
		seats.release(w.seat)
	}
}

// Do runs fn on the calling goroutine, as a worker of the pool, and returns when
// all the work that fn started has ended. Calls may overlap.
func (p *Pool) Do(fn func(w *Worker)) {
	w := p.lend()
	w.meter.resume(now())
	returned := false
	defer func() {
		failure := w.settle(0, !returned)
		w.meter.publish(now())
		w.observer = nil
		w.taken.Store(false)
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

func (p *Pool) all() []*Worker { return *p.workers.Load() }

func (p *Pool) lend() *Worker {
	if p.closed.Load() {
		panic("jobs: the pool is closed; start all work before calling Close")
	}
	for _, w := range p.all() {
		if !w.taken.Load() && !w.taken.Swap(true) {
			return w
		}
	}
	p.growing.Lock()
	defer p.growing.Unlock()
	guest := newWorker(p, len(p.all()))
	guest.taken.Store(true)
	workers := append(slices.Clip(p.all()), guest)
	p.workers.Store(&workers)
	return guest
}
