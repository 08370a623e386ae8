package soa_test

import (
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/skein/skein/internal/platform/goroutine"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// severalChunks is a number of entities that a parallel visit cuts into several jobs.
const severalChunks = 10_000

func needStrands(t *testing.T) {
	t.Helper()
	if goroutine.ID() == 0 {
		t.Skip("this build cannot tell one job from another")
	}
}

// visitInParallel runs one parallel visit as its system.
func visitInParallel(workers int, q *soa.Query, visit func(c soa.Chunk)) {
	withWorkers(workers, func(w *jobs.Worker) {
		q.Access().Run(func() { q.Each(w, func(_ *jobs.Worker, c soa.Chunk) { visit(c) }) })
	})
}

func TestInnerQuerySeesEveryRowAfterANewArchetype(t *testing.T) {
	f := newFixture()
	f.line(8 * severalChunks)
	access := f.NewAccess()
	outer, inner := access.Query().With(f.position), access.Query()
	lives := soa.Read(inner, f.life)
	for round := 1; round <= 30; round++ {
		f.Spawn(f.life.With(lifeOf(1)), soa.Tag(f.World, fmt.Sprint("kind ", round)).Zero())
		var wrong atomic.Int32
		visitInParallel(4, outer, func(soa.Chunk) {
			points := 0
			for c := range inner.Chunks() {
				points += int(lives.In(c)[0].Points)
			}
			if points != round {
				wrong.Add(1)
			}
		})
		wantEqual(t, "jobs that saw wrong rows", wrong.Load(), 0)
	}
}

func TestInnerQueryMayNotReadWhatTheOuterWrites(t *testing.T) {
	f := newFixture()
	f.line(severalChunks, f.flag.Zero())
	f.line(3)
	access := f.NewAccess()
	outer, everyone, others := access.Query().With(f.flag), access.Query(), access.Query().Without(f.flag)
	soa.Write(outer, f.position)
	all, few := soa.Read(everyone, f.position), soa.Read(others, f.position)
	for _, workers := range []int{1, 4} {
		wantPanic(t, `"position" is written by a parallel query, and read for other entities`, func() {
			visitInParallel(workers, outer, func(soa.Chunk) {
				for c := range everyone.Chunks() {
					all.In(c)
				}
			})
		})
	}

	var seen atomic.Int32
	visitInParallel(4, outer, func(soa.Chunk) {
		for c := range others.Chunks() {
			seen.Add(int32(few.In(c).Len()))
		}
	})
	wantEqual(t, "rows read from archetypes that the visit leaves alone", int(seen.Load()), 3*outer.ChunkCount())
}

func TestParallelVisitsOfAnExclusiveSystemAreChecked(t *testing.T) {
	needStrands(t)
	f := newFixture()
	entities := f.line(severalChunks, f.life.Zero())
	first := entities[0]
	access := f.NewAccess()
	access.Exclusive()
	q := access.Query()
	soa.Write(q, f.position)

	visitInParallel(4, q, func(c soa.Chunk) {
		for _, e := range c.Entities() {
			p, _ := f.position.Get(e)
			f.life.Set(e, lifeOf(int(p.X)+int(f.score.Get())))
		}
	})
	wantEqual(t, "a value that its own job set", valueOf(t, f.life, entities[9000]), lifeOf(9007))

	for want, mistake := range map[string]func(c soa.Chunk){
		`"life" cannot be set for others`:  func(soa.Chunk) { f.life.Set(first, life{}) },
		`"score" cannot be set for others`: func(soa.Chunk) { f.score.Set(1) },
		`"position" is written by a par`:   func(soa.Chunk) { f.position.Get(first) },
		`"life" is written by a parallel`: func(c soa.Chunk) {
			value, _ := f.life.Get(first)
			f.life.Set(c.Entities()[1], value)
		},
		`Despawn while systems or a parallel query`: func(soa.Chunk) { f.Despawn(first) },
	} {
		wantPanic(t, want, func() { visitInParallel(1, q, mistake) })
	}
}

func TestJobsThatShareACommandKeyAreCaughtOnOneWorker(t *testing.T) {
	needStrands(t)
	f := newFixture()
	f.line(severalChunks)
	q := new(soa.Query).With(f.position)
	commands := q.Access().Commands()
	kept := commands.At(3)
	for _, shared := range []func() *soa.Buffer{
		func() *soa.Buffer { return commands.At(3) },
		func() *soa.Buffer { return kept },
	} {
		wantPanic(t, "two parallel jobs record commands under the key 3", func() {
			visitInParallel(1, q, func(c soa.Chunk) { shared().Despawn(c.Entities()[0]) })
		})
		commands.Discard()
	}
}

func TestCommandsBelongToTheirAccess(t *testing.T) {
	f := newFixture()
	e := f.Spawn(f.flag.Zero())
	stray := f.NewAccess().Commands()
	kept := stray.At(0)
	wantPanic(t, "another system's access", func() { f.NewAccess().Run(func() { stray.At(0) }) })
	wantPanic(t, "another system's access", func() { f.NewAccess().Run(func() { kept.Despawn(e) }) })

	exclusive := f.NewAccess()
	exclusive.Exclusive()
	exclusive.Run(func() { stray.At(0).Despawn(e) })
	exclusive.Commands().Apply()
	wantEqual(t, "whether it outlived the commands that an exclusive system borrowed", f.Alive(e), false)
}

func TestResourceOrdersSystemsAndIsNoState(t *testing.T) {
	f := newFixture()
	f.Spawn(f.position.With(vec.Vec3{X: 1}))
	hash := f.Hash()
	cache := soa.NewResource(f.World, "cache", &map[int]int{})
	writer, reader, other := f.NewAccess(), f.NewAccess(), f.NewAccess()
	written, read := soa.WriteResource(writer, cache), soa.ReadResource(reader, cache)
	soa.ReadResource(other, cache)

	over, conflict := writer.Conflict(reader)
	wantEqual(t, "conflict", fmt.Sprint(over.Name(), conflict), "cachetrue")
	_, conflict = reader.Conflict(other)
	wantEqual(t, "conflict of two readers", conflict, false)
	wantPanic(t, "declare it with ReadResource", func() { reader.Run(func() { cache.Get() }) })
	wantPanic(t, "another system's access", func() { reader.Run(func() { written.Get() }) })

	writer.Run(func() { (*written.Get())[1] = 2 })
	wantEqual(t, "hash", f.Hash(), hash)
	f.Reset()
	reader.Run(func() { wantEqual(t, "value after a reset", (*read.Get())[1], 2) })
}

func TestInnerQueryMayReadWhatAVisitOfOneChunkWrites(t *testing.T) {
	w := soa.NewWorld()
	number := soa.Whole[int](w, "number")
	first := w.SpawnBatch(2048, number.With(1))[0]
	var outer soa.Query
	inner := outer.Access().Query()
	written, read := soa.Write(&outer, number), soa.Read(inner, number)
	addSecond := func(c soa.Chunk) {
		for other := range inner.Chunks() {
			written.In(c)[0] += read.In(other)[1]
		}
	}
	visitInParallel(1, &outer, addSecond)
	wantEqual(t, "sum", valueOf(t, number, first), 2)

	w.Spawn(number.Zero()) // which begins a second chunk
	wantPanic(t, "read for other entities within it", func() { visitInParallel(1, &outer, addSecond) })
}
