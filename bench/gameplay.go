package bench

import (
	"github.com/skein/skein"
	"github.com/skein/skein/internal/tool/scenario"
)

var gameplayBenchmarks = []benchmark{
	{
		id:       "gameplay/particles",
		work:     "one step of 1,000,000 particles with gravity, ageing and 1% replaced, all workers",
		baseline: plainLoopName,
		prepare:  particlesDuel,
	},
	{
		id:       "gameplay/contacts",
		work:     "move 100,000 spheres and list their contacts, about two each, all workers",
		baseline: sortedName,
		prepare:  contactsDuel,
	},
}

func particlesDuel(r *rig) duel {
	const n = 1_000_000
	stage, err := scenario.Particles().Start(skein.New(skein.Config{Seed: 1}), skein.Options{})
	if err != nil {
		panic(err) // the scenario is our own
	}
	r.closers = append(r.closers, func() { r.must(stage.Stop()) })
	for range 250 { // until their ages are mixed
		r.must(stage.Step())
	}
	return duel{
		items:    n,
		ours:     side{run: func() { r.must(stage.Step()) }},
		baseline: plainSide(n),
		check:    func() error { return agree("whether a million are alive", stage.Metrics()[0].Value > 0.99*n, true) },
	}
}
