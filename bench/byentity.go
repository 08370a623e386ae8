package bench

import (
	"math/rand/v2"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

func setDuel(*rig) duel {
	s := newStore()
	last := s.entities[population-1]
	rand.New(rand.NewPCG(1, 1)).Shuffle(population, func(i, j int) {
		s.entities[i], s.entities[j] = s.entities[j], s.entities[i]
	})
	var height float32
	lift := func() {
		height++
		y, positions := height, s.position.WriteFinder()
		for _, e := range s.entities {
			positions.Pointer(e).Y = y
		}
	}
	check := func() error {
		p, _ := s.position.Get(last)
		return agree("a position", p, vec.Vec3{X: population - 1, Y: height})
	}
	return duel{items: population, finer: 3, ours: side{run: lift}, baseline: plainSide(population), check: check}
}

func rowsDuel(*rig) duel {
	const dt = 0.25
	s := newStore()
	var q soa.Query
	positions, velocities := soa.NewPointers(soa.Write(&q, s.position)), soa.NewPointers(soa.Read(&q, s.velocity))
	var height float32
	move := func() {
		height += dt
		for c := range q.Chunks() {
			for row := range c.Rows() {
				p := positions.At(row)
				*p = p.Add(velocities.At(row).Scale(dt))
			}
		}
	}
	check := func() error {
		p, _ := s.position.Get(s.entities[population-1])
		return agree("a position", p, vec.Vec3{X: population - 1, Y: height})
	}
	return duel{items: population, finer: 3, ours: side{run: move}, baseline: plainSide(population), check: check}
}

func relatedDuel(*rig) duel {
	const sources, each = 16_384, 256
	w := soa.NewWorld()
	owner, worth := soa.Whole[soa.Entity](w, "owner"), soa.Whole[int](w, "worth")
	owned := soa.NewRelation(owner)
	var targets []soa.Entity
	for range sources / each {
		targets = append(targets, w.Spawn())
	}
	for i := range sources {
		w.Spawn(owner.With(targets[i%len(targets)]), worth.With(i))
	}
	total := 0
	visit := func() {
		sum, worths := 0, worth.Finder()
		for _, target := range targets {
			for e := range owned.Sources(target) {
				n, _ := worths.Get(e)
				sum += n
			}
		}
		total = sum
	}
	check := func() error { return agree("the sum", total, sources*(sources-1)/2) }
	return duel{items: sources, finer: 3, ours: side{run: visit}, baseline: plainSide(sources), check: check}
}
