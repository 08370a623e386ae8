package soa_test

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// record is the oracle's idea of an entity: for each component, the number that its
// value was made from, or 0 if it is absent.
type record [5]int

// model applies random changes to a world and to a plain map.
type model struct {
	*fixture
	random  *rand.Rand
	records map[soa.Entity]record
	known   []soa.Entity // alive or not
	all     *soa.Query
	sorter  *soa.Sorter
}

func newModel(seed uint64) *model {
	m := &model{fixture: newFixture(), random: rand.New(rand.NewPCG(seed, 0)), records: map[soa.Entity]record{}}
	m.all = m.NewAccess().Query()
	m.sorter, m.known = soa.NewSorter(m.all), []soa.Entity{{}}
	return m
}

func (m *model) kind(k int) soa.AnyComponent {
	return []soa.AnyComponent{m.position, m.life, m.label, m.stun, m.flag}[k]
}

func positionOf(n int) vec.Vec3 { return vec.Vec3{X: float32(n), Y: float32(-n), Z: 0.5} }
func lifeOf(n int) life         { return life{Alive: n%2 == 0, Points: int32(n)} }
func labelOf(n int) label       { return label{int16(n), "label " + strconv.Itoa(n)} }

func (m *model) draw(most int) (r record, values []soa.Value) {
	for range m.random.IntN(most + 1) {
		k, n := m.random.IntN(len(r)), 1+m.random.IntN(1000)
		r[k], values = n, append(values, []soa.Value{
			m.position.With(positionOf(n)), m.life.With(lifeOf(n)), m.label.With(labelOf(n)), m.stun.With(labelOf(n)), m.flag.Zero(),
		}[k])
	}
	return r, values
}

func (m *model) born(r record, entities ...soa.Entity) {
	for _, e := range entities {
		m.records[e], m.known = r, append(m.known, e)
	}
}

func (m *model) merge(e soa.Entity, added record, removed int) {
	r, alive := m.records[e]
	for k, n := range added {
		if n != 0 {
			r[k] = n
		}
	}
	if removed >= 0 {
		r[removed] = 0
	}
	if alive {
		m.records[e] = r
	}
}

func (m *model) changeOne(t *testing.T) {
	e, k := m.known[m.random.IntN(len(m.known))], m.random.IntN(5)
	_, alive := m.records[e]
	switch r, values := m.draw(3); m.random.IntN(6) {
	case 0, 1:
		m.born(r, m.Spawn(values...))
	case 2:
		wantEqual(t, "Despawn", m.Despawn(e), alive)
		delete(m.records, e)
	case 3:
		m.AddBatch([]soa.Entity{e}, values...)
		m.merge(e, r, -1)
	case 4:
		m.Remove(e, m.kind(k))
		m.merge(e, record{}, k)
	case 5:
		if alive {
			m.label.Add(e, labelOf(k+1))
			m.stun.Add(e, labelOf(k+2))
			m.merge(e, record{2: k + 1, 3: k + 2}, -1)
		}
	}
}

func (m *model) changeMany(t *testing.T) {
	with, without, k := m.random.IntN(5), m.random.IntN(5), m.random.IntN(5)
	q := new(soa.Query).With(m.kind(with)).Without(m.kind(without))
	matches := maps.Clone(m.records)
	maps.DeleteFunc(matches, func(_ soa.Entity, r record) bool { return r[with] == 0 || r[without] != 0 })
	listed := q.AppendEntities(nil)
	wantEqual(t, "Count", [2]int{q.Count(), len(listed)}, [2]int{len(matches), len(matches)})

	switch r, values := m.draw(2); m.random.IntN(7) {
	case 0, 1:
		m.born(r, m.SpawnBatch(m.random.IntN(2500), values...)...)
	case 2:
		q.Add(values...)
		for _, e := range listed {
			m.merge(e, r, -1)
		}
	case 3:
		q.Remove(m.kind(k))
		for _, e := range listed {
			m.merge(e, record{}, k)
		}
	case 4:
		q.Despawn()
		for e := range matches {
			delete(m.records, e)
		}
	default:
		order := make([]uint32, m.Len())
		for i, row := range m.random.Perm(len(order)) {
			order[i] = uint32(row)
		}
		m.sorter.Apply(nil, order)
	}
}

func (m *model) run(t *testing.T, changes int) {
	for i := range changes {
		if m.changeOne(t); i%1000 == 0 {
			m.changeMany(t)
		}
	}
}

func wantValue[T comparable, V any](t *testing.T, c soa.Component[T, V], e soa.Entity, n int, of func(int) T) {
	t.Helper()
	if got, ok := c.Get(e); ok != (n != 0) || ok != c.Has(e) || ok && got != of(n) {
		t.Fatalf("%s of %v = %v, %v; want value %d", c.Name(), e, got, ok, n)
	}
}

func (m *model) verify(t *testing.T, f *fixture) {
	t.Helper()
	runtime.GC()
	lives := f.life.Finder()
	for _, e := range m.known {
		r, alive := m.records[e]
		wantEqual(t, "Alive", f.Alive(e), alive)
		wantValue(t, f.position, e, r[0], positionOf)
		wantValue(t, f.life, e, r[1], lifeOf)
		wantValue(t, f.label, e, r[2], labelOf)
		wantValue(t, f.stun, e, r[3], labelOf)
		found, has := lives.Get(e)
		wantEqual(t, "what a Finder finds", has == (r[1] != 0) && (!has || found == lifeOf(r[1])), true)
		wantEqual(t, "flag", f.flag.Has(e), r[4] != 0)
	}
	wantEqual(t, "Len", f.Len(), len(m.records))

	var q soa.Query
	column := soa.Read(&q, f.label)
	for c := range q.Chunks() {
		for i, e := range c.Entities() {
			wantEqual(t, "text in a chunk", column.In(c).Text[i], labelOf(m.records[e][2]).Text)
		}
	}
}

func TestRandomChangesMatchAPlainMap(t *testing.T) {
	m := newModel(1)
	for range simtest.Size(10, 2) {
		m.run(t, 10_000)
		m.verify(t, m.fixture)
	}
	if s := m.Stats(); s.Chunks <= s.Archetypes && !testing.Short() {
		t.Errorf("no archetype crossed a chunk's edge: %+v", s)
	}
}

func TestRestoredWorldGoesOnLikeAnUnbrokenOne(t *testing.T) {
	var snapshot soa.Snapshot
	unbroken, rolled := newModel(2), newModel(2)
	for round := range uint64(5) {
		rolled.Save(&snapshot)
		detour := *rolled
		detour.random, detour.records, detour.known = rand.New(rand.NewPCG(9, round)), maps.Clone(rolled.records), slices.Clone(rolled.known)
		detour.run(t, 3000)
		rolled.score.Set(-1)
		rolled.Restore(&snapshot)

		unbroken.run(t, 3000)
		rolled.run(t, 3000)
		wantEqual(t, "hash", rolled.Hash(), unbroken.Hash())
		unbroken.verify(t, rolled.fixture)
	}
}

func save(t testing.TB, w *soa.World) []byte {
	t.Helper()
	var snapshot soa.Snapshot
	var file bytes.Buffer
	w.Save(&snapshot)
	if _, err := snapshot.WriteTo(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func load(w *soa.World, file []byte) error {
	snapshot, err := w.ReadSnapshot(bytes.NewReader(file))
	if err == nil {
		w.Restore(snapshot)
	}
	return err
}

func TestWorldFromAFileGoesOnLikeTheOriginal(t *testing.T) {
	original, resumed := newModel(3), newModel(4)
	original.run(t, 10_000)
	resumed.run(t, 2000)
	wantEqual(t, "error", load(resumed.World, save(t, original.World)), nil)
	original.verify(t, resumed.fixture)

	resumed.records, resumed.known = maps.Clone(original.records), slices.Clone(original.known)
	for _, m := range []*model{original, resumed} {
		m.random = rand.New(rand.NewPCG(5, 5))
		m.run(t, 5000)
	}
	wantEqual(t, "hash", resumed.Hash(), original.Hash())
	wantEqual(t, "files are equal", bytes.Equal(save(t, resumed.World), save(t, original.World)), true)
}

func TestResetWorldIsLikeANewOne(t *testing.T) {
	fresh, used := newModel(6), newModel(7)
	used.run(t, 5000)
	used.score.Set(0)
	used.Reset()
	used.random, used.records, used.known = rand.New(rand.NewPCG(6, 0)), map[soa.Entity]record{}, used.known[:1]
	fresh.run(t, 5000)
	used.run(t, 5000)
	wantEqual(t, "hash", used.Hash(), fresh.Hash())
}
