package soa_test

import (
	"testing"

	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

func TestConflictsFollowWhatWasAskedFor(t *testing.T) {
	f := newFixture()
	reader, otherReader, writer, scorer, alone := f.NewAccess(), f.NewAccess(), f.NewAccess(), f.NewAccess(), f.NewAccess()
	soa.Read(reader.Query(), f.position)
	soa.ReadLookup(otherReader, f.position)
	soa.ReadSingleton(otherReader, f.score)
	soa.WriteOptional(writer.Query(), f.position)
	soa.WriteSingleton(scorer, f.score)
	alone.Exclusive()
	for i, c := range []struct {
		a, b  *soa.Access
		over  soa.Schema
		clash bool
	}{
		{reader, otherReader, soa.Schema{}, false},
		{writer, scorer, soa.Schema{}, false},
		{reader, writer, f.position.Schema, true},
		{scorer, otherReader, f.score.Schema(), true},
		{reader, alone, soa.Schema{}, true},
	} {
		if over, clash := c.a.Conflict(c.b); over != c.over || clash != c.clash {
			t.Errorf("case %d: got %v, %v", i, over, clash)
		}
	}
}

func TestGuardAllowsOnlyWhatIsDeclared(t *testing.T) {
	f := newFixture()
	e := f.Spawn(f.position.Zero(), f.life.Zero())
	mine, theirs := f.NewAccess(), f.NewAccess()
	lives, positions, score := soa.WriteLookup(mine, f.life), soa.ReadLookup(mine, f.position), soa.WriteSingleton(mine, f.score)
	foreign := soa.ReadLookup(theirs, f.life)
	q, mover := mine.Query(), mine.Query()
	soa.Read(q, f.position)
	moved := soa.Write(mover, f.position)
	each := func(q *soa.Query, fn func(c soa.Chunk)) func() {
		return func() { q.Each(nil, func(_ *jobs.Worker, c soa.Chunk) { fn(c) }) }
	}
	for want, mistake := range map[string]func(){
		`"life" was used directly`:                      func() { f.life.Get(e) },
		`"position" was used directly`:                  func() { f.position.Set(e, vec.Vec3{}) },
		`"score" was used directly`:                     func() { f.score.Get() },
		`"life" was used through another system`:        func() { foreign.Get(e) },
		`"position" was declared for reading only`:      func() { positions.Set(e, vec.Vec3{}) },
		`"label" was declared while its system runs`:    func() { soa.Read(q, f.label) },
		`Despawn while systems`:                         func() { f.Despawn(e) },
		`"life" cannot be set for others from a parall`: each(q, func(soa.Chunk) { lives.Set(e, life{}) }),
		`"position" was declared by another query`:      each(q, func(c soa.Chunk) { moved.In(c) }),
		`"position" is both written by a parallel`:      each(mover, func(soa.Chunk) {}),
	} {
		wantPanic(t, want, func() { mine.Run(mistake) })
	}
	mine.Run(func() {
		lives.Set(e, lifeOf(int(score.Get())))
		score.Set(8)
	})
	wantEqual(t, "life", valueOf(t, f.life, e), lifeOf(7))
	wantEqual(t, "score", f.score.Get(), 8)
}

func TestDebugBuildsCatchWritesThroughSlices(t *testing.T) {
	if !debug.Enabled {
		t.Skip("needs the tag skeindebug")
	}
	f := newFixture()
	f.line(10)
	var q soa.Query
	var kept []float32
	position := soa.Read(&q, f.position)
	wantPanic(t, `"position" was written through read access`, func() {
		q.Each(nil, func(_ *jobs.Worker, c soa.Chunk) {
			kept = position.In(c).Z
			kept[3] = 1
		})
	})
	wantPanic(t, `"position" was written but not declared`, func() { f.NewAccess().Run(func() { kept[3] = 2 }) })
}
