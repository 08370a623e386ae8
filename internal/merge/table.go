package merge

import (
	"fmt"
	"sync"
	"sync/atomic"
)

// MaxKeys bounds the keys of a [Table].
const MaxKeys = 1 << 24

// Table holds an entry of type B, typically a buffer, for each key. An entry never moves.
type Table[B any] struct {
	// Init prepares each new entry. Set it before the first call of At.
	Init func(entry *B, key int)

	entries atomic.Pointer[[]*B] // by key; copied on write, so that readers need no lock
	used    atomic.Int32         // one more than the highest key since Take
	growing sync.Mutex           // held while entries is replaced
}

// paddedEntry keeps the entries of neighbouring keys, which belong to different workers, off each other's cache lines.
type paddedEntry[B any] struct {
	entry B
	_     [128]byte
}

// At returns the entry for a key. Any number of goroutines may call it at once.
func (t *Table[B]) At(key int) *B {
	if key < 0 || key >= MaxKeys {
		panic(fmt.Sprintf("there is no buffer with the key %d; use keys from 0 to %d", key, MaxKeys-1))
	}
	// This loop is an atomic maximum.
	for {
		used := t.used.Load()
		if int(used) > key || t.used.CompareAndSwap(used, int32(key+1)) {
			break
		}
	}
	if entries := t.entries.Load(); entries != nil && key < len(*entries) {
		return (*entries)[key]
	}
	return t.grow(key)
}

// grow makes entries up to about twice the key, and returns the key's own.
func (t *Table[B]) grow(key int) *B {
	t.growing.Lock()
	defer t.growing.Unlock()
	var entries []*B
	if old := t.entries.Load(); old != nil {
		entries = append(entries, *old...)
	}
	for len(entries) < min(2*key+4, MaxKeys) {
		padded := new(paddedEntry[B])
		t.Init(&padded.entry, len(entries))
		entries = append(entries, &padded.entry)
	}
	t.entries.Store(&entries)
	return entries[key]
}

// Used reports whether At has been called since Take.
func (t *Table[B]) Used() bool { return t.used.Load() > 0 }

// Take returns the entries up to the highest key used since the last call, indexed by key. The caller empties them.
// No call of At may be under way.
func (t *Table[B]) Take() []*B {
	if !t.Used() {
		return nil
	}
	return (*t.entries.Load())[:t.used.Swap(0)]
}
