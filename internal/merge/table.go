// Package merge collects output from parallel jobs in an order that does not depend on
// the workers: each job writes to a list under a key that follows from the data, and
// the lists are read back in the order of their keys.
package merge

import (
	"fmt"
	"sync"
	"sync/atomic"
)

// MaxKeys bounds the keys of a [Table].
const MaxKeys = 1 << 24

// Table holds a B for each key, and is safe for concurrent use.
type Table[B any] struct {
	// Init prepares each new entry. Set it before the first call of At.
	Init func(entry *B, key int)

	entries atomic.Pointer[[]*B] // copied to grow
	used    atomic.Int32         // one more than the highest key since Take
	growing sync.Mutex
}

// At returns the entry for a key.
func (t *Table[B]) At(key int) *B {
	if key < 0 || key >= MaxKeys {
		panic(fmt.Sprintf("there is no buffer with the key %d; use keys from 0 to %d", key, MaxKeys-1))
	}
	for used := t.used.Load(); int(used) <= key && !t.used.CompareAndSwap(used, int32(key+1)); {
		used = t.used.Load()
	}
	if entries := t.entries.Load(); entries != nil && key < len(*entries) {
		return (*entries)[key]
	}
	return t.grow(key)
}

func (t *Table[B]) grow(key int) *B {
	t.growing.Lock()
	defer t.growing.Unlock()
	var entries []*B
	if old := t.entries.Load(); old != nil {
		entries = append(entries, *old...)
	}
	for len(entries) < min(2*key+4, MaxKeys) {
		padded := new(struct {
			entry B
			_     [128]byte // neighbouring keys belong to other workers
		})
		t.Init(&padded.entry, len(entries))
		entries = append(entries, &padded.entry)
	}
	t.entries.Store(&entries)
	return entries[key]
}

// Used reports whether At has been called since Take.
func (t *Table[B]) Used() bool { return t.used.Load() > 0 }

// Take returns the entries up to the highest key used since the last call.
func (t *Table[B]) Take() []*B {
	if !t.Used() {
		return nil
	}
	return (*t.entries.Load())[:t.used.Swap(0)]
}
