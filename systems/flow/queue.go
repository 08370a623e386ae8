package flow

import "math"

// An entry is a slot that has been reached, with its distance in the high half. Floats that are not negative have the
// order of their bits, so entries compare as plain integers.
type entry uint64

func newEntry(distance float32, slot int32) entry {
	return entry(math.Float32bits(distance))<<32 | entry(slot)
}

func (e entry) distance() float32 { return math.Float32frombits(uint32(e >> 32)) }
func (e entry) slot() int32       { return int32(uint32(e)) }

// A queue is a binary heap with the least entry first. That of container/heap would allocate for each entry.
type queue []entry

func (q *queue) push(e entry) {
	*q = append(*q, e)
	q.siftUp(len(*q)-1, e)
}

// siftUp fills a hole with e, or with the parents that are greater.
func (q queue) siftUp(hole int, e entry) {
	for hole > 0 && q[(hole-1)/2] > e {
		q[hole] = q[(hole-1)/2]
		hole = (hole - 1) / 2
	}
	q[hole] = e
}

// pop sends the hole all the way down before it places the last entry, since that way has no branch to mispredict.
func (q *queue) pop() entry {
	heap := *q
	least, last := heap[0], len(heap)-1
	hole := 0
	for child := 1; child < last; child = 2*hole + 1 {
		left, right := heap[child], heap[child+1]
		var toRight int
		if right < left {
			toRight = 1
		}
		heap[hole] = min(left, right)
		hole = child + toRight
	}
	if hole != last {
		heap.siftUp(hole, heap[last])
	}
	*q = heap[:last]
	return least
}
