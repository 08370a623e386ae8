package jobs

import (
	"slices"
	"sync"
)

// idAllocator numbers the workers of all open pools, densely and without overlap,
// which lets a Scratch find a worker's free list by index whatever its pool.
type idAllocator struct {
	mu    sync.Mutex
	inUse []bool // by id
}

var workerIDs idAllocator

// acquire returns the lowest id that is not in use.
func (a *idAllocator) acquire() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	id := slices.Index(a.inUse, false)
	if id < 0 {
		id = len(a.inUse)
		a.inUse = append(a.inUse, false)
	}
	a.inUse[id] = true
	return id
}

// release lets a worker of a later pool have the id, and with it the free lists.
func (a *idAllocator) release(id int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.inUse[id] = false
}
