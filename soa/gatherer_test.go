package soa_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// checkGatherer compares a gatherer with Get and Set, over rows in a random order.
func checkGatherer[T comparable, V any](t *testing.T, f *fixture, c soa.Component[T, V], other T) {
	t.Helper()
	q := f.NewAccess().Query()
	column := soa.WriteOptional(q, c)
	g := soa.NewGatherer(column)
	chunks := slices.Collect(q.Chunks())
	g.Bind(chunks)

	random := vec.NewRand(2, 0, 0, 0)
	var places []soa.Place
	var rows []soa.Row
	for range 1000 {
		chunk := chunks[random.IntN(len(chunks))]
		row := random.IntN(chunk.Len())
		places = append(places, soa.NewPlace(chunk.Index(), row))
		rows = append(rows, chunk.Row(row))
	}
	values := slices.Repeat([]T{other}, len(places))
	g.Gather(values, places)
	for i, row := range rows {
		wantEqual(t, c.Name(), values[i], column.Get(row))
	}
	for i, row := range rows {
		if !column.Has(row) {
			wantPanic(t, "is not on", func() { g.Set(places[i], other) })
			continue
		}
		g.Set(places[i], other)
		wantEqual(t, c.Name(), column.Get(row), other)
	}

	last := chunks[len(chunks)-1]
	for _, bad := range []soa.Place{soa.NewPlace(last.Index(), last.Len()), soa.NewPlace(len(chunks), 0), 1<<32 - 1} {
		wantPanic(t, "there is no row", func() { g.Gather(values, []soa.Place{bad}) })
		wantPanic(t, "there is no row", func() { g.Set(bad, other) })
	}
	wantPanic(t, "make room for each", func() { g.Gather(values[:1], places) })
	wantPanic(t, "another query", func() { g.Bind(slices.Collect(f.NewAccess().Query().Chunks())) })
}

func TestGathererAgreesWithGetAndSet(t *testing.T) {
	f := newFixture()
	for i, e := range f.line(9000) {
		if i%2 == 0 {
			f.Add(e, f.life.With(life{Points: int32(i), Friend: e}), f.flag.Zero())
			f.position.Set(e, vec.Vec3{X: 1, Y: float32(i), Z: float32(-i)})
		}
		if i%3 == 0 {
			f.Add(e, f.label.With(label{Rank: int16(i), Text: fmt.Sprint(i)}))
		}
		if i%5 == 0 {
			f.Add(e, f.stun.With(label{Text: fmt.Sprint(-i)}))
			f.position.Remove(e)
		}
	}
	checkGatherer(t, f, f.position, vec.Vec3{X: 7, Y: 8, Z: 9})
	checkGatherer(t, f, f.life, life{Alive: true})
	checkGatherer(t, f, f.label, label{Rank: 1, Text: "other"})
	checkGatherer(t, f, f.stun, label{Rank: 1, Text: "other"})
	checkGatherer(t, f, f.flag, struct{}{})
}

func TestGathererKeepsToItsAccess(t *testing.T) {
	f := newFixture()
	f.line(3)
	changed := new(soa.Query).Changed(f.position)
	changed.AppendEntities(nil)

	var q soa.Query
	reader := soa.NewGatherer(soa.Read(&q, f.position))
	wantEqual(t, "writable when only read", reader.Writable(), false)
	wantPanic(t, "reading only", func() { reader.Set(0, vec.Vec3{}) })
	writer := soa.NewGatherer(soa.Write(&q, f.position))
	wantEqual(t, "writable through another column", reader.Writable(), true)

	writer.Bind(slices.Collect(q.Chunks()))
	writer.Gather(make([]vec.Vec3, 1), []soa.Place{soa.NewPlace(0, 2)})
	wantEqual(t, "changed by Gather", changed.Count(), 0)
	writer.Set(soa.NewPlace(0, 2), vec.Vec3{})
	wantEqual(t, "changed by Set", changed.Count(), 3)
}

// BenchmarkGatherer takes the rows of one archetype in order, and those of three at random in turns.
func BenchmarkGatherer(b *testing.B) {
	const n = 100_000
	for _, archetypes := range []int{1, 3} {
		f := newFixture()
		random := vec.NewRand(3, 0, 0, 0)
		others := []soa.Value{f.position.Zero(), f.life.Zero(), f.flag.Zero()}
		var entities []soa.Entity
		for range n {
			entities = append(entities, f.Spawn(f.position.Zero()))
			f.Add(entities[len(entities)-1], others[random.IntN(archetypes)])
		}
		var q soa.Query
		g := soa.NewGatherer(soa.Write(&q, f.position))
		g.Bind(slices.Collect(q.Chunks()))
		var places []soa.Place
		for _, e := range entities {
			chunk, row, _ := q.Locate(e)
			places = append(places, soa.NewPlace(chunk, row))
		}
		values := make([]vec.Vec3, n)
		run := func(name string, all func()) {
			b.Run(fmt.Sprint(name, "/", archetypes), func(b *testing.B) {
				for b.Loop() {
					all()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/row")
			})
		}
		run("gather", func() { g.Gather(values, places) })
		run("set", func() {
			for i, place := range places {
				g.Set(place, values[i])
			}
		})
	}
}
