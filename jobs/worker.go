package jobs

import "sync/atomic"

// Worker is a job's link to its pool. It is valid only in the function that it
// was handed to, and on that goroutine.
type Worker struct {
	pool  *Pool
	index int
	seat  int // see seatMap

	latest   *pledge // the newest of the forks and groups not yet waited for
	serial   uint64  // pledges ever made
	spans    *span   // spare records
	random   uint64  // picks whom to steal from
	meter    meter
	observer Observer

	_      linePad
	taken  atomic.Bool   // a goroutine is acting as this worker
	parked atomic.Bool   // it is listed in the parking lot
	signal chan struct{} // gets one token each time that another takes it off that list
	_      linePad
	deque  deque
}

func newWorker(p *Pool, index int) *Worker {
	w := &Worker{pool: p, index: index, seat: seats.take(), random: uint64(index), signal: make(chan struct{}, 1)}
	// How deep a loop splits depends on timing, so warming up would not find the most it needs.
	spans := make([]span, 128)
	for i := range spans {
		w.recycle(&spans[i])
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
	return w.pool.size
}

// A task is the record that a job is embedded in.
type task interface {
	run(w *Worker)
	name() string
}

// A job is a task as the queues see it. Only the worker that offered a job waits
// for it, so no counter is shared.
type job struct {
	task     task
	owner    *Worker
	observer Observer    // the owner's, when it made the offer
	failure  *Panic      // written before done
	done     atomic.Bool // once set, the owner may reuse the record
}

// offer lets other workers take j. If the queue is full, j runs at once.
func (w *Worker) offer(j *job) {
	j.owner, j.observer = w, w.observer
	if !w.deque.push(j) {
		w.execute(j)
		return
	}
	if lot := &w.pool.lot; lot.count.Load() != 0 {
		lot.wakeOne()
	}
}

// reclaim takes back j, which w offered, and reports true if it has yet to run.
// Otherwise it waits for j to end and returns its failure, if any.
func (w *Worker) reclaim(j *job) (pending bool, failure *Panic) {
	for !j.done.Load() {
		next := w.deque.pop()
		if next == j {
			return true, nil
		}
		if next == nil {
			next = w.seekObserved(&j.done)
		}
		if next != nil {
			w.execute(next)
		}
	}
	failure, j.failure = j.failure, nil
	j.done.Store(false)
	return false, failure
}

// await sees j, which w offered, to its end.
func (w *Worker) await(j *job) *Panic {
	pending, failure := w.reclaim(j)
	if pending {
		return w.perform(j)
	}
	return failure
}

// perform runs j, which is in no queue, and leaves it ready for reuse.
func (w *Worker) perform(j *job) *Panic {
	j.owner, j.observer = w, w.observer
	w.execute(j)
	_, failure := w.reclaim(j)
	return failure
}

// execute runs j and marks it done, whether it returns, panics or calls
// [runtime.Goexit].
func (w *Worker) execute(j *job) {
	mark, outer, returned := w.serial, w.observer, false
	if w.observer = j.observer; j.observer != nil && j.owner != w {
		j.observer.BeginJob(w.index)
	}
	defer func() {
		if !returned {
			j.failure = capture(j.task.name(), recover())
		}
		if failure := w.settle(mark, !returned); returned {
			j.failure = failure
		}
		owner := j.owner
		if w.observer = outer; owner != w {
			if j.observer != nil {
				j.observer.End(w.index)
			}
			w.meter.publish(now()) // so that the waiter's Stats include this job
		}
		j.done.Store(true)
		if owner.parked.Load() {
			w.pool.lot.wake(owner)
		}
	}()
	w.meter.jobs++
	j.task.run(w)
	returned = true
}

// serve is the life of a worker that has a goroutine of its own.
func (w *Worker) serve() {
	closed := &w.pool.closed
	defer func() {
		if !closed.Load() { // a job called runtime.Goexit
			w.pool.running.Go(w.serve)
		}
	}()
	w.meter.resume(now())
	for j := w.seek(closed); j != nil; j = w.seek(closed) {
		w.execute(j)
	}
}
