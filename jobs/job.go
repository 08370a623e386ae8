package jobs

import "sync/atomic"

// A runner is the record that a job is embedded in: a span of a loop or group, the record
// of a fork, or the node of a graph.
type runner interface {
	// run does the work.
	run(w *Worker)

	// name returns what a Panic calls the work.
	name() string
}

// A job is a piece of work as the deques see it.
//
// Its plain fields pass from worker to worker through two atomics. The owner writes them
// before the push, whose store to the deque's bottom publishes them to a thief. The thief
// writes the results before it sets done, which publishes them to the owner.
type job struct {
	runner   runner      // the record that embeds this job
	owner    *Worker     // the worker that spawned it, and the only one that waits for it
	observer Observer    // the owner's, at the time of the spawn
	failure  *Panic      // what it panicked with, or nil
	done     atomic.Bool // once it is set, the owner may reuse the record
}

// spawn lets other workers steal j. If the deque is full, j runs at once.
// Either way w must go on to call join or popOrWait.
func (w *Worker) spawn(j *job) {
	j.owner = w
	j.observer = w.spawnObserver()
	if pushed := w.deque.push(j); !pushed {
		w.execute(j)
		return
	}
	if !w.offering {
		w.offering = true
		w.bitmaps.offering.Or(w.bit)
	}
	// The push must come before this load; see park.
	if w.pool.sleepers.Load() != 0 {
		w.pool.wakeOne()
	}
}

// popOrWait takes back j, which w spawned. If nobody has started j, it reports popped, and
// running j is up to the caller. Otherwise it runs other jobs until j is done, and returns
// j's failure, if any.
func (w *Worker) popOrWait(j *job) (popped bool, failure *Panic) {
	for !j.done.Load() {
		// Any jobs that were spawned after j lie in its way, and run first.
		next := w.deque.pop()
		if next == j {
			return true, nil
		}
		if next == nil {
			next = w.stealWhileWaiting(&j.done)
		}
		if next != nil {
			w.execute(next)
		}
	}
	failure = j.failure
	j.failure = nil
	j.done.Store(false)
	return false, failure
}

// join returns once j, which w spawned, has run on this worker or another.
func (w *Worker) join(j *job) *Panic {
	popped, failure := w.popOrWait(j)
	if popped {
		return w.runInline(j)
	}
	return failure
}

// runInline runs j, which is in no deque, and leaves it ready for reuse.
func (w *Worker) runInline(j *job) *Panic {
	j.owner = w
	j.observer = w.observer
	w.execute(j)
	_, failure := w.popOrWait(j) // j is done, so this only resets it
	return failure
}

// execute runs j and marks it done, whether it returns, panics or calls [runtime.Goexit].
func (w *Worker) execute(j *job) {
	mark := w.joinSerial // the pending joins that are added after this belong to j
	outerObserver := w.observer
	w.observer = j.observer
	outerStrand := w.tracker.Current
	w.tracker.Current = 0
	if j.observer != nil && j.owner != w {
		j.observer.BeginJob(w.index)
	}
	returned := false
	defer func() {
		if !returned {
			j.failure = capture(j.runner.name(), recover())
		}
		childFailure := w.joinPending(mark, !returned)
		if returned {
			j.failure = childFailure
		}
		w.observer = outerObserver
		w.tracker.Current = outerStrand

		owner := j.owner // j must not be touched once it is done
		if stolen := owner != w; stolen {
			if j.observer != nil {
				j.observer.End(w.index)
			}
			w.counters.publish(now()) // so that the waiter's Stats include this job
		}
		// The store must come before the load; see park.
		j.done.Store(true)
		owner.wake()
	}()
	w.counters.jobs++
	j.runner.run(w)
	returned = true
}
