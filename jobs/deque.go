package jobs

import "sync/atomic"

const dequeSize = 256

// linePad keeps apart fields that different cores write. Processors fetch cache
// lines in pairs, so it spans two.
type linePad [128]byte

// deque is the queue of Chase and Lev, at a fixed size. Its owner pushes and
// pops at the bottom, and any worker steals from the top. Go's atomics are
// sequentially consistent, which is the order that the algorithm was proved in.
type deque struct {
	top    atomic.Int64 // only ever grows
	_      linePad
	bottom atomic.Int64
	slots  [dequeSize]atomic.Pointer[job]
}

// len is exact for the owner, but for steals under way, and a hint to others.
func (d *deque) len() int { return int(d.bottom.Load() - d.top.Load()) }

// push reports whether there was room for j. Only the owner may call it.
func (d *deque) push(j *job) bool {
	b := d.bottom.Load()
	if b-d.top.Load() >= dequeSize {
		return false
	}
	// Records are reused in stack order, so the slot often holds j already.
	if slot := &d.slots[b&(dequeSize-1)]; slot.Load() != j {
		slot.Store(j)
	}
	d.bottom.Store(b + 1)
	return true
}

// pop returns the newest job, or nil. Only the owner may call it.
func (d *deque) pop() *job {
	b := d.bottom.Load() - 1
	if b < d.top.Load() {
		return nil
	}
	d.bottom.Store(b)
	t := d.top.Load()
	j := d.slots[b&(dequeSize-1)].Load()
	if t < b {
		return j
	}
	// This is the last job, and thieves may be after it too.
	if t > b || !d.top.CompareAndSwap(t, t+1) {
		j = nil
	}
	d.bottom.Store(b + 1)
	return j
}

// oldest returns a ticket for the job at the top, if there is one.
func (d *deque) oldest() (ticket int64, ok bool) {
	ticket = d.top.Load()
	return ticket, ticket < d.bottom.Load()
}

// steal returns the job that the ticket was issued for, or nil if it has gone.
func (d *deque) steal(ticket int64) *job {
	if ticket >= d.bottom.Load() {
		return nil
	}
	j := d.slots[ticket&(dequeSize-1)].Load()
	if !d.top.CompareAndSwap(ticket, ticket+1) {
		return nil
	}
	return j
}
