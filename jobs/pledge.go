package jobs

// A pledge is work that a job has started and has yet to wait for. A worker lists
// them, so that none outlives a job that panics or forgets to wait.
type pledge struct {
	work         waiter
	serial       uint64
	older, newer *pledge
}

type waiter interface {
	// finish waits for the work and discharges its pledge. With abort set, it may
	// skip what has not begun.
	finish(w *Worker, abort bool) *Panic
}

func (w *Worker) pledge(p *pledge) {
	w.serial++
	p.serial, p.older, p.newer = w.serial, w.latest, nil
	if w.latest != nil {
		w.latest.newer = p
	}
	w.latest = p
}

func (w *Worker) discharge(p *pledge) {
	if p.newer == nil {
		w.latest = p.older
	} else {
		p.newer.older = p.older
	}
	if p.older != nil {
		p.older.newer = p.newer
	}
	p.serial = 0
}

// settle finishes every pledge made since w.serial was mark, and returns the
// first failure among them.
func (w *Worker) settle(mark uint64, abort bool) (first *Panic) {
	for w.latest != nil && w.latest.serial > mark {
		first = first.or(w.latest.work.finish(w, abort || first != nil))
	}
	return first
}
