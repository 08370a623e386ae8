package jobs

// Func is a function that can be forked: started on another worker while the
// caller goes on, and joined for its result. It suits recursion. Any number of
// jobs may fork one Func at once.
type Func[In, Out any] struct {
	fn     func(w *Worker, in In) Out // what each fork calls
	frames Scratch[frame[In, Out]]    // the records that no fork is using
}

// NewFunc makes fn forkable. Forks pass their argument by value in a reused
// record, which is what saves them from allocating a closure each.
func NewFunc[In, Out any](fn func(w *Worker, in In) Out) *Func[In, Out] {
	return &Func[In, Out]{fn: fn}
}

// Future is the result of a [Func.Fork], still to be joined.
type Future[In, Out any] struct {
	frame  *frame[In, Out] // the record of the fork
	serial uint64          // tells this fork from later ones that reuse the record
}

// A frame is the record of one fork. Its job has no owner if a nil worker made the call.
type frame[In, Out any] struct {
	job
	pending  pendingJoin               // its entry in the owner's list
	function *Func[In, Out]            // what it is a call of; nil until it is first used
	home     *freeList[frame[In, Out]] // where it goes once it is joined
	in       In                        // the argument
	out      Out                       // the result, unless Join makes the call itself
}

// Fork offers a call of the function to other workers. The job that forked it
// should [Future.Join] it; if it does not, the call is waited for as that job ends.
func (f *Func[In, Out]) Fork(w *Worker, in In) Future[In, Out] {
	if w == nil {
		fr := f.frames.Get(nil)
		fr.function = f
		fr.owner = nil
		fr.out = f.fn(nil, in)
		fr.pending.serial++
		return Future[In, Out]{frame: fr, serial: fr.pending.serial}
	}
	home := f.frames.listOf(w)
	fr := f.frames.take(home)
	if fr.function == nil {
		// A frame always returns to the same list, so these are set only once.
		fr.function = f
		fr.home = home
		fr.runner = fr
		fr.pending.work = fr
	}
	fr.in = in
	w.addPending(&fr.pending)
	w.spawn(&fr.job)
	return Future[In, Out]{frame: fr, serial: fr.pending.serial}
}

// Join returns the result. It makes the call itself if no other worker has, and
// otherwise runs other jobs until the call ends. Only the job that forked may
// join, once.
func (f Future[In, Out]) Join() Out {
	fr := f.frame
	if fr == nil || fr.pending.serial != f.serial {
		panic("jobs: Join of a Future that is not pending; join each Fork once, in the job that forked it")
	}
	w := fr.owner
	if w == nil {
		out := fr.out
		fr.pending.serial++ // so that a second Join is caught
		fr.function.frames.Put(nil, fr)
		return out
	}
	popped, failure := w.popOrWait(&fr.job)
	in, out := fr.release(w)
	if popped {
		// Nobody stole the fork, which is the usual case, so it becomes a plain call.
		w.counters.jobs++
		return fr.function.fn(w, in)
	}
	failure.raise()
	return out
}

// release frees the frame and returns what it held. It swaps zeros in, so that the free
// list keeps nothing alive.
func (fr *frame[In, Out]) release(w *Worker) (in In, out Out) {
	in, fr.in = fr.in, in
	out, fr.out = fr.out, out
	w.removePending(&fr.pending)
	fr.home.push(fr)
	return in, out
}

// run implements runner.
func (fr *frame[In, Out]) run(w *Worker) { fr.out = fr.function.fn(w, fr.in) }

// name implements runner.
func (fr *frame[In, Out]) name() string { return funcName(fr.function.fn) }

// join implements joiner, for a fork whose job has ended without calling Join.
func (fr *frame[In, Out]) join(w *Worker, abort bool) *Panic {
	popped, failure := w.popOrWait(&fr.job)
	if popped && !abort {
		failure = w.runInline(&fr.job)
	}
	fr.release(w)
	return failure
}
