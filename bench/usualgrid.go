package bench

import (
	"runtime"
	"sync"
)

// The baselines for work on neighbours are ordinary Go programs over a uniform grid, with
// cells as wide as the radius. None allocates once warm, beyond starting its goroutines.
const (
	sortedName   = "the sorted Go program: structs, counting-sorted by cell in each step, a goroutine per core"
	unsortedName = "the unsorted Go program: structs, an index list per cell, a goroutine per core"
)

// sortByCell is a counting sort of src into dst, given the cell of each element. Afterwards
// cell c is dst[starts[c]:starts[c+1]]. starts must have two more elements than there are cells.
func sortByCell[T any](dst, src []T, cells, starts []int32) {
	clear(starts)
	for _, cell := range cells {
		starts[cell+2]++
	}
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	for i, cell := range cells {
		dst[starts[cell+1]] = src[i]
		starts[cell+1]++
	}
}

// onEachCore gives each core an equal share of n items, and waits for them all.
func onEachCore(n int, work func(core, lo, hi int)) {
	var wg sync.WaitGroup
	cores := runtime.GOMAXPROCS(0)
	for core := range cores {
		wg.Go(func() { work(core, core*n/cores, (core+1)*n/cores) })
	}
	wg.Wait()
}
