package jobs

import "math/bits"

// Group runs one function on arguments that are submitted one by one.
//
// It hands them to other workers in batches, as fast as those can take them, so
// even jobs of a few nanoseconds pay their way. One job submits and then waits;
// after that the Group can be used again, by any job.
type Group[T any] struct {
	fn   func(w *Worker, arg T)
	loop loop

	// Page k holds firstPage<<k arguments. Pages never move, so workers can read
	// earlier arguments while later ones are added.
	pages [40][]T

	_ linePad
	pledge
	owner   *Worker
	room    []T // the unused part of the newest page
	count   int // arguments submitted
	handed  int // those among them that are in spans
	offered *span
	failure *Panic
}

const firstPage = 64

// NewGroup returns a group whose jobs call fn.
func NewGroup[T any](fn func(w *Worker, arg T)) *Group[T] {
	g := &Group[T]{fn: fn}
	g.work, g.loop.body, g.loop.label = g, g.runRange, func() string { return funcName(fn) }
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
		g.makeRoom(w)
	}
	g.room[0], g.room = arg, g.room[1:]
	g.count++
	if w.deque.len() < w.pool.surplus {
		g.offerBatch(w)
	}
}

// Wait returns when every job has ended or been cancelled, running jobs meanwhile.
func (g *Group[T]) Wait(w *Worker) {
	if g.count == 0 {
		g.loop.stop.Store(false)
		return
	}
	g.checkOwner(w)
	g.finish(w, false).raise()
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

func (g *Group[T]) makeRoom(w *Worker) {
	if g.count == 0 {
		g.owner = w
		w.pledge(&g.pledge)
	}
	g.checkOwner(w)
	page, _ := locate(g.count)
	if g.pages[page] == nil {
		g.pages[page] = make([]T, firstPage<<page)
	}
	g.room = g.pages[page]
}

func locate(i int) (page, offset int) {
	page = bits.Len(uint(i/firstPage+1)) - 1
	return page, i - (firstPage<<page - firstPage)
}

func (g *Group[T]) offerBatch(w *Worker) {
	for link := &g.offered; *link != nil; {
		if s := *link; s.done.Load() {
			g.failure, *link = g.failure.or(w.await(&s.job)), s.next
			w.recycle(s)
		} else {
			link = &s.next
		}
	}
	batch := w.newSpan(&g.loop, g.handed, g.count)
	batch.next, g.offered, g.handed = g.offered, batch, g.count
	w.offer(&batch.job)
}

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

func (g *Group[T]) finish(w *Worker, abort bool) *Panic {
	if abort {
		g.Cancel()
	}
	g.owner = nil
	if g.handed < g.count {
		g.offerBatch(w)
	}
	failure := g.failure.or(w.awaitSpans(g.offered))
	for page := 0; g.count > 0; page++ {
		used := min(g.count, len(g.pages[page]))
		clear(g.pages[page][:used])
		g.count -= used
	}
	g.room, g.handed, g.offered, g.failure = nil, 0, nil, nil
	g.loop.stop.Store(false)
	w.discharge(&g.pledge)
	return failure
}
