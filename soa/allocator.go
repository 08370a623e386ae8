package soa

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/skein/skein/internal/grow"
)

// An allocator decides which handle each new entity gets. That affects later steps, so it is hashed and saved, and
// must therefore stay about as small as the living entities, however many have died. It has three sources, in order:
//
//	freeList   single handles, the latest to be freed first, as its slot is the likeliest to be in cache
//	runs       ranges of indices, the lowest first; a long free list is compacted into these
//	issued     indices that have never been used
type allocator struct {
	freeList []Entity   // a stack of the handles to give out next
	runs     []indexRun // a stack too, so in descending order
	inRuns   int        // how many indices the runs have in all
	issued   int        // the lowest index that has never been used; 0 never is, so that the zero Entity is dead
}

// An indexRun is the handles of consecutive free indices. Files hold it as it lies in memory.
type indexRun struct{ first, count, generation uint32 }

// An index that reaches retiredGeneration is never used again, so that no handle is ever given out twice.
const retiredGeneration = math.MaxUint16

// free returns how many indices are waiting to be used again.
func (a *allocator) free() int { return len(a.freeList) + a.inRuns }

// mustHaveRoom panics unless n more entities can be allocated.
func (a *allocator) mustHaveRoom(n int) {
	if n-a.free() > MaxEntities+1-a.issued {
		panic(fmt.Sprintf("soa: a world holds at most %d entities; spawn fewer", MaxEntities))
	}
}

// takeRun allocates from 1 to n handles. The free list must be empty.
func (a *allocator) takeRun(n int) indexRun {
	if len(a.runs) == 0 {
		a.mustHaveRoom(n)
		a.issued += n
		return indexRun{first: uint32(a.issued - n), count: uint32(n)}
	}
	top := &a.runs[len(a.runs)-1]
	taken := *top
	taken.count = min(top.count, uint32(n))
	top.first += taken.count
	top.count -= taken.count
	a.inRuns -= int(taken.count)
	if top.count == 0 {
		a.runs = a.runs[:len(a.runs)-1]
	}
	return taken
}

// release lets e's index be used again, by the next generation.
func (a *allocator) release(e Entity) {
	e.generation++
	if e.generation != retiredGeneration {
		a.freeList = append(a.freeList, e)
	}
}

// copyAllocator makes a equal to src, reusing a's memory.
func (a *allocator) copyAllocator(src *allocator) {
	a.freeList = append(grow.Reserve(a.freeList[:0], len(src.freeList)), src.freeList...)
	a.runs = append(grow.Reserve(a.runs[:0], len(src.runs)), src.runs...)
	a.inRuns = src.inRuns
	a.issued = src.issued
}

// Compaction raises the free indices of each block to the highest generation among them, so that they form few runs.
// Skipping generations is harmless. Doing so by block keeps one worn index from ageing all the others.
const generationBlock = 4096

// isBloated reports whether the free state is several times as large as compact would leave it, which is at most a
// run for each index in use and one for each block. So compaction takes constant time for each despawn, amortised.
func (a *allocator) isBloated() bool {
	inUse := a.issued - a.free()
	return len(a.freeList)+len(a.runs) > 4*inUse+int(uint(a.issued)/(generationBlock/2))+generationBlock
}

// A freeBlock is what compaction knows of one block of indices.
type freeBlock struct {
	free       [generationBlock / 64]uint64 // a bit for each
	generation uint32                       // the highest among the free ones
}

// add marks the indices [index, index+n) as free. They must lie within one word of the block.
func (b *freeBlock) add(index, n, generation uint32) {
	b.free[index%generationBlock/64] |= (1<<n - 1) << (index % 64)
	b.generation = max(b.generation, generation)
}

// compact turns all free indices into runs. It returns its scratch memory, for the next call.
func (a *allocator) compact(blocks []freeBlock) []freeBlock {
	blocks = grow.Resize(blocks[:0], a.issued/generationBlock+1)
	for _, e := range a.freeList {
		b := &blocks[e.index/generationBlock]
		b.free[e.index%generationBlock/64] |= 1 << (e.index % 64)
		if e.generation > b.generation { // seldom, and so no store need wait for the last
			b.generation = e.generation
		}
	}
	for _, run := range a.runs {
		for index, end := run.first, run.first+run.count; index < end; {
			n := min(end-index, 64-index%64)
			blocks[index/generationBlock].add(index, n, run.generation)
			index += n
		}
	}
	a.inRuns += len(a.freeList)
	a.freeList = a.freeList[:0]
	a.runs = a.runs[:0]
	for i := range blocks {
		for j, word := range &blocks[i].free {
			a.appendRuns(uint32(i*generationBlock+j*64), word, blocks[i].generation)
		}
	}
	slices.Reverse(a.runs)
	return blocks
}

// appendRuns appends the runs of set bits in a word, whose lowest bit stands for the given index.
func (a *allocator) appendRuns(index uint32, word uint64, generation uint32) {
	for word != 0 {
		gap := uint32(bits.TrailingZeros64(word))
		count := uint32(bits.TrailingZeros64(^(word >> gap)))
		run := indexRun{first: index + gap, count: count, generation: generation}
		if last := len(a.runs) - 1; last >= 0 && a.runs[last].leadsTo(run) {
			a.runs[last].count += count
		} else {
			a.runs = append(a.runs, run)
		}
		index += gap + count
		word >>= gap + count
	}
}

// leadsTo reports whether r and next could be one run.
func (r indexRun) leadsTo(next indexRun) bool {
	return r.first+r.count == next.first && r.generation == next.generation
}
