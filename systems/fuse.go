package systems

import (
	"sync/atomic"

	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/internal/private"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
)

// A chunkLoop is the body of a system from [Schedule.Each].
type chunkLoop struct {
	system  *System
	query   *soa.Query
	visit   func(w *jobs.Worker, c soa.Chunk)
	fusible bool
	fused   *fusion // with the next system, if the plan has fused them
	doneIn  uint64  // the last epoch in which the system before has run it
}

// A fusion is two systems that the first runs as one loop.
type fusion struct {
	each        func(w *jobs.Worker, visitFirst, visitSecond func(w *jobs.Worker, c soa.Chunk))
	second      *chunkLoop
	visitSecond func(w *jobs.Worker, c soa.Chunk) // notes a panic
	panicked    atomic.Bool                       // the second has, and the first must not get the blame
}

// Fusible promises that the system, which must come from [Schedule.Each], needs nothing of
// other chunks. Two such systems that follow each other then run as one loop, which streams
// their columns through the cache once. The profile gives the first the time of both.
//
// Two systems are not fused if either has a condition or is exclusive, if the second watches
// for changes, or if they conflict in anything but the columns of their own chunks.
func (sys *System) Fusible() *System {
	sys.invalidatePlans()
	if sys.loop == nil {
		panic("systems: " + sys.name + " cannot be fusible, as it is no loop over chunks; make it with Each")
	}
	sys.loop.fusible = true
	return sys
}

// fusePairs decides which systems of a phase run with the next.
func fusePairs(order []*System) {
	for i, sys := range order {
		if sys.loop == nil {
			continue
		}
		sys.loop.fused = nil
		isSecond := i > 0 && order[i-1].fusedWith() != nil
		// The audit of a debug build must tell whose a write is.
		if isSecond || i+1 == len(order) || !sys.canFuse() || !order[i+1].canFuse() || debug.Enabled {
			continue
		}
		if each, ok := private.Of(sys.schedule.world).Fuse(sys.loop.query, order[i+1].loop.query); ok {
			f := &fusion{each: each, second: order[i+1].loop}
			f.visitSecond = f.visitAndNote
			sys.loop.fused = f
		}
	}
}

func (sys *System) canFuse() bool {
	return sys.loop != nil && sys.loop.fusible && len(sys.conditions) == 0
}

// fusedWith returns the next system if this one runs it too, or else nil.
func (sys *System) fusedWith() *System {
	if sys.loop == nil || sys.loop.fused == nil {
		return nil
	}
	return sys.loop.fused.second.system
}

func (l *chunkLoop) run(ctx Context) error {
	s := l.system.schedule
	switch {
	case l.doneIn == s.epoch:
	case l.fused == nil || l.fused.second.system.skipped || s.trace != nil: // a trace hashes what lies between them
		l.query.Each(ctx.worker, l.visit)
	default:
		l.fused.run(ctx.worker, l.visit)
	}
	return nil
}

func (f *fusion) run(w *jobs.Worker, visitFirst func(w *jobs.Worker, c soa.Chunk)) {
	second := f.second.system
	second.access.Run(func() {
		defer second.events.finish(w)
		second.events.begin(w)
		f.each(w, visitFirst, f.visitSecond)
	})
	f.second.doneIn = second.schedule.epoch
}

func (f *fusion) visitAndNote(w *jobs.Worker, c soa.Chunk) {
	returned := false
	defer func() {
		if !returned {
			f.panicked.Store(true)
		}
	}()
	f.second.visit(w, c)
	returned = true
}

// passOnBlame corrects a failure that came from the system that sys is fused with.
func (sys *System) passOnBlame() {
	if second := sys.fusedWith(); second != nil && sys.loop.fused.panicked.Swap(false) {
		sys.failure.System = second.name
	}
}
