package jobs

// A span is a job that covers part of a loop.
//
// Spans use lazy binary splitting. A worker runs pieces from the front of its range, and
// spawns the back half of what is left only while its deque is short of jobs:
//
//	lo                                                                 hi
//	├ piece ┼ piece ┼─ spawned 2nd ──┼────────── spawned 1st ──────────┤
//	    run here       popped first              stolen first
//
// So a loop that nobody helps with splits a logarithmic number of times, and one that has
// thieves splits where they are.
type span struct {
	job
	loop     *loop // what it is a part of
	lo, hi   int   // its range of items
	tickets  int   // or how many of the loop's shares it is to claim; see share.go
	next     *span // links the free list, or a list of spans that are still to be joined
	rootLoop loop  // in the first span of a call of For, the storage that loop points to
}

// newSpan takes a record from w's free list.
func (w *Worker) newSpan(l *loop, lo, hi int) *span {
	s := w.freeSpans
	if s == nil {
		s = new(span)
	}
	w.freeSpans = s.next
	s.next = nil
	s.runner = s
	s.loop = l
	s.lo, s.hi = lo, hi
	s.tickets = 0
	return s
}

// freeSpan puts a record on w's free list.
func (w *Worker) freeSpan(s *span) {
	s.loop = nil
	s.next = w.freeSpans
	w.freeSpans = s
}

// name implements runner.
func (s *span) name() string {
	if s.loop.label != nil {
		return s.loop.label()
	}
	return funcName(s.loop.body)
}

// run implements runner.
func (s *span) run(w *Worker) {
	l := s.loop
	lo, hi, tickets := s.lo, s.hi, s.tickets
	var spawned *span // the halves that are still to be joined, newest first
	returned := false
	defer func() {
		if !returned {
			l.stop.Store(true)
			_ = w.joinSpans(spawned) // the first failure is already on its way up
		}
	}()

	offer := func(half *span) {
		half.next = spawned
		spawned = half
		w.spawn(&half.job)
	}

	piece := 1
	if w.pool.size == 1 && l.cancel == nil && l.label == nil {
		piece = l.items // nobody can help with this loop or cancel it
	}
	for {
		for tickets > 1 {
			half := w.newSpan(l, 0, 0)
			half.tickets = tickets / 2
			tickets -= half.tickets
			offer(half)
		}
		if tickets == 1 {
			tickets = 0
			lo, hi = l.claimShare(w)
		}
		for lo < hi && !l.stopped() {
			for hi-lo > piece && w.deque.len() < w.pool.dequeTarget && l.maySplit(w) {
				middle := lo + (hi-lo)/2
				offer(w.newSpan(l, middle, hi))
				hi = middle
			}
			end := lo + min(piece, hi-lo)
			w.tracker.Current = l.id.Strand(lo)
			if end == hi && spawned == nil {
				l.body(w, lo, end) // the last piece needs no timing
			} else {
				piece = l.runPiece(w, lo, end)
			}
			lo = end
		}
		if spawned == nil {
			returned = true
			return
		}

		// A half that nobody stole becomes the next range here, and so keeps the size of the pieces.
		half := spawned
		popped, failure := w.popOrWait(&half.job)
		if popped {
			lo, hi, tickets = half.lo, half.hi, half.tickets
		}
		spawned = half.next
		w.freeSpan(half)
		failure.raise()
	}
}

// joinSpans joins and frees a list of spans that w spawned, and returns the first failure.
func (w *Worker) joinSpans(list *span) (first *Panic) {
	for list != nil {
		s := list
		failure := w.join(&s.job)
		first = first.or(failure)
		list = s.next
		w.freeSpan(s)
	}
	return first
}
