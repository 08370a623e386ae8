package soa_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// sorting is a world of three archetypes, whose rows a DeferredSorter keeps in the order of their X.
type sorting struct {
	*fixture
	query    soa.Query
	place    soa.Column[vec.Vec3, vec.Vec3s]
	sorter   *soa.DeferredSorter
	commands *soa.Commands
	random   vec.Rand
	xs       map[soa.Entity]float32 // what each living entity was given
}

func newSorting(n int) *sorting {
	s := &sorting{fixture: newFixture(), random: vec.NewRand(1, 0, 0, 0), xs: map[soa.Entity]float32{}}
	s.place = soa.Read(&s.query, s.position)
	s.sorter = soa.NewDeferredSorter(&s.query)
	s.commands = s.query.Access().Commands()
	s.spawn(n)
	return s
}

func (s *sorting) spawn(n int) {
	for i := range n {
		x := s.random.Float32()
		values := []soa.Value{s.position.With(vec.Vec3{X: x, Z: -x})}
		switch i % 8 {
		case 0:
			values = append(values, s.label.With(label{Text: fmt.Sprint(x)}))
		case 1, 2:
			values = append(values, s.life.With(life{Points: int32(x * 1e6)}))
		}
		s.xs[s.Spawn(values...)] = x
	}
}

func (s *sorting) despawn(n int) {
	all := s.query.AppendEntities(nil)
	for range n {
		e := all[s.random.IntN(len(all))]
		s.Despawn(e)
		delete(s.xs, e)
	}
}

func (s *sorting) order() (order []soa.Place) {
	type entry struct {
		x     float32
		place soa.Place
	}
	var entries []entry
	for c := range s.query.Chunks() {
		for row, x := range s.place.In(c).X {
			entries = append(entries, entry{x: x, place: soa.NewPlace(c.Index(), row)})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.x, b.x), cmp.Compare(a.place, b.place))
	})
	for _, e := range entries {
		order = append(order, e.place)
	}
	return order
}

func (s *sorting) turn(turn int) {
	s.sorter.Request(nil, s.order(), uint64(turn))
	s.commands.SortRows(nil)
}

// descents counts the rows whose X is less than that of the row before them in their chunk.
func (s *sorting) descents() (n int) {
	for c := range s.query.Chunks() {
		xs := s.place.In(c).X
		for i := 1; i < len(xs); i++ {
			if xs[i] < xs[i-1] {
				n++
			}
		}
	}
	return n
}

// check fails unless every handle still leads to its own values.
func (s *sorting) check(t *testing.T) {
	t.Helper()
	wantEqual(t, "entities", s.Len(), len(s.xs))
	for r := range s.query.Rows() {
		e := r.Entity()
		x := s.xs[e]
		l, hasLabel := s.label.Get(e)
		h, hasLife := s.life.Get(e)
		p, _ := s.position.Get(e)
		if p != (vec.Vec3{X: x, Z: -x}) || p != s.place.Get(r) ||
			hasLabel && l.Text != fmt.Sprint(x) || hasLife && h.Points != int32(x*1e6) {
			t.Fatalf("%v was given %v, and has %v, %v and %v", e, x, p, l, h)
		}
	}
}

func TestDeferredSorterSortsScrambledRowsAtOnce(t *testing.T) {
	s := newSorting(20_000)
	s.turn(0)
	wantEqual(t, "descents at first", s.descents(), 0)
	s.spawn(20_000)
	s.turn(5)
	wantEqual(t, "descents after a mass spawn", s.descents(), 0)
	s.check(t)
}

func TestDeferredSorterSweepsAndThenRests(t *testing.T) {
	s := newSorting(30_000)
	s.turn(0)
	s.despawn(500)
	s.spawn(500)
	for turn := range 62 {
		before := s.query.AppendEntities(nil)
		s.turn(turn)
		moved := 0
		for i, e := range s.query.AppendEntities(nil) {
			if e != before[i] {
				moved++
			}
		}
		if moved > len(before)/4 {
			t.Errorf("turn %d moved %d of %d rows", turn, moved, len(before))
		}
	}
	wantEqual(t, "descents", s.descents(), 0)
	s.check(t)

	changed := new(soa.Query).Changed(s.position)
	changed.AppendEntities(nil)
	order := s.order()
	for turn := range uint64(31) {
		s.sorter.Request(nil, order, turn)
		s.commands.SortRows(nil)
	}
	wantEqual(t, "rows that count as changed", changed.Count(), 0)
}

// sweepOfOneArchetype returns a function that sorts for a whole sweep, and one that reports whether the rows are in
// order. That order is the rows reversed in short runs, with a few far swaps.
func sweepOfOneArchetype() (sweep func(), sorted func() bool) {
	const n = 100_000
	f := newFixture()
	want := f.line(n)
	random := vec.NewRand(4, 0, 0, 0)
	for run := range slices.Chunk(want, 3000) {
		slices.Reverse(run)
	}
	for range 10 {
		i, j := random.IntN(n), random.IntN(n)
		want[i], want[j] = want[j], want[i]
	}
	q := new(soa.Query).With(f.position)
	sorter := soa.NewDeferredSorter(q)
	order := make([]soa.Place, n)
	turn := uint64(0)
	step := func() {
		for i, e := range want {
			chunk, row, _ := q.Locate(e)
			order[i] = soa.NewPlace(chunk, row)
		}
		sorter.Request(nil, order, turn)
		q.Access().Commands().SortRows(nil)
		turn++
	}
	sweep = func() {
		for range 31 {
			step()
		}
	}
	return sweep, func() bool { return slices.Equal(q.AppendEntities(nil), want) }
}

// One archetype takes a path of its own.
func TestDeferredSorterSweepsOneArchetypeWithoutAllocating(t *testing.T) {
	var sorted func() bool
	allocations := simtest.Allocations(func() (sweep func()) {
		sweep, sorted = sweepOfOneArchetype()
		return sweep
	})
	wantEqual(t, "allocations", allocations, 0)
	wantEqual(t, "rows are in order", sorted(), true)
}

func TestDeferredSorterMarksMovedRowsAsChanged(t *testing.T) {
	s := newSorting(5000)
	changed := new(soa.Query).Changed(s.position)
	changed.AppendEntities(nil)
	s.turn(0)
	wantEqual(t, "rows that count as changed", changed.Count(), 5000)
}

func TestDeferredSorterCopesWithChangesAfterTheRequest(t *testing.T) {
	var hashes []uint64
	for _, workers := range []int{1, 4} {
		s := newSorting(20_000)
		withWorkers(workers, func(w *jobs.Worker) {
			for turn := range 36 {
				s.sorter.Request(w, s.order(), uint64(turn))
				s.despawn(40)
				s.spawn(turn % 2 * 60)
				s.commands.SortRows(w)
			}
		})
		s.check(t)
		if n := s.descents(); n > s.Len()/20 {
			t.Errorf("%d of %d rows are out of order", n, s.Len())
		}
		hashes = append(hashes, s.Hash())
	}
	wantEqual(t, "hash on 4 workers", hashes[1], hashes[0])

	for _, despawns := range []int{3000, 100_000} {
		s := newSorting(5000)
		s.sorter.Request(nil, s.order(), 0)
		s.despawn(despawns)
		s.commands.SortRows(nil)
		s.check(t)
	}
}

func TestDeferredSorterMovesNothingUnlessItShould(t *testing.T) {
	s := newSorting(5000)
	hash := s.Hash()
	s.sorter.Request(nil, s.order(), 0)
	s.commands.Apply()
	wantEqual(t, "hash before Sort", s.Hash(), hash)
	s.commands.Discard()
	s.commands.SortRows(nil)
	wantEqual(t, "hash after Discard", s.Hash(), hash)

	later := new(soa.Query).With(s.position)
	soa.NewDeferredSorter(later).Request(nil, s.order(), 0)
	later.Access().Commands().SortRows(nil)
	wantEqual(t, "hash after a later sorter", s.Hash(), hash)

	_, conflict := s.query.Access().Conflict(later.Access())
	wantEqual(t, "conflict", conflict, false)
}

func TestDeferredSorterRefusesFaultyOrders(t *testing.T) {
	s := newSorting(5000)
	hash := s.Hash()
	with := func(place soa.Place) []soa.Place {
		order := s.order()
		order[101] = place
		return order
	}
	for want, order := range map[string][]soa.Place{
		"an order of 0 rows for a query of 5000": nil,
		"a row twice":                            with(s.order()[0]),
		"no row 0 in chunk 99":                   with(soa.NewPlace(99, 0)),
		"no row 2047 in chunk 1":                 with(soa.NewPlace(1, 2047)),
	} {
		wantPanic(t, want, func() { s.sorter.Request(nil, order, 0) })
		s.commands.SortRows(nil)
		wantEqual(t, "hash", s.Hash(), hash)
	}
	s.turn(0)
	wantEqual(t, "descents", s.descents(), 0)
	s.check(t)
}
