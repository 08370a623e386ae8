package jobs

import "sync/atomic"

// dequeSize is a power of two, so that a mask turns an index into a slot.
const dequeSize = 256

// linePad keeps apart fields that different cores write. Processors fetch cache
// lines in pairs, so it spans two.
type linePad [128]byte

// deque is the work-stealing deque of Chase and Lev, on a ring of a fixed size. Its owner
// pushes and pops at the bottom, and any worker steals from the top.
//
//	               top             bottom
//	                ▼               ▼
//	slots   │   │   │ A │ B │ C │ D │   │   │     the jobs are [top, bottom)
//	                  ▲           ▲
//	                steal      push, pop
//
// Go's atomics are sequentially consistent, which is the order that the algorithm was
// proved in. Acquire and release would not do: see pop.
type deque struct {
	// top is the index of the oldest job. Whoever advances it, by compare-and-swap, gets
	// that job. It only ever grows, so a swap from a stale value always fails.
	top atomic.Int64

	_ linePad

	// bottom is the index after the newest job. Only the owner writes it.
	bottom atomic.Int64

	// slots are atomic because a slow thief may read one while the owner refills it.
	// That thief then fails to advance top, and drops what it has read.
	slots [dequeSize]atomic.Pointer[job]
}

// len is exact for the owner, but for steals under way, and a hint to others.
func (d *deque) len() int { return int(d.bottom.Load() - d.top.Load()) }

// push adds j at the bottom, and reports whether there was room. Only the owner may call it.
func (d *deque) push(j *job) bool {
	bottom := d.bottom.Load()
	if bottom-d.top.Load() >= dequeSize {
		return false
	}
	// An atomic store is costly. Records are reused in stack order, so the slot often holds j already.
	if slot := &d.slots[bottom&(dequeSize-1)]; slot.Load() != j {
		slot.Store(j)
	}
	// A thief that sees the new bottom also sees the slot, and all that was written to j.
	d.bottom.Store(bottom + 1)
	return true
}

// pop removes and returns the newest job, or nil. Only the owner may call it.
func (d *deque) pop() *job {
	newest := d.bottom.Load() - 1
	if newest < d.top.Load() {
		return nil
	}
	// The owner stores bottom and then loads top, while a thief loads top and then bottom.
	// As all four fall in one total order, they cannot both miss the other's claim. A plain
	// Store would do on a real processor, but QEMU's arm64 lets the load after it go first.
	d.bottom.Add(-1)
	top := d.top.Load()
	j := d.slots[newest&(dequeSize-1)].Load()
	if top < newest {
		return j
	}
	// This was the last job. Either a thief has it already, or the owner races thieves for it.
	if top > newest || !d.top.CompareAndSwap(top, top+1) {
		j = nil
	}
	// Whoever won, top is newest+1 and the deque is empty.
	d.bottom.Store(newest + 1)
	return j
}

// oldest returns the index of the job at the top, if there is one. It writes nothing, so
// thieves can poll a deque without taking its cache lines from the owner.
func (d *deque) oldest() (index int64, ok bool) {
	index = d.top.Load()
	return index, index < d.bottom.Load()
}

// steal removes and returns the job at an index from oldest, or nil if that has gone.
func (d *deque) steal(index int64) *job {
	if index >= d.bottom.Load() {
		return nil
	}
	// The slot is read first, because the owner may refill it as soon as top has moved on.
	j := d.slots[index&(dequeSize-1)].Load()
	if !d.top.CompareAndSwap(index, index+1) {
		return nil
	}
	return j
}
