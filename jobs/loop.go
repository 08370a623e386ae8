package jobs

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	// A loop calls its body on pieces that take about this long: long enough to
	// hide reading the clock, short enough to notice an idle worker soon.
	pieceTime = 8 * time.Microsecond

	// A piece has at most this many times the items of the one before, since a few
	// cheap items say little about the rest.
	pieceGrowth = 8
)

// For calls body on ranges [lo, hi) that together cover [0, n) once, in parallel,
// and returns when all have ended.
//
// It times the calls and cuts the range to suit, so cheap, costly and uneven items
// all balance with no tuning. The cuts therefore differ from run to run, and the
// result must not depend on them. For sums and the like, use a [Reducer].
func (w *Worker) For(n int, body func(w *Worker, lo, hi int)) {
	w.runLoop(nil, n, body)
}

// ForContext is like [Worker.For], but starts no more calls once ctx is done.
// It returns ctx.Err(), so nil means that the whole range was covered.
func (w *Worker) ForContext(ctx context.Context, n int, body func(w *Worker, lo, hi int)) error {
	w.runLoop(ctx.Done(), n, body)
	return ctx.Err()
}

func (w *Worker) runLoop(cancel <-chan struct{}, n int, body func(w *Worker, lo, hi int)) {
	switch {
	case n <= 0:
	case w == nil && cancel == nil:
		body(nil, 0, n)
	case w == nil:
		l := loop{body: body, cancel: cancel}
		for lo, piece := 0, 1; lo < n && !l.stopped(); {
			hi := lo + min(piece, n-lo)
			lo, piece = hi, l.timed(nil, lo, hi)
		}
	default:
		root := w.newSpan(nil, 0, n)
		root.loop = &root.whole
		root.whole = loop{body: body, cancel: cancel}
		failure := w.perform(&root.job)
		root.whole = loop{}
		w.recycle(root)
		failure.raise()
	}
}

// loop is what the spans of one range share. They only read it, unless one fails.
type loop struct {
	body   func(w *Worker, lo, hi int)
	label  func() string // names the job, if body only wraps the user's function
	cancel <-chan struct{}
	stop   atomic.Bool
}

func (l *loop) stopped() bool {
	if l.cancel != nil {
		select {
		case <-l.cancel:
			return true
		default:
		}
	}
	return l.stop.Load()
}

// timed runs one piece, and returns a good size for the next.
func (l *loop) timed(w *Worker, lo, hi int) int {
	start := now()
	l.body(w, lo, hi)
	factor := min(pieceGrowth, float64(pieceTime)/float64(now()-start+1))
	return int(min(float64(hi-lo)*factor, 1<<30)) + 1
}

// A span is a job that covers part of a loop.
type span struct {
	job
	loop   *loop
	lo, hi int
	next   *span // among the spare records, or among those on offer
	whole  loop  // used by the span that a loop starts as
}

func (w *Worker) newSpan(l *loop, lo, hi int) *span {
	s := w.spans
	if s == nil {
		s = new(span)
	}
	w.spans = s.next
	s.task, s.loop, s.lo, s.hi, s.next = s, l, lo, hi, nil
	return s
}

func (w *Worker) recycle(s *span) {
	s.loop, s.next, w.spans = nil, w.spans, s
}

func (s *span) name() string {
	if s.loop.label != nil {
		return s.loop.label()
	}
	return funcName(s.loop.body)
}

// run splits lazily: it works from the front, and halves what is left only while
// its queue is short of jobs to offer. So a loop that nobody helps with splits a
// logarithmic number of times, and one that has thieves splits where they are.
func (s *span) run(w *Worker) {
	l, lo, hi := s.loop, s.lo, s.hi
	var offered *span
	finished := false
	defer func() {
		if !finished {
			l.stop.Store(true)
			_ = w.awaitSpans(offered) // the first failure is already on its way up
		}
	}()

	piece := 1
	if w.pool.size == 1 && l.cancel == nil && l.label == nil {
		piece = hi - lo
	}
	for {
		for lo < hi && !l.stopped() {
			for hi-lo > piece && w.deque.len() < w.pool.surplus {
				half := w.newSpan(l, lo+(hi-lo)/2, hi)
				half.next, offered, hi = offered, half, half.lo
				w.offer(&half.job)
			}
			end := lo + min(piece, hi-lo)
			if end == hi && offered == nil {
				l.body(w, lo, end)
			} else {
				piece = l.timed(w, lo, end)
			}
			lo = end
		}
		if offered == nil {
			finished = true
			return
		}
		half := offered
		pending, failure := w.reclaim(&half.job)
		if pending {
			lo, hi = half.lo, half.hi
		}
		offered = half.next
		w.recycle(half)
		failure.raise()
	}
}

// awaitSpans sees a list of offered spans to their ends, and recycles them.
func (w *Worker) awaitSpans(list *span) (first *Panic) {
	for list != nil {
		s := list
		first, list = first.or(w.await(&s.job)), s.next
		w.recycle(s)
	}
	return first
}
