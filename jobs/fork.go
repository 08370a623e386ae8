package jobs

// Func is a function that can be forked: started on another worker while the
// caller goes on, and joined for its result. It suits recursion. Any number of
// jobs may fork one Func at once.
type Func[In, Out any] struct {
	fn     func(w *Worker, in In) Out
	frames Scratch[frame[In, Out]]
}

// NewFunc makes fn forkable. Forks pass their argument by value in a reused
// record, which is what saves them from allocating a closure each.
func NewFunc[In, Out any](fn func(w *Worker, in In) Out) *Func[In, Out] {
	return &Func[In, Out]{fn: fn}
}

// Future is the result of a [Func.Fork], still to be joined.
type Future[In, Out any] struct {
	frame  *frame[In, Out]
	serial uint64 // tells this fork from later ones in the same frame
}

type frame[In, Out any] struct {
	job
	pledge
	of    *Func[In, Out]
	shelf *shelf[frame[In, Out]]
	in    In
	out   Out
}

// Fork offers a call of the function to other workers. The job that forked it
// should [Future.Join] it; if it does not, the call is waited for as that job ends.
func (f *Func[In, Out]) Fork(w *Worker, in In) Future[In, Out] {
	if w == nil {
		fr := f.frames.Get(nil)
		fr.of, fr.owner, fr.out = f, nil, f.fn(nil, in)
		fr.serial++
		return Future[In, Out]{fr, fr.serial}
	}
	shelf := f.frames.shelf(w)
	fr := f.frames.take(shelf)
	if fr.of == nil {
		fr.of, fr.shelf, fr.task, fr.work = f, shelf, fr, fr
	}
	fr.in = in
	w.pledge(&fr.pledge)
	w.offer(&fr.job)
	return Future[In, Out]{fr, fr.serial}
}

// Join returns the result. It makes the call itself if no other worker has, and
// otherwise runs other jobs until the call ends. Only the job that forked may
// join, once.
func (f Future[In, Out]) Join() Out {
	fr := f.frame
	if fr == nil || fr.serial != f.serial {
		panic("jobs: Join of a Future that is not pending; join each Fork once, in the job that forked it")
	}
	w := fr.owner
	if w == nil {
		out := fr.out
		fr.serial++
		fr.of.frames.Put(nil, fr)
		return out
	}
	pending, failure := w.reclaim(&fr.job)
	in, out := fr.release(w)
	if pending {
		w.meter.jobs++
		return fr.of.fn(w, in)
	}
	failure.raise()
	return out
}

// release recycles the frame, keeping nothing alive through it.
func (fr *frame[In, Out]) release(w *Worker) (in In, out Out) {
	in, fr.in = fr.in, in
	out, fr.out = fr.out, out
	w.discharge(&fr.pledge)
	fr.shelf.push(fr)
	return in, out
}

func (fr *frame[In, Out]) run(w *Worker) { fr.out = fr.of.fn(w, fr.in) }

func (fr *frame[In, Out]) name() string { return funcName(fr.of.fn) }

func (fr *frame[In, Out]) finish(w *Worker, abort bool) *Panic {
	pending, failure := w.reclaim(&fr.job)
	if pending && !abort {
		failure = w.perform(&fr.job)
	}
	fr.release(w)
	return failure
}
