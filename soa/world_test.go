package soa_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

func TestDeadHandleNeverComesAlive(t *testing.T) {
	f := newFixture()
	seen := map[soa.Entity]bool{{}: true}
	first := f.Spawn()
	f.Despawn(first)
	for range 200_000 { // several times a slot's generations
		e := f.Spawn(f.flag.Zero())
		if seen[e] || f.Alive(first) || f.Alive(soa.Entity{}) || f.flag.Has(first) {
			t.Fatalf("a handle came back with %v", e)
		}
		seen[e] = f.Despawn(e)
	}
}

func TestReusedRowStartsAtZero(t *testing.T) {
	f := newFixture()
	f.Despawn(f.Spawn(f.position.With(positionOf(1)), f.label.With(labelOf(1)), f.stun.With(labelOf(1))))
	e := f.Spawn(f.position.Zero(), f.label.Zero())
	wantEqual(t, "position", valueOf(t, f.position, e), vec.Vec3{})
	wantEqual(t, "label", valueOf(t, f.label, e), label{})
	wantEqual(t, "stunned", f.stun.Has(e), false)
}

func TestStringsSurviveMovesAndCommandsUnderCollection(t *testing.T) {
	f := newFixture()
	commands := f.NewAccess().Commands()
	text := func(i int) string { return strings.Repeat(string(rune('a'+i%26)), 1+i%20) }
	entities := f.line(300)
	for i, e := range entities {
		commands.At(i%7).Add(e, f.label.With(label{Text: text(i)}))
	}
	var litter []string
	for round := range 8 {
		runtime.GC()
		for i := range 1000 {
			litter = append(litter[:0], strings.Repeat("#", 1+i%20))
		}
		commands.Apply()
		for i, e := range entities {
			if (i+round)%2 == 0 {
				f.life.Add(e, life{})
			} else {
				f.life.Remove(e)
			}
			wantEqual(t, "text", valueOf(t, f.label, e).Text, text(i))
		}
	}
}

func TestChurnLeavesMemoryFlat(t *testing.T) {
	f := newFixture()
	var first int
	for round := range simtest.Size(100, 5) {
		f.DespawnBatch(f.SpawnBatch(100_000, f.position.Zero()))
		if round == 0 {
			first = f.Stats().Bytes
		}
	}
	wantEqual(t, "stats", f.Stats(), soa.Stats{Bytes: first})
}

func heapGrowth(build func() *soa.World) (w *soa.World, bytes int) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	w = build()
	runtime.GC()
	runtime.ReadMemStats(&after)
	return w, int(after.HeapAlloc - before.HeapAlloc)
}

func numbered(w *soa.World, n int) (kinds []soa.Component[int, []int]) {
	for i := range n {
		kinds = append(kinds, soa.Whole[int](w, fmt.Sprint("kind", i)))
	}
	return kinds
}

func TestAThousandArchetypesStaySmall(t *testing.T) {
	w, bytes := heapGrowth(func() *soa.World {
		w := soa.NewWorld()
		kinds := numbered(w, 10)
		for i := range 1000 {
			e := w.Spawn()
			for bit, kind := range kinds {
				if i>>bit&1 != 0 {
					kind.Add(e, i)
				}
			}
		}
		return w
	})
	if s := w.Stats(); s.Archetypes != 1000 || bytes > 2<<20 {
		t.Errorf("%d archetypes take %d bytes", s.Archetypes, bytes)
	}
}

func TestAWorldHolds1024ComponentTypes(t *testing.T) {
	if testing.Short() {
		t.Skip("it is too large to emulate")
	}
	w := soa.NewWorld()
	kinds, e := numbered(w, 1024), w.Spawn()
	for i, kind := range kinds {
		kind.Add(e, i)
	}
	for i, kind := range kinds {
		wantEqual(t, "value", valueOf(t, kind, e), i)
	}
	wantPanic(t, `"extra" is one more than the 1024`, func() { soa.Tag(w, "extra") })
}

func TestAMillionEntitiesTakeAtMost48BytesEach(t *testing.T) {
	const n = 1_000_000
	w, bytes := heapGrowth(func() *soa.World {
		w := soa.NewWorld()
		a, b := soa.Split[vec.Vec3, vec.Vec3s](w, "a"), soa.Whole[vec.Vec3](w, "b")
		for range n {
			w.Spawn(a.Zero(), b.Zero())
		}
		return w
	})
	if stated := w.Stats().Bytes; bytes > 48*n || stated > bytes*101/100 || stated < bytes*99/100 {
		t.Errorf("the heap grew by %d bytes, and Stats says %d", bytes, stated)
	}
}

func TestReservedAndResetWorldsSpawnWithoutAllocating(t *testing.T) {
	const n = 5000
	var f *fixture
	spawn := func() soa.Entity {
		return f.Spawn(f.position.With(vec.Vec3{X: 1}), f.label.With(label{Text: "a"}), f.stun.Zero())
	}
	fill := func() {
		for range n {
			f.Despawn(spawn())
			spawn()
		}
	}
	reserve := func() func() {
		f = newFixture()
		f.Reserve(2*n+1, f.position, f.label, f.stun)
		return fill
	}
	wantEqual(t, "allocations when reserved", simtest.Allocations(reserve), 0)
	wantEqual(t, "allocations after Reset", testing.AllocsPerRun(3, func() { f.Reset(); fill() }), 0)
}

func TestSpawnOrderSurvivesReuseAndFiles(t *testing.T) {
	f, other := newFixture(), newFixture()
	early := f.line(3)
	f.TrackSpawnOrder()
	f.Despawn(early[0])
	late := slices.Clone(f.SpawnBatch(2))
	wantEqual(t, "error", load(other.World, save(t, f.World)), nil)
	for want, e := range []soa.Entity{early[1], early[2], late[0], late[1], other.Spawn()} {
		got, _ := other.SpawnNumber(e)
		wantEqual(t, "spawn number", got, uint64(want+1))
	}
}

func TestHandleBuildsAnEntity(t *testing.T) {
	f := newFixture()
	h := f.Edit(f.Spawn()).Add(f.life.Zero(), f.stun.Zero(), f.flag.Zero()).Remove(f.life)
	wantEqual(t, "components", slices.Equal(h.Components(), []soa.Schema{f.stun.Schema, f.flag.Schema}), true)
	wantEqual(t, "Despawn", h.Despawn() && !f.Alive(h.Entity()), true)
}

func TestMistakesNameTheComponentAndTheRemedy(t *testing.T) {
	f, other := newFixture(), newFixture()
	e := f.Spawn()
	type crooked struct{ X, Z, Y []float32 }
	type list struct{ Items []int }
	type mistagged struct {
		X int `soa:"range=5..1"`
	}
	for want, mistake := range map[string]func(){
		`"life" is not on entity 1`:                      func() { f.life.Set(e, life{}) },
		`"life" cannot be added to no entity`:            func() { f.life.Add(soa.Entity{}, life{}) },
		`"life" is already registered in another way`:    func() { soa.Sparse[life](f.World, "life") },
		`field Z []float32 should be Y []float32`:        func() { soa.Split[vec.Vec3, crooked](f.World, "v") },
		`cannot hash or save list.Items, of type []int`:  func() { soa.Whole[list](f.World, "list") },
		`bad tag "range=5..1" on m.X`:                    func() { soa.Whole[mistagged](f.World, "m") },
		`belongs to another world`:                       func() { f.Spawn(other.life.Zero()) },
		`"score" is a singleton`:                         func() { f.Spawn(f.score.Schema().Zero()) },
		`SpawnBatch of -1 entities`:                      func() { f.SpawnBatch(-1) },
		`a component handle is empty`:                    func() { f.Remove(e, soa.Schema{}) },
		`snapshot that is empty or from another world`:   func() { f.Restore(new(soa.Snapshot)) },
		`Sorter.Apply got row 1 twice or out of range`:   func() { soa.NewSorter(f.NewAccess().Query()).Apply(nil, []uint32{1}) },
		`Sorter.Apply got an order of 0 rows for a quer`: func() { soa.NewSorter(f.NewAccess().Query()).Apply(nil, nil) },
	} {
		wantPanic(t, want, mistake)
	}
	wantEqual(t, "registering again", soa.Whole[life](f.World, "life"), f.life)
}
