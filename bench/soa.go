package bench

import (
	"bytes"
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

var soaBenchmarks = []benchmark{
	{
		id:       "soa/iterate-100k",
		work:     "position += velocity*dt in Go over whole components, 100,000 entities in 32 archetypes, 1 worker",
		baseline: plainLoopName,
		prepare:  moveDuel(100_000, 1, soa.Whole[vec.Vec3], scalarMove),
	},
	{
		id:       "soa/iterate-1m",
		work:     "the same with 1,000,000 entities",
		baseline: plainLoopName,
		prepare:  moveDuel(1_000_000, 1, soa.Whole[vec.Vec3], scalarMove),
	},
	{
		id:       "soa/integrate-100k",
		work:     "the same sum with vec.AddScaled over split components, 100,000 entities, 1 worker",
		baseline: plainLoopName,
		prepare:  moveDuel(100_000, 1, soa.Split[vec.Vec3, vec.Vec3s], vectorMove),
	},
	{
		id:       "soa/integrate-1m",
		work:     "the same with 1,000,000 entities and all workers",
		baseline: plainLoopName,
		prepare:  moveDuel(1_000_000, allWorkers, soa.Split[vec.Vec3, vec.Vec3s], vectorMove),
	},
	{
		id:       "soa/get",
		work:     "read a whole component by entity, in shuffled order, 100,000 entities, with a Finder",
		baseline: plainLoopName,
		prepare:  getDuel((*store).sumByFinder),
	},
	{
		id:       "soa/get-single",
		work:     "the same with Component.Get, which makes every check at every call",
		baseline: plainLoopName,
		prepare:  getDuel((*store).sumByGet),
	},
	{
		id:       "soa/set",
		work:     "change a field of a whole component by entity, in shuffled order, with a WriteFinder",
		baseline: plainLoopName,
		prepare:  setDuel,
	},
	{
		id:       "soa/rows",
		work:     "position += velocity*dt entity by entity, with Chunk.Rows and Pointers, 100,000 entities",
		baseline: plainLoopName,
		prepare:  rowsDuel,
	},
	{
		id:       "soa/related",
		work:     "read a component of the 256 entities that point at one target, among 16,384, for each target",
		baseline: plainLoopName,
		prepare:  relatedDuel,
	},
	{
		id:       "soa/spawn",
		work:     "spawn one by one with two whole components, in warm memory",
		baseline: plainLoopName,
		prepare:  spawnDuel((*store).spawnEach),
	},
	{
		id:       "soa/spawn-batch",
		work:     "the same in one batch",
		baseline: plainLoopName,
		prepare:  spawnDuel((*store).spawnBatch),
	},
	{
		id:       "soa/add-remove",
		work:     "add, and then remove, a whole component",
		baseline: plainLoopName,
		prepare: func(*rig) duel {
			s := newStore()
			return toggleDuel(s, soa.Whole[vec.Vec3](s.World, "force"))
		},
	},
	{
		id:       "soa/add-remove-sparse",
		work:     "the same with a sparse component",
		baseline: plainLoopName,
		prepare: func(*rig) duel {
			s := newStore()
			return toggleDuel(s, soa.Sparse[vec.Vec3](s.World, "force"))
		},
	},
	{
		id:       "soa/despawn",
		work:     "despawn one by one, in the order of spawning",
		baseline: plainLoopName,
		prepare:  despawnDuel,
	},
	{
		id:       "soa/rollback",
		work:     "save, restore and hash 100,000 entities",
		baseline: "copying the same 40 bytes an entity three times",
		prepare:  rollbackDuel,
	},
}

const population = 100_000

// store is a world of entities with two whole components.
type store struct {
	*soa.World
	position, velocity soa.Component[vec.Vec3, []vec.Vec3]
	entities           []soa.Entity
}

func newStore() *store {
	w := soa.NewWorld()
	s := &store{w, soa.Whole[vec.Vec3](w, "position"), soa.Whole[vec.Vec3](w, "velocity"), make([]soa.Entity, population)}
	s.spawnEach()
	return s
}

func (s *store) spawnEach() {
	for i := range s.entities {
		s.entities[i] = s.Spawn(s.position.With(vec.Vec3{X: float32(i)}), s.velocity.With(vec.Vec3{Y: 1}))
	}
}

func (s *store) spawnBatch() {
	s.entities = s.SpawnBatch(population, s.position.With(vec.Vec3{X: 1}), s.velocity.With(vec.Vec3{Y: 1}))
}

func (s *store) check() (err error) {
	for i := 0; i < population && err == nil; i++ {
		v, _ := s.velocity.Get(s.entities[i])
		err = agree("a velocity", v, vec.Vec3{Y: 1})
	}
	return cmp.Or(err, agree("the count", s.Len(), population))
}

func (s *store) sumByFinder() (sum float32) {
	positions := s.position.Finder()
	for _, e := range s.entities {
		p, _ := positions.Get(e)
		sum += p.X + p.Y + p.Z
	}
	return sum
}

func (s *store) sumByGet() (sum float32) {
	for _, e := range s.entities {
		p, _ := s.position.Get(e)
		sum += p.X + p.Y + p.Z
	}
	return sum
}

func getDuel(sum func(s *store) float32) func(*rig) duel {
	return func(*rig) duel {
		s, total := newStore(), float32(0)
		order, spawned := rand.New(rand.NewPCG(1, 1)).Perm(population), slices.Clone(s.entities)
		for i, from := range order {
			s.entities[i] = spawned[from]
		}
		var want float32
		for _, i := range order {
			want += float32(i)
		}
		return duel{
			items:    population,
			finer:    3,
			ours:     side{run: func() { total = sum(s) }},
			baseline: plainSide(population),
			check:    func() error { return agree("the sum", total, want) },
		}
	}
}

func spawnDuel(spawn func(s *store)) func(*rig) duel {
	return func(*rig) duel {
		s := newStore()
		return duel{
			items:    population,
			ours:     side{before: s.Reset, run: func() { spawn(s) }},
			baseline: plainSide(population),
			check:    s.check,
		}
	}
}

func toggleDuel[V any](s *store, force soa.Component[vec.Vec3, V]) duel {
	removed := 0
	toggle := func() {
		for _, e := range s.entities {
			force.Add(e, vec.Vec3{Z: 1})
		}
		for _, e := range s.entities {
			if force.Remove(e) {
				removed++
			}
		}
	}
	return duel{
		items:    population,
		ours:     side{before: func() { removed = 0 }, run: toggle},
		baseline: plainSide(population),
		check:    func() error { return cmp.Or(agree("the number removed", removed, population), s.check()) },
	}
}

func despawnDuel(*rig) duel {
	s := newStore()
	refill := func() {
		s.Reset()
		s.spawnEach()
	}
	despawn := func() {
		for _, e := range s.entities {
			s.Despawn(e)
		}
	}
	return duel{
		items:    population,
		ours:     side{before: refill, run: despawn},
		baseline: plainSide(population),
		check:    func() error { return agree("the count", s.Len(), 0) },
	}
}

func rollbackDuel(*rig) duel {
	s := newStore()
	var snapshot soa.Snapshot
	want, got := s.Hash(), uint64(0)
	rollBack := func() {
		s.Save(&snapshot)
		s.Despawn(s.entities[7])
		s.Restore(&snapshot)
		got = s.Hash()
	}
	return duel{
		items:    population,
		ours:     side{run: rollBack},
		baseline: copySide(),
		check:    func() error { return cmp.Or(agree("the hash", got, want), s.check()) },
	}
}

// copySide saves, restores and reads as many bytes as a store holds.
func copySide() side {
	const bytesEach = 2*12 + 8 + 8 // the components, the handle and the slot
	want := bytes.Repeat([]byte{1, 2, 3, 4, 5}, population*bytesEach/5)
	world, saved := bytes.Clone(want), make([]byte, len(want))
	run := func() {
		copy(saved, world)
		world[7] = 0
		copy(world, saved)
		copy(saved, world)
	}
	check := func() error {
		return agree("whether the bytes came back", bytes.Equal(world, want) && bytes.Equal(saved, want), true)
	}
	return side{run: run, check: check}
}
