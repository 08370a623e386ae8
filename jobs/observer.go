package jobs

// Observer learns how some work spreads over a pool. A zone of package profiler is one.
// Each call comes from the worker whose index it carries, and the pairs nest.
type Observer interface {
	// BeginJob says that the worker has stolen a part of the work.
	BeginJob(worker int)

	// BeginWait says that the worker has nothing to do until another ends its part.
	BeginWait(worker int)

	// End closes the worker's latest job or wait.
	End(worker int)
}

// A nester is an [Observer] that has parts, as a zone has others open inside it.
type nester interface {
	// Innermost returns the observer of the work that the worker starts now.
	Innermost(worker int) Observer
}

// spawnObserver returns the observer for a job that w spawns now.
func (w *Worker) spawnObserver() Observer {
	if n, nests := w.observer.(nester); nests {
		return n.Innermost(w.index)
	}
	return w.observer
}

// Observe makes o, which may be nil, the observer of all that the calling job starts
// from now on, however deeply nested. It returns the observer that o replaces.
func (w *Worker) Observe(o Observer) (previous Observer) {
	if w != nil {
		previous = w.observer
		w.observer = o
	}
	return previous
}
