package oracle

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"testing"

	"github.com/skein/skein/internal/kernel/kerneltest"
	"github.com/skein/skein/spatial"
)

// A Transcript notes a digest of each answer that an index gives, order included.
type Transcript struct {
	T       *testing.T
	Workers int  // on which to run
	Checks  bool // the answers are also to be held against brute force

	questions []string
	digests   []digest
}

// Examine calls ask once with checks on one worker, and then under each kernel on several, where
// it must get the same answers in the same order.
func Examine(t *testing.T, ask func(notes *Transcript)) {
	first := &Transcript{T: t, Workers: 1, Checks: true}
	ask(first)
	workers := 2
	kerneltest.Each(t, func(t *testing.T) {
		again := &Transcript{T: t, Workers: workers}
		workers += 3
		ask(again)
		for i, question := range first.questions {
			if again.digests[i] != first.digests[i] {
				t.Fatalf("%s has another answer on %d workers", question, again.Workers)
			}
		}
	})
}

type digest uint64

func (d *digest) add(x uint64) { *d = (*d ^ *d>>29 ^ digest(x)) * 0x9e3779b97f4a7c15 }

func (d *digest) addHit(h spatial.Hit) {
	pair := func(a, b float32) uint64 { return uint64(math.Float32bits(a))<<32 | uint64(math.Float32bits(b)) }
	d.add(uint64(h.Index) + 1)
	d.add(pair(h.Offset.X, h.Offset.Y))
	d.add(pair(h.Offset.Z, h.Distance2))
}

func (n *Transcript) note(question string, d digest) {
	n.questions = append(n.questions, question)
	n.digests = append(n.digests, d)
}

// Indices notes an answer that should be a permutation of what want returns. want may be nil.
func (n *Transcript) Indices(question string, got []int, want func() []int) {
	n.T.Helper()
	var d digest
	for _, i := range got {
		d.add(uint64(i) + 1)
	}
	n.note(question, d)
	if n.Checks && want != nil {
		n.must(question, differ(slices.Sorted(slices.Values(got)), want()))
	}
}

// Hits notes the answer to a single query.
func (n *Transcript) Hits(question string, f spatial.Filter, got []spatial.Hit, want func() []spatial.Hit) {
	n.T.Helper()
	var d digest
	for _, h := range got {
		d.addHit(h)
	}
	n.note(question, d)
	if n.Checks {
		n.must(question, differ(canonical(got, f), want()))
	}
}

func (n *Transcript) must(question string, err error) {
	n.T.Helper()
	if err != nil {
		n.T.Fatalf("%s: %v", question, err)
	}
}

// canonical puts hits in the order of [World.Find].
func canonical(hits []spatial.Hit, f spatial.Filter) []spatial.Hit {
	if f.Nearest > 0 {
		return hits
	}
	return slices.SortedFunc(slices.Values(hits), func(a, b spatial.Hit) int { return cmp.Compare(a.Index, b.Index) })
}

func differ[T comparable](got, want []T) error {
	same := 0
	for same < min(len(got), len(want)) && got[same] == want[same] {
		same++
	}
	if same == len(got) && same == len(want) {
		return nil
	}
	return fmt.Errorf("got %d and want %d, which from place %d on are\n%v and\n%v",
		len(got), len(want), same, got[same:min(len(got), same+3)], want[same:min(len(want), same+3)])
}

// A Block is one of package spatial or of package nearby.
type Block interface {
	Index() int
	Neighbours() iter.Seq2[int, *spatial.Neighbours]
	Pairs() iter.Seq2[int, *spatial.Neighbours]
}

// mostListed bounds the blocks that a search lists, and mostCompared the pairs that brute force
// compares for it. Past those, both take a sample.
const (
	mostListed   = 12
	mostCompared = 50_000
)

// checkNeighbours compares what a search found for point i with what brute force finds.
func (w *World) checkNeighbours(i int, s Search, target *World, pairs bool, found []spatial.Hit) error {
	want := w.Neighbours(i, s, target)
	want = slices.DeleteFunc(want, func(h spatial.Hit) bool { return pairs && h.Index < i })
	if err := differ(canonical(found, s.Filter), want); err != nil {
		return fmt.Errorf("point %d at %v, pairs %t: %w", i, w.Wrapped[i], pairs, err)
	}
	return nil
}

// Search notes the answers to a search from w among target. run must call visit for each of so many blocks.
func (n *Transcript) Search(w, target *World, s Search, blocks int, run func(visit func(b Block))) {
	n.T.Helper()
	blockStride, perBlock, listed := 1, math.MaxInt, len(w.Points)
	if blocks > mostListed {
		blockStride = blocks / 4
		perBlock = 24
		listed = 4 * perBlock
	}
	pointStride := 1 + min(listed*len(target.Points)/mostCompared, listed/12)
	digests, errs := make([]digest, blocks), make([]error, blocks)
	visits := make([]int, len(w.Points))
	list := func(b Block, pairs bool) {
		each, d := b.Neighbours(), digests[b.Index()]
		if pairs {
			each = b.Pairs()
		}
		left := perBlock
		for i, near := range each {
			if left == 0 {
				break
			}
			left--
			visits[i]++
			d.add(uint64(i) + 1)
			for k, j := range near.Index {
				d.addHit(spatial.Hit{Index: int(j), Offset: near.Offset.At(k), Distance2: near.Distance2[k]})
			}
			if !n.Checks || i%pointStride > 0 {
				continue
			}
			errs[b.Index()] = cmp.Or(errs[b.Index()], w.checkNeighbours(i, s, target, pairs, Hits(near)))
		}
		digests[b.Index()] = d
	}
	withPairs, wantVisits := target == w && s.Nearest == 0, 1
	if withPairs {
		wantVisits = 2
	}
	run(func(b Block) {
		if b.Index()%blockStride != blockStride/2 {
			return
		}
		list(b, false)
		if withPairs {
			list(b, true)
		}
	})

	question := fmt.Sprintf("the search %v among %q with the period %v", s, target.Name, w.Period)
	n.must(question, cmp.Or(errs...))
	for i, count := range visits {
		if count != wantVisits && (count > 0 || blockStride == 1) {
			n.T.Fatalf("%s listed point %d %d times, not %d", question, i, count, wantVisits)
		}
	}
	var all digest
	for _, d := range digests {
		all.add(uint64(d))
	}
	n.note(question, all)
}
