package soa_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
)

func TestTogglingTagsPilesUpNoArchetypes(t *testing.T) {
	f := newFixture()
	entities := f.line(200)
	var tags []soa.Schema
	for i := range 20 {
		tags = append(tags, soa.Tag(f.World, fmt.Sprint("tag ", i)).Schema)
	}
	all, random := new(soa.Query).With(f.position), rand.New(rand.NewPCG(1, 1))
	for step := range simtest.Size(700, 60) { // 700 steps pass through twice as many archetypes as a world can hold
		for _, e := range entities {
			if tag := tags[random.IntN(len(tags))]; !tag.Remove(e) {
				f.Add(e, tag.Zero())
			}
		}
		if bytes := f.Stats().Bytes; bytes > 3<<20 || all.Count() != len(entities) {
			t.Fatalf("step %d has %d entities in %d bytes", step, all.Count(), bytes)
		}
	}
	for i, e := range entities {
		wantEqual(t, "x", valueOf(t, f.position, e).X, float32(i))
	}
}

func TestAFewSurvivorsCostLittle(t *testing.T) {
	f := newFixture()
	n := simtest.Size(2_000_000, 200_000)
	entities := slices.Clone(f.SpawnBatch(n, f.position.Zero(), f.life.With(lifeOf(1))))
	for i, e := range entities {
		if i%(n/100) != 0 {
			f.Despawn(e)
		}
	}
	wantEqual(t, "survivors", f.Len(), 100)
	if file := save(t, f.World); len(file) > 64<<10 {
		t.Errorf("a snapshot takes %d bytes", len(file))
	}

	hash := f.Hash()
	f.Shrink()
	wantEqual(t, "hash after shrinking", f.Hash(), hash)
	if bytes := f.Stats().Bytes; bytes > 9*n {
		t.Errorf("the world still takes %d bytes", bytes)
	}
	for i := n / 100; i < n; i += n / 100 {
		f.Despawn(entities[i])
	}
	f.Shrink()
	if bytes := f.Stats().Bytes; bytes > 64<<10 {
		t.Errorf("with only its first entity, the world takes %d bytes", bytes)
	}
}

func TestNoHandleComesTwiceThroughMassDespawns(t *testing.T) {
	w := soa.NewWorld()
	random, seen := rand.New(rand.NewPCG(2, 2)), map[soa.Entity]bool{}
	var alive []soa.Entity
	for range 12 {
		for _, e := range w.SpawnBatch(random.IntN(30_000)) {
			wantEqual(t, "whether a handle is new", seen[e], false)
			seen[e] = true
			alive = append(alive, e)
		}
		alive = slices.DeleteFunc(alive, func(e soa.Entity) bool { return random.IntN(50) > 0 && w.Despawn(e) })
		wantEqual(t, "survivors", w.Len(), len(alive))
	}
}
