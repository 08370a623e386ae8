package soa_test

import (
	"slices"
	"testing"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

func TestQueryFollowsNewArchetypesAndOptionalColumns(t *testing.T) {
	f := newFixture()
	var q soa.Query
	position, lives := soa.Write(&q, f.position), soa.ReadOptional(&q, f.life)
	q.Without(f.flag)
	wantEqual(t, "count at first", q.Count(), 0)
	plain, living, flagged := f.line(5000), f.line(10, f.life.With(life{Points: 3})), f.line(10, f.flag.Zero())

	withWorkers(3, func(w *jobs.Worker) {
		q.Each(w, func(_ *jobs.Worker, c soa.Chunk) {
			for i := range c.Len() {
				if position.In(c).Y[i] = 1; lives.Present(c) {
					position.In(c).Y[i] = float32(lives.In(c)[i].Points)
				}
			}
		})
	})
	for want, entities := range map[float32][]soa.Entity{1: plain, 3: living, 0: flagged} {
		for i, e := range entities {
			wantEqual(t, "position", valueOf(t, f.position, e), vec.Vec3{X: float32(i), Y: want})
		}
	}
}

func TestRowsFilterBySparseComponents(t *testing.T) {
	for _, every := range []int{2, 50} { // the tables lead, and then the set does
		f := newFixture()
		var q soa.Query
		position, stun := soa.Read(&q, f.position), soa.Write(&q, f.stun)
		entities := f.line(1000)
		f.Spawn(f.stun.Zero())
		for i := 0; i < len(entities); i += every {
			f.stun.Add(entities[i], label{})
		}
		for row := range q.Rows() {
			stun.Set(row, labelOf(int(position.Get(row).X)))
		}
		found, _ := q.Find(func(r soa.Row) bool { return stun.Get(r) == labelOf(150) })
		wantEqual(t, "found", found, entities[150])
		wantEqual(t, "count", q.Count(), 1000/every)
		wantPanic(t, `"position" has no slices in a query on sparse`, func() {
			for c := range q.Chunks() {
				position.In(c)
			}
		})
	}
}

func TestDespawningInsideAQueryVisitsEveryEntity(t *testing.T) {
	f := newFixture()
	f.line(1000)
	visits := 0
	var spawned soa.Entity
	for row := range new(soa.Query).With(f.position).Rows() {
		if visits++; visits%2 == 0 {
			f.Despawn(row.Entity())
		} else if visits == 1 {
			spawned = f.Spawn(f.flag.Zero())
			f.life.Add(spawned, lifeOf(4))
		}
	}
	wantEqual(t, "visits and survivors", [2]int{visits, f.Len()}, [2]int{1000, 501})
	wantEqual(t, "life", valueOf(t, f.life, spawned), lifeOf(4))
}

func TestLeavingAQueryLeavesNothingLocked(t *testing.T) {
	f := newFixture()
	f.line(10)
	q := new(soa.Query).With(f.position)
	for range q.Chunks() {
		break
	}
	wantPanic(t, "SpawnBatch inside a query", func() {
		for range q.Rows() {
			f.SpawnBatch(1)
		}
	})
	wantPanic(t, "Spawn while systems or a parallel query run", func() {
		q.Each(nil, func(*jobs.Worker, soa.Chunk) { f.Spawn() })
	})
	wantEqual(t, "alive at once", f.Alive(f.Spawn()), true)
}

func TestChangedVisitsOnlyWhatChanged(t *testing.T) {
	f := newFixture()
	entities := f.line(5000)
	var watcher, second, writer soa.Query
	own, written := soa.Write(&watcher, f.position), soa.Write(&writer, f.position)
	watcher.Changed(f.position)
	second.Changed(f.position)
	want := func(after string, chunks ...int) {
		t.Helper()
		var got []int
		for c := range watcher.Chunks() {
			own.In(c)
			got = append(got, c.Index())
		}
		if !slices.Equal(got, chunks) {
			t.Fatalf("after %s, it visited chunks %v; want %v", after, got, chunks)
		}
	}
	want("spawning", 0, 1, 2)
	want("its own writes")
	wantEqual(t, "rows that another watcher has yet to see", second.Count(), 5000)

	f.position.Set(entities[3000], vec.Vec3{})
	var snapshot soa.Snapshot
	f.Save(&snapshot)
	file := save(t, f.World)
	want("Set", 1)
	f.Restore(&snapshot)
	want("a rollback", 1)
	wantEqual(t, "error", load(f.World, file), nil)
	want("loading", 1)

	for c := range writer.Chunks() {
		if c.Index() == 2 {
			written.In(c)
		}
	}
	want("a fetch for writing", 2)
	f.flag.Add(entities[0], struct{}{})
	want("a move", 0, 3)
}

func TestFirstSorterOwnsAnArchetype(t *testing.T) {
	f := newFixture()
	plain, flagged := f.line(3), f.line(3, f.flag.Zero())
	soa.NewSorter(new(soa.Query).With(f.flag))
	q := new(soa.Query).With(f.position)
	withWorkers(2, func(w *jobs.Worker) { soa.NewSorter(q).Apply(w, []uint32{5, 2, 4, 0, 3, 1}) })
	if got, want := q.AppendEntities(nil), append([]soa.Entity{plain[2], plain[0], plain[1]}, flagged...); !slices.Equal(got, want) {
		t.Errorf("rows are %v; want %v", got, want)
	}
}
