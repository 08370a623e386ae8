package jobs

// Func is a function that can be forked: started on another worker while the
// caller goes on, and joined for its result. It suits recursion. Any number of
// jobs may fork one Func at once.
type Func[In, Out any] struct {
	fn      func(w *Worker, in In) Out   // what each fork calls
	records Scratch[forkRecord[In, Out]] // the records that no fork is using
}

// NewFunc makes fn forkable. Forks pass their argument by value in a reused
// record, which is what saves them from allocating a closure each.
func NewFunc[In, Out any](fn func(w *Worker, in In) Out) *Func[In, Out] {
	return &Func[In, Out]{fn: fn}
}

// Future is the result of a [Func.Fork], still to be joined.
type Future[In, Out any] struct {
	record *forkRecord[In, Out] // the record of the fork
	serial uint64               // tells this fork from later ones that reuse the record
}

// A forkRecord holds one fork. Its job has no owner if a nil worker made the call.
type forkRecord[In, Out any] struct {
	job
	pending  pendingJoin                    // its entry in the owner's list
	function *Func[In, Out]                 // what it is a call of; nil until it is first used
	home     *freeList[forkRecord[In, Out]] // where it goes once it is joined
	in       In                             // the argument
	out      Out                            // the result, unless Join makes the call itself
}

// Fork offers a call of the function to other workers. The job that forked it
// should [Future.Join] it; if it does not, the call is waited for as that job ends.
func (f *Func[In, Out]) Fork(w *Worker, in In) Future[In, Out] {
	if w == nil {
		r := f.records.Get(nil)
		r.function = f
		r.owner = nil
		r.out = f.fn(nil, in)
		r.pending.serial++
		return Future[In, Out]{record: r, serial: r.pending.serial}
	}
	home := f.records.listOf(w)
	r := f.records.take(home)
	if r.function == nil {
		// A record always returns to the same list, so these are set only once.
		r.function = f
		r.home = home
		r.runner = r
		r.pending.work = r
	}
	r.in = in
	w.addPending(&r.pending)
	w.spawn(&r.job)
	return Future[In, Out]{record: r, serial: r.pending.serial}
}

// Join returns the result. It makes the call itself if no other worker has, and
// otherwise runs other jobs until the call ends. Only the job that forked may
// join, once.
func (f Future[In, Out]) Join() Out {
	r := f.record
	if r == nil || r.pending.serial != f.serial {
		panic("jobs: Join of a Future that is not pending; join each Fork once, in the job that forked it")
	}
	w := r.owner
	if w == nil {
		out := r.out
		r.pending.serial++ // so that a second Join is caught
		r.function.records.Put(nil, r)
		return out
	}
	popped, failure := w.popOrWait(&r.job)
	in, out := r.release(w)
	if popped {
		// Nobody stole the fork, which is the usual case, so it becomes a plain call.
		w.counters.jobs++
		return r.function.fn(w, in)
	}
	failure.raise()
	return out
}

// release frees the record and returns what it held. It swaps zeros in, so that the free
// list keeps nothing alive.
func (r *forkRecord[In, Out]) release(w *Worker) (in In, out Out) {
	in, r.in = r.in, in
	out, r.out = r.out, out
	w.removePending(&r.pending)
	r.home.push(r)
	return in, out
}

// run implements runner.
func (r *forkRecord[In, Out]) run(w *Worker) { r.out = r.function.fn(w, r.in) }

// name implements runner.
func (r *forkRecord[In, Out]) name() string { return funcName(r.function.fn) }

// join implements joiner, for a fork whose job has ended without calling Join.
func (r *forkRecord[In, Out]) join(w *Worker, abort bool) *Panic {
	popped, failure := w.popOrWait(&r.job)
	if popped && !abort {
		failure = w.runInline(&r.job)
	}
	r.release(w)
	return failure
}
