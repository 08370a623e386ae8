package soa_test

import (
	"testing"

	"github.com/skein/skein/soa"
)

func TestWritesThroughPointersCountAsChanges(t *testing.T) {
	f := newFixture()
	entities := f.line(severalChunks, f.life.Zero())
	last := entities[severalChunks-1]
	watcher := new(soa.Query).Changed(f.life)
	var q soa.Query
	lives := soa.NewPointers(soa.Write(&q, f.life))

	for name, write := range map[string]func(){
		"Pointer": func() { f.life.Pointer(last).Points++ },
		"WriteFinder": func() {
			finder := f.life.WriteFinder()
			finder.Pointer(last).Points++
		},
		"Pointers": func() {
			for c := range q.Chunks() {
				for row := range c.Rows() {
					lives.At(row).Points++
				}
			}
		},
	} {
		watcher.AppendEntities(nil)
		before := valueOf(t, f.life, last).Points
		write()
		changed := watcher.AppendEntities(nil)
		wantEqual(t, name+": the value", valueOf(t, f.life, last).Points, before+1)
		wantEqual(t, name+": whether it counts as changed", len(changed) > 0 && changed[len(changed)-1] == last, true)
	}
}

func TestPointerIsNilWhereThereIsNoValueAndRefusesMistakes(t *testing.T) {
	f := newFixture()
	dead, lacking := f.Spawn(f.life.Zero()), f.Spawn(f.position.Zero())
	f.Despawn(dead)
	f.Spawn(f.life.Zero()) // in the same slot
	finder := f.life.WriteFinder()
	for _, e := range []soa.Entity{{}, dead, lacking} {
		wantEqual(t, "pointer", f.life.Pointer(e), nil)
		wantEqual(t, "pointer from a finder", finder.Pointer(e), nil)
	}

	wantPanic(t, "use Get and Set", func() { f.position.Pointer(lacking) })
	reader := f.NewAccess()
	lives := soa.ReadLookup(reader, f.life)
	wantPanic(t, "for reading only", func() { reader.Run(func() { lives.Pointer(lacking) }) })
	wantPanic(t, "for reading only", func() { reader.Run(func() { lives.WriteFinder() }) })

	q := new(soa.Query).With(f.position)
	shared := soa.WriteLookup(q.Access(), f.life)
	wantPanic(t, "cannot be set for others", func() { visitInParallel(1, q, func(soa.Chunk) { shared.WriteFinder() }) })
}

func TestCloneInsideAQueryCopiesWhatTheLoopLeaves(t *testing.T) {
	f := newFixture()
	e := f.Spawn(f.life.With(lifeOf(1)), f.stun.With(labelOf(4)))
	var clone soa.Entity
	for range new(soa.Query).With(f.life).Rows() {
		clone = f.Clone(e, f.flag.Zero())
		f.life.Set(e, lifeOf(2))
	}
	wantEqual(t, "life", valueOf(t, f.life, clone), lifeOf(2))
	wantEqual(t, "stun", valueOf(t, f.stun, clone), labelOf(4))
	wantSame(t, "flags", []bool{f.flag.Has(e), f.flag.Has(clone)}, []bool{false, true})
}

func TestAnyOfMatchesDenseAndSparseComponents(t *testing.T) {
	f := newFixture()
	f.Spawn(f.position.Zero())
	flagged, stunned := f.Spawn(f.position.Zero(), f.flag.Zero()), f.Spawn(f.position.Zero(), f.stun.Zero())
	alive := f.Spawn(f.life.Zero())
	count := func(q *soa.Query, want ...soa.Entity) {
		t.Helper()
		wantEqual(t, "count", q.Count(), len(want))
		for _, e := range want {
			_, found := q.Find(func(r soa.Row) bool { return r.Entity() == e })
			wantEqual(t, "whether it matches", found, true)
		}
	}
	count(new(soa.Query).WithAny(f.flag, f.life), flagged, alive)
	count(new(soa.Query).WithAny(f.flag, f.stun), flagged, stunned)
	count(new(soa.Query).WithAny(f.flag, f.stun).WithAny(f.life, f.stun), stunned)
}
