package soa_test

import (
	"bytes"
	"cmp"
	"fmt"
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

// The components of the model, as indices into a record.
const (
	kindPosition = iota
	kindLife
	kindLabel
	kindStun
	kindFlag
	kindPath   // a list
	kindFriend // a link that is kept
	kindFoe    // a sparse link that is removed
	kindOwner  // a link that despawns its source
	kinds
)

// A record is the oracle's idea of an entity.
type record struct {
	numbers [kinds]int        // what each component's value was made from, or 0 if it is absent
	targets [kinds]soa.Entity // those of its links
}

// A model applies random changes to a world and to a plain map.
type model struct {
	*fixture
	path      soa.Component[[]label, soa.Lists[label]]
	friend    soa.Component[soa.Entity, []soa.Entity]
	foe       soa.Component[soa.Entity, struct{}]
	owner     soa.Component[soa.Entity, []soa.Entity]
	relations [kinds]soa.Relation
	added     [kinds]*soa.Observer[soa.Entity]
	removed   [kinds]*soa.Observer[soa.Entity]
	despawned *soa.Observer[soa.Entity]
	sorter    *soa.Sorter
	commands  *soa.Commands

	random   *rand.Rand
	records  map[soa.Entity]record
	observed map[soa.Entity]record       // the records when the observers were last drained
	known    []soa.Entity                // alive or not
	sources  map[soa.Entity][]soa.Entity // all that have ever pointed at each target
	doomed   []soa.Entity                // the entities whose links may need their policies
}

func newModel(seed uint64) *model {
	f := newFixture()
	m := &model{
		fixture:   f,
		path:      soa.List[label](f.World, "path"),
		friend:    soa.Whole[soa.Entity](f.World, "friend"),
		foe:       soa.Sparse[soa.Entity](f.World, "foe"),
		owner:     soa.Whole[soa.Entity](f.World, "owner"),
		despawned: soa.Despawned(f.World),
		sorter:    soa.NewSorter(f.NewAccess().Query()),
		commands:  f.NewAccess().Commands(),
	}
	m.relations[kindFriend] = soa.NewRelation(m.friend)
	m.relations[kindFoe] = soa.NewRelation(m.foe).SetPolicy(soa.RemoveLink)
	m.relations[kindOwner] = soa.NewRelation(m.owner).SetPolicy(soa.DespawnSource)
	for k := range kinds {
		m.added[k], m.removed[k] = soa.Added(m.kind(k)), soa.Removed(m.kind(k))
	}
	new(soa.Query).Changed(m.position, m.path)
	m.restart(seed)
	return m
}

// restart empties the oracle.
func (m *model) restart(seed uint64) {
	m.random = rand.New(rand.NewPCG(seed, 0))
	m.records, m.observed = map[soa.Entity]record{}, map[soa.Entity]record{}
	m.sources = map[soa.Entity][]soa.Entity{}
	m.known, m.doomed = []soa.Entity{{}}, nil
}

// copyOracle gives m the oracle of another model, after its world has been given the same state.
func (m *model) copyOracle(from *model, seed uint64) {
	m.random = rand.New(rand.NewPCG(seed, 1))
	m.records, m.observed = maps.Clone(from.records), maps.Clone(from.records)
	m.known, m.doomed = slices.Clone(from.known), slices.Clone(from.doomed)
	m.sources = maps.Clone(from.sources)
	for target, sources := range m.sources {
		m.sources[target] = slices.Clone(sources)
	}
}

func (m *model) kind(k int) soa.AnyComponent {
	return []soa.AnyComponent{m.position, m.life, m.label, m.stun, m.flag, m.path, m.friend, m.foe, m.owner}[k]
}

func positionOf(n int) vec.Vec3 { return vec.Vec3{X: float32(n), Y: float32(-n), Z: 0.5} }
func lifeOf(n int) life         { return life{Alive: n%2 == 0, Points: int32(n)} }
func labelOf(n int) label       { return label{int16(n), "label " + strconv.Itoa(n)} }

func pathOf(n int) (path []label) {
	for i := range n % 11 {
		path = append(path, labelOf(n+i))
	}
	return path
}

// pick returns an entity that is usually recent, and so often alive.
func (m *model) pick() soa.Entity {
	reach := len(m.known)
	if m.random.IntN(2) == 0 {
		reach = min(reach, 40)
	}
	return m.known[len(m.known)-1-m.random.IntN(reach)]
}

// draw returns up to that many random values, and their record.
func (m *model) draw(most int) (r record, values []soa.Value) {
	for range m.random.IntN(most + 1) {
		k, n, target := m.random.IntN(kinds), 1+m.random.IntN(1000), m.pick()
		r.numbers[k], r.targets[k] = n, target
		values = append(values, []soa.Value{
			m.position.With(positionOf(n)), m.life.With(lifeOf(n)), m.label.With(labelOf(n)), m.stun.With(labelOf(n)),
			m.flag.Zero(), m.path.With(pathOf(n)), m.friend.With(target), m.foe.With(target), m.owner.With(target),
		}[k])
	}
	return r, values
}

func (m *model) born(r record, entities ...soa.Entity) {
	for _, e := range entities {
		m.records[e] = record{}
		m.known = append(m.known, e)
		m.merge(e, r, -1)
	}
}

// merge removes one kind, unless that is negative, and then adds some.
func (m *model) merge(e soa.Entity, added record, removed int) {
	r, alive := m.records[e]
	if !alive {
		return
	}
	if removed >= 0 {
		r.numbers[removed] = 0
	}
	for k, n := range added.numbers {
		if n != 0 {
			r.numbers[k], r.targets[k] = n, added.targets[k]
		}
		if n != 0 && k >= kindFoe {
			m.sources[r.targets[k]] = append(m.sources[r.targets[k]], e)
			m.doomed = append(m.doomed, e)
		}
	}
	m.records[e] = r
}

func (m *model) died(e soa.Entity) {
	delete(m.records, e)
	m.doomed = append(m.doomed, m.sources[e]...)
}

// dangles reports whether a record has a link to a dead entity.
func (m *model) dangles(r record, k int) bool {
	_, alive := m.records[r.targets[k]]
	return r.numbers[k] != 0 && r.targets[k] != soa.Entity{} && !alive
}

// settle applies the policies of the links.
func (m *model) settle() {
	for len(m.doomed) > 0 {
		e := m.doomed[0]
		m.doomed = m.doomed[1:]
		if r := m.records[e]; m.dangles(r, kindOwner) {
			m.died(e)
		} else if m.dangles(r, kindFoe) {
			m.merge(e, record{}, kindFoe)
		}
	}
}

func (m *model) changeOne(t *testing.T) {
	e, k := m.pick(), m.random.IntN(kinds)
	before, alive := m.records[e]
	r, values := m.draw(3)
	switch choice := m.random.IntN(10); {
	case choice < 3:
		m.born(r, m.Spawn(values...))
	case choice == 3:
		wantEqual(t, "Despawn", m.Despawn(e), alive)
		if alive {
			m.died(e)
			m.settle()
		}
	case choice == 4:
		m.AddBatch([]soa.Entity{e}, values...)
		m.merge(e, r, -1)
	case choice == 5:
		m.Remove(e, m.kind(k))
		m.merge(e, record{}, k)
	case !alive:
	case choice == 6:
		m.Exchange(e, []soa.AnyComponent{m.kind(k)}, values...)
		m.merge(e, r, k)
	case choice == 7:
		clone := m.Clone(e, values...)
		m.born(before, clone)
		m.merge(clone, r, -1)
	default:
		m.changeByType(e, k+1)
	}
}

// changeByType goes through the methods that know a component's type.
func (m *model) changeByType(e soa.Entity, n int) {
	r := record{numbers: [kinds]int{kindLabel: n, kindStun: n + 1, kindPath: n + 2}}
	m.label.Add(e, labelOf(n))
	m.stun.Add(e, labelOf(n+1))
	m.path.Add(e, nil)
	for _, step := range pathOf(n + 2) {
		soa.Append(m.path, e, step)
	}
	if p := m.life.Pointer(e); p != nil {
		*p = lifeOf(n)
		r.numbers[kindLife] = n
	}
	if m.friend.Has(e) {
		r.numbers[kindFriend], r.targets[kindFriend] = n, m.pick()
		m.friend.Set(e, r.targets[kindFriend])
	}
	m.merge(e, r, -1)
}

// query returns a random query and its entities, once it has checked them.
func (m *model) query(t *testing.T) (*soa.Query, []soa.Entity) {
	with, without, either, or := m.random.IntN(kinds), m.random.IntN(kinds), m.random.IntN(kinds), m.random.IntN(kinds)
	if m.random.IntN(2) == 0 {
		either = with
	}
	q := new(soa.Query).With(m.kind(with)).Without(m.kind(without)).WithAny(m.kind(either), m.kind(or))
	matches := func(r record) bool {
		return r.numbers[with] != 0 && r.numbers[without] == 0 && r.numbers[either]+r.numbers[or] != 0
	}
	want := 0
	for _, r := range m.records {
		if matches(r) {
			want++
		}
	}
	listed := q.AppendEntities(nil)
	wantEqual(t, "Count", [2]int{q.Count(), len(listed)}, [2]int{want, want})
	for _, e := range listed {
		wantEqual(t, "whether a listed entity matches", matches(m.records[e]), true)
	}
	return q, listed
}

func (m *model) changeMany(t *testing.T) {
	q, listed := m.query(t)
	k := m.random.IntN(kinds)
	switch r, values := m.draw(2); m.random.IntN(10) {
	case 0, 1, 2:
		m.born(r, m.SpawnBatch(m.random.IntN(2500), values...)...)
	case 3:
		q.Add(values...)
		for _, e := range listed {
			m.merge(e, r, -1)
		}
	case 4:
		q.Remove(m.kind(k))
		for _, e := range listed {
			m.merge(e, record{}, k)
		}
	case 5:
		q.Despawn()
		for _, e := range listed {
			m.died(e)
		}
		m.settle()
	case 6:
		m.befriendAll(m.pick())
	case 7:
		m.Shrink()
	default:
		order := make([]uint32, m.Len())
		for i, row := range m.random.Perm(len(order)) {
			order[i] = uint32(row)
		}
		m.sorter.Apply(nil, order)
	}
}

// befriendAll writes links through slices.
func (m *model) befriendAll(target soa.Entity) {
	var q soa.Query
	friends := soa.Write(&q, m.friend)
	for c := range q.Chunks() {
		for i := 0; i < c.Len(); i += 3 {
			friends.In(c)[i] = target
			r := m.records[c.Entities()[i]]
			r.targets[kindFriend] = target
			m.records[c.Entities()[i]] = r
		}
	}
}

func (m *model) run(t *testing.T, changes int) {
	for i := range changes {
		m.changeOne(t)
		if i%1000 == 0 {
			m.changeMany(t)
		}
		if i%50 == 0 {
			m.relations[kindFriend].Count(m.pick()) // so that the index is kept up, and not only built
		}
	}
}

func wantValue[T comparable, V any](t *testing.T, c soa.Component[T, V], e soa.Entity, n int, of func(int) T) {
	t.Helper()
	if got, ok := c.Get(e); ok != (n != 0) || ok != c.Has(e) || ok && got != of(n) {
		t.Fatalf("%s of %v = %v, %v; want value %d", c.Name(), e, got, ok, n)
	}
}

// verify compares the world of a model, which may be another, with m's oracle.
func (m *model) verify(t *testing.T, w *model) {
	t.Helper()
	runtime.GC()
	lives := w.life.Finder()
	for _, e := range m.known {
		r, alive := m.records[e]
		n := r.numbers
		wantEqual(t, "Alive", w.Alive(e), alive)
		wantValue(t, w.position, e, n[kindPosition], positionOf)
		wantValue(t, w.life, e, n[kindLife], lifeOf)
		wantValue(t, w.label, e, n[kindLabel], labelOf)
		wantValue(t, w.stun, e, n[kindStun], labelOf)
		wantValue(t, w.friend, e, n[kindFriend], func(int) soa.Entity { return r.targets[kindFriend] })
		wantValue(t, w.foe, e, n[kindFoe], func(int) soa.Entity { return r.targets[kindFoe] })
		wantValue(t, w.owner, e, n[kindOwner], func(int) soa.Entity { return r.targets[kindOwner] })
		found, has := lives.Get(e)
		wantEqual(t, "what a Finder finds", has == (n[kindLife] != 0) && (!has || found == lifeOf(n[kindLife])), true)
		wantEqual(t, "flag", w.flag.Has(e), n[kindFlag] != 0)
		path, has := w.path.Get(e)
		wantEqual(t, "path", has == (n[kindPath] != 0) && slices.Equal(path, pathOf(n[kindPath])), true)
	}
	wantEqual(t, "Len", w.Len(), len(m.records))

	var q soa.Query
	column := soa.Read(&q, w.label)
	for c := range q.Chunks() {
		for i, e := range c.Entities() {
			wantEqual(t, "text in a chunk", column.In(c).Text[i], labelOf(m.records[e].numbers[kindLabel]).Text)
		}
	}
	for k := kindFriend; k < kinds; k++ {
		m.verifyRelation(t, w.relations[k], k)
	}
}

func (m *model) verifyRelation(t *testing.T, relation soa.Relation, k int) {
	t.Helper()
	byNumber := func(a, b soa.Entity) int { return cmp.Compare(uint32(a.ID()), uint32(b.ID())) }
	sources := map[soa.Entity][]soa.Entity{}
	var orphans []soa.Entity
	for _, e := range slices.SortedFunc(maps.Keys(m.records), byNumber) {
		switch r := m.records[e]; {
		case m.dangles(r, k):
			orphans = append(orphans, e)
		case r.numbers[k] != 0 && r.targets[k] != soa.Entity{}:
			sources[r.targets[k]] = append(sources[r.targets[k]], e)
		}
	}
	wantSame(t, "orphans", slices.Collect(relation.Orphans()), orphans)
	for _, e := range m.known {
		wantSame(t, "sources", slices.Collect(relation.Sources(e)), sources[e])
		wantEqual(t, "Count", relation.Count(e), len(sources[e]))
	}
}

// verifyObservers checks that what they have recorded leads from the records of the last call to the present ones.
func (m *model) verifyObservers(t *testing.T) {
	t.Helper()
	for k := range kinds {
		balance := map[soa.Entity]int{}
		for e, r := range m.observed {
			balance[e] = min(1, r.numbers[k])
		}
		for _, e := range m.added[k].Drain(nil) {
			balance[e]++
		}
		for _, e := range m.removed[k].Drain(nil) {
			balance[e]--
		}
		for _, e := range m.known {
			wantEqual(t, "additions less removals", balance[e], min(1, m.records[e].numbers[k]))
		}
	}
	deaths := map[soa.Entity]int{}
	for _, e := range m.despawned.Drain(nil) {
		deaths[e]++
		wantEqual(t, "deaths of one entity, and whether it lives", fmt.Sprint(deaths[e], m.Alive(e)), "1 false")
	}
	for e := range m.observed {
		wantEqual(t, "whether a death was seen", deaths[e] == 1, !m.Alive(e))
	}
	m.observed = maps.Clone(m.records)
}

func TestRandomChangesMatchAPlainMap(t *testing.T) {
	m := newModel(1)
	for range simtest.Size(5, 2) {
		m.run(t, 10_000)
		m.verify(t, m)
		m.verifyObservers(t)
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
		detour.copyOracle(rolled, 9+round)
		detour.run(t, 3000)
		rolled.score.Set(-1)
		rolled.Restore(&snapshot)

		unbroken.run(t, 3000)
		rolled.run(t, 3000)
		wantEqual(t, "hash", rolled.Hash(), unbroken.Hash())
		unbroken.verify(t, rolled)
		rolled.verifyObservers(t)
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
	original.verify(t, resumed)

	for _, m := range []*model{resumed, original} {
		m.copyOracle(original, 5)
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
	used.restart(6)
	fresh.run(t, 5000)
	used.run(t, 5000)
	wantEqual(t, "hash", used.Hash(), fresh.Hash())
}
