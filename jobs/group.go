package jobs

import "math/bits"

// Group runs one function on arguments that are submitted one by one.
//
// It hands them to other workers in batches, as fast as those can take them, so
// even jobs of a few nanoseconds pay their way. One job submits and then waits;
// after that the Group can be used again, by any job.
type Group[T any] struct {
	fn   func(w *Worker, arg T) // what each job calls
	loop loop                   // a loop over the numbers of the arguments; each batch is a span of it

	// Page k holds firstPage<<k arguments. Pages never move, so workers can read
	// earlier arguments while later ones are added.
	pages [40][]T

	_ linePad

	// Only the job that submits uses the rest.
	pending   pendingJoin // its entry in the owner's list, from the first Go until Wait
	owner     *Worker     // the worker that submits, or nil if the group is idle
	room      []T         // the unused part of the newest page
	submitted int         // how many arguments there are
	batched   int         // how many of them have been spawned
	batches   *span       // those that are still to be joined, newest first
	failure   *Panic      // the first from the batches that have been joined
}

// firstPage is how many arguments the first page of a Group holds.
const firstPage = 64

// NewGroup returns a group whose jobs call fn.
func NewGroup[T any](fn func(w *Worker, arg T)) *Group[T] {
	g := &Group[T]{fn: fn}
	g.pending.work = g
	g.loop.body = g.runRange
	g.loop.label = func() string { return funcName(fn) }
	return g
}

// Go submits a job, which may start at any time until [Group.Wait] returns.
// The group's own jobs may not call it: for recursion, use a [Func].
func (g *Group[T]) Go(w *Worker, arg T) {
	if w == nil {
		if !g.Cancelled() {
			g.fn(nil, arg)
		}
		return
	}
	if len(g.room) == 0 || w != g.owner {
		g.nextPage(w)
	}
	room := g.room
	room[0] = arg
	g.room = room[1:]
	g.submitted++
	// While thieves have enough to take, arguments pile up into a larger batch.
	if w.deque.len() < w.pool.dequeTarget {
		g.spawnBatch(w)
	}
}

// Wait returns when every job has ended or been cancelled, running jobs meanwhile.
func (g *Group[T]) Wait(w *Worker) {
	if g.submitted == 0 {
		g.loop.stop.Store(false)
		return
	}
	g.checkOwner(w)
	g.join(w, false).raise()
}

// Cancel drops the jobs that have not begun, and those submitted before the next
// [Group.Wait] returns. Any goroutine may call it.
func (g *Group[T]) Cancel() { g.loop.stop.Store(true) }

// Cancelled reports whether the group was cancelled or one of its jobs has
// panicked, so that long jobs can stop early. [Group.Wait] clears it.
func (g *Group[T]) Cancelled() bool { return g.loop.stop.Load() }

func (g *Group[T]) checkOwner(w *Worker) {
	if w != g.owner {
		panic("jobs: a Group was used by two jobs at once; submit and wait in one job, and use a Func for recursion")
	}
}

// nextPage is the slow path of Go. At the first page it also makes w the owner.
func (g *Group[T]) nextPage(w *Worker) {
	if g.submitted == 0 {
		g.owner = w
		g.loop.id = w.tracker.NewLoop()
		w.addPending(&g.pending)
	}
	g.checkOwner(w)
	page, _ := locate(g.submitted)
	if g.pages[page] == nil {
		g.pages[page] = make([]T, firstPage<<page)
	}
	g.room = g.pages[page]
}

// locate returns where a Group keeps argument number i.
func locate(i int) (page, offset int) {
	page = bits.Len(uint(i/firstPage+1)) - 1
	inEarlierPages := firstPage<<page - firstPage
	return page, i - inEarlierPages
}

// spawnBatch spawns the arguments that are in no batch yet. It first frees the batches
// that are done, so that a long run of submissions needs few records.
func (g *Group[T]) spawnBatch(w *Worker) {
	for link := &g.batches; *link != nil; {
		batch := *link
		if !batch.done.Load() {
			link = &batch.next
			continue
		}
		failure := w.join(&batch.job)
		g.failure = g.failure.or(failure)
		*link = batch.next
		w.freeSpan(batch)
	}
	batch := w.newSpan(&g.loop, g.batched, g.submitted)
	batch.next = g.batches
	g.batches = batch
	g.batched = g.submitted
	w.spawn(&batch.job)
}

// runRange calls the function on the arguments numbered [lo, hi), a page at a time.
func (g *Group[T]) runRange(w *Worker, lo, hi int) {
	for lo < hi {
		page, offset := locate(lo)
		args := g.pages[page][offset:]
		args = args[:min(len(args), hi-lo)]
		for i := range args {
			if g.Cancelled() {
				return
			}
			g.fn(w, args[i])
		}
		lo += len(args)
	}
}

// join implements joiner. It leaves the group idle.
func (g *Group[T]) join(w *Worker, abort bool) *Panic {
	if abort {
		g.Cancel()
	}
	// The group's jobs may run on w from here on, and a call of Go from one must be caught.
	g.owner = nil
	if g.batched < g.submitted {
		g.spawnBatch(w)
	}
	lastFailure := w.joinSpans(g.batches)
	failure := g.failure.or(lastFailure)
	g.reset()
	w.removePending(&g.pending)
	return failure
}

// reset forgets the arguments, so that the pages keep nothing alive.
func (g *Group[T]) reset() {
	for page := 0; g.submitted > 0; page++ {
		used := min(g.submitted, len(g.pages[page]))
		clear(g.pages[page][:used])
		g.submitted -= used
	}
	g.room = nil
	g.batched = 0
	g.batches = nil
	g.failure = nil
	g.loop.stop.Store(false)
}
