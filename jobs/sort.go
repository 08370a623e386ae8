package jobs

import (
	"math/bits"

	"github.com/skein/skein/internal/grow"
)

// Keyed is an item for a [Sorter]. Items are sorted by Key, and Value goes along; it is typically an index into the
// caller's own data.
type Keyed struct{ Key, Value uint32 }

// Sorter sorts by key in parallel. The sort is stable, so it has one result on any number of workers.
//
// It is a radix sort from the lowest digit up, and takes a pass for each 8 bits of the largest key.
// The zero value is ready for use. It must not be copied, or run twice at once.
type Sorter struct {
	blocking
	from, to []Keyed
	spare    []Keyed
	shift    int           // of the digit at hand
	counts   []digitCounts // by block

	count, scatter, copyBack func(w *Worker, lo, hi int) // bound once, so that Sort does not allocate
}

const digitBits = 8

type digitCounts struct {
	next  [1 << digitBits]uint32 // how many keys have each digit, and then where the next of them goes
	union uint32                 // of the keys' bits
}

// Sort puts up to 2³² − 1 items in ascending order of their keys, in place and in parallel on w's pool.
func (s *Sorter) Sort(w *Worker, items []Keyed) {
	if len(items) < 2 {
		return
	}
	if s.count == nil {
		s.count, s.scatter, s.copyBack = s.countDigits, s.scatterBlocks, s.copyRange
	}
	s.blocking = cutIntoBlocks(len(items))
	s.spare = grow.Scratch(s.spare, len(items))
	s.counts = grow.Resize(s.counts, 1+cap(s.spare)/minBlock)[:s.blocks]
	s.from, s.to = items, s.spare
	keyBits := 1
	for s.shift = 0; s.shift < keyBits; s.shift += digitBits {
		w.For(s.blocks, s.count)
		keyBits = s.placeDigits()
		w.For(s.blocks, s.scatter)
		s.from, s.to = s.to, s.from
	}
	if &s.from[0] != &items[0] {
		w.For(len(items), s.copyBack)
	}
	s.from, s.to = nil, nil
}

func (s *Sorter) countDigits(_ *Worker, first, end int) {
	shift := s.shift % 32
	for block := first; block < end; block++ {
		lo, hi := s.bounds(block)
		counts := &s.counts[block]
		clear(counts.next[:])
		var union uint32
		for _, item := range s.from[lo:hi] {
			counts.next[uint8(item.Key>>shift)]++
			union |= item.Key
		}
		counts.union = union
	}
}

// placeDigits turns the counts into places, digit by digit and within a digit block by block. It returns how many
// bits the keys have.
func (s *Sorter) placeDigits() (keyBits int) {
	var starts [1 << digitBits]uint32
	for block := range s.counts {
		keyBits = max(keyBits, bits.Len32(s.counts[block].union))
		for digit, count := range &s.counts[block].next {
			starts[digit] += count
		}
	}
	scanFrom(0, starts[:])
	for block := range s.counts {
		next := &s.counts[block].next
		for digit, count := range next {
			next[digit] = starts[digit]
			starts[digit] += count
		}
	}
	return keyBits
}

func (s *Sorter) scatterBlocks(_ *Worker, first, end int) {
	shift, to := s.shift%32, s.to
	for block := first; block < end; block++ {
		lo, hi := s.bounds(block)
		next := &s.counts[block].next
		for _, item := range s.from[lo:hi] {
			digit := uint8(item.Key >> shift)
			to[next[digit]] = item
			next[digit]++
		}
	}
}

func (s *Sorter) copyRange(_ *Worker, lo, hi int) { copy(s.to[lo:hi], s.from[lo:hi]) }
