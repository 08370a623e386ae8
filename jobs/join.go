package jobs

// A pendingJoin stands for work that a job has spawned and has yet to wait for: a fork, a
// group, or a task of a graph. Each worker keeps a doubly linked list of them, so that no
// work outlives a job that panics or forgets to wait.
//
// Jobs nest on a worker like calls, so the list is in the order of its serial numbers. The
// entries of one job are those above the worker's joinSerial at the time that the job began.
type pendingJoin struct {
	work         joiner       // the record that holds this entry
	serial       uint64       // counts from 1 on each worker, and is 0 when not in a list
	older, newer *pendingJoin // its neighbours in the list
}

// A joiner is work that can be waited for on behalf of the job that spawned it.
type joiner interface {
	// join waits for the work and removes its pendingJoin. With abort set, it may skip
	// what has not begun.
	join(w *Worker, abort bool) *Panic
}

// addPending puts p at the end of w's list.
func (w *Worker) addPending(p *pendingJoin) {
	w.joinSerial++
	p.serial = w.joinSerial
	p.older = w.newestPending
	p.newer = nil
	if w.newestPending != nil {
		w.newestPending.newer = p
	}
	w.newestPending = p
}

// removePending takes p out of w's list. It can be anywhere, since forks may be joined in any order.
func (w *Worker) removePending(p *pendingJoin) {
	if p.newer == nil {
		w.newestPending = p.older
	} else {
		p.newer.older = p.older
	}
	if p.older != nil {
		p.older.newer = p.newer
	}
	p.serial = 0
}

// joinPending joins all that was added since w.joinSerial was mark, newest first. It
// returns the first failure, and aborts the rest after that.
func (w *Worker) joinPending(mark uint64, abort bool) (first *Panic) {
	for w.newestPending != nil && w.newestPending.serial > mark {
		failure := w.newestPending.work.join(w, abort || first != nil)
		first = first.or(failure)
	}
	return first
}
