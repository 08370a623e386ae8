// Package strand knows which part of which parallel loop the calling goroutine is running.
//
// A strand is a stretch of serial code. Two strands of one loop may run at once or in either order, so whatever they
// share is a race, even on a day when one worker happens to run both. Handles such as a buffer of commands are used
// with no worker at hand, and ask here.
package strand

import (
	"sync/atomic"

	"github.com/skein/skein/internal/platform/goroutine"
)

// Loop identifies one run of a parallel loop. Zero is none.
type Loop uint32

// ID identifies a strand: its loop in the high half, and its first item in the low. Zero is none.
type ID uint64

// Strand returns the loop's strand that begins at an item.
func (l Loop) Strand(item int) ID { return ID(l)<<32 | ID(uint32(item)) }

// Loop returns the loop that the strand is part of.
func (id ID) Loop() Loop { return Loop(id >> 32) }

// Item returns the item at which the strand begins.
func (id ID) Item() int { return int(uint32(id)) }

// A Tracker follows one goroutine. Only that goroutine may use its exported fields.
type Tracker struct {
	Current ID
	Meter   *Meter // if it is set, loops run serially and are measured

	goroutine atomic.Uintptr
	entry     *atomic.Pointer[Tracker] // where it is registered, or nil
	lastLoop  Loop
}

// The registry is a set-associative table by goroutine, so that a lookup reads one cache line and takes no lock.
const (
	setBits = 9
	ways    = 8
)

var registry [1 << setBits][ways]atomic.Pointer[Tracker]

func setOf(id uintptr) *[ways]atomic.Pointer[Tracker] {
	const fibonacciHash = 0x9e3779b97f4a7c15
	return &registry[uint64(id)*fibonacciHash>>(64-setBits)]
}

// Here returns the calling goroutine's tracker, or nil.
func Here() *Tracker {
	id := goroutine.ID()
	set := setOf(id)
	for i := range set {
		if t := set[i].Load(); t != nil && t.goroutine.Load() == id {
			return t
		}
	}
	return nil
}

// Current returns the strand that the calling goroutine is running, if that is known.
func Current() ID {
	if t := Here(); t != nil {
		return t.Current
	}
	return 0
}

// Attach returns the calling goroutine's tracker, which is t unless it has one already. Call t's Detach afterwards.
// Where t cannot be registered it still works, but [Here] does not find it.
func (t *Tracker) Attach() *Tracker {
	if outer := Here(); outer != nil {
		return outer
	}
	id := goroutine.ID()
	t.goroutine.Store(id)
	set := setOf(id)
	for i := 0; i < ways && id != 0 && t.entry == nil; i++ {
		if set[i].CompareAndSwap(nil, t) {
			t.entry = &set[i]
		}
	}
	return t
}

// Detach undoes [Tracker.Attach].
func (t *Tracker) Detach() {
	if t.entry != nil {
		t.entry.Store(nil)
		t.entry = nil
	}
}

// Trackers take the numbers of loops in blocks, so that starting a loop writes nothing shared.
const loopBlock = 1024

var lastBlock atomic.Uint32

// NewLoop returns a number that no recent loop has had.
func (t *Tracker) NewLoop() Loop {
	if (t.lastLoop+1)%loopBlock <= 1 {
		t.lastLoop = Loop(lastBlock.Add(loopBlock))
	}
	t.lastLoop++
	return t.lastLoop
}

// A Claim catches two strands of one loop that use the same thing. The zero value is unclaimed.
type Claim struct{ last atomic.Uint64 }

// Take notes that the calling strand uses the thing, and reports false if another of its loop has.
func (c *Claim) Take() bool {
	id := Current()
	if id == 0 || ID(c.last.Load()) == id {
		return true
	}
	return ID(c.last.Swap(uint64(id))).Loop() != id.Loop()
}
