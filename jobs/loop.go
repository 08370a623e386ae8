package jobs

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/skein/skein/internal/strand"
)

const (
	// A loop calls its body on pieces that take about this long: long enough to
	// hide reading the clock, short enough to notice an idle worker soon.
	pieceTime = 8 * time.Microsecond

	// A piece has at most this many times the items of the one before, since a few
	// cheap items say little about the rest.
	pieceGrowth = 8

	// A piece has about this many items at most, so that its size fits any int.
	maxPiece = 1 << 30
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
		// Even a serial loop goes piece by piece if it must notice being cancelled.
		l := loop{body: body, cancel: cancel}
		for lo, piece := 0, 1; lo < n && !l.stopped(); {
			hi := lo + min(piece, n-lo)
			piece = l.runPiece(nil, lo, hi)
			lo = hi
		}
	case w.tracker.Meter != nil:
		w.tracker.Meter.Loop(n, func(lo, hi int) { body(w, lo, hi) })
	default:
		root := w.newSpan(nil, 0, 0)
		root.tickets = min(n, w.pool.size, maxShares)
		root.rootLoop = loop{body: body, cancel: cancel, id: w.tracker.NewLoop(), items: n, shares: root.tickets}
		root.loop = &root.rootLoop
		failure := w.runInline(&root.job)
		root.rootLoop = loop{}
		w.freeSpan(root)
		failure.raise()
	}
}

// loop is what the spans of one range share. They seldom write to it.
type loop struct {
	body   func(w *Worker, lo, hi int) // is called on each piece
	label  func() string               // names the job if body only wraps the user's function, or is nil
	cancel <-chan struct{}             // is closed to stop the loop, or is nil
	stop   atomic.Bool                 // a span has panicked, or the group was cancelled
	id     strand.Loop                 // tells this run from others

	// A call of For is first cut into equal shares; see share.go. A group has none.
	items, shares int
	claimed       atomic.Uint64 // a bit for each share that a worker has begun
}

// stopped reports whether no more pieces should start.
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

// runPiece calls the body on [lo, hi), and returns how many items should take pieceTime.
func (l *loop) runPiece(w *Worker, lo, hi int) (nextSize int) {
	start := now()
	l.body(w, lo, hi)
	elapsed := now() - start + 1 // never zero, even with a coarse clock
	factor := min(pieceGrowth, float64(pieceTime)/float64(elapsed))
	return int(min(float64(hi-lo)*factor, maxPiece)) + 1
}
