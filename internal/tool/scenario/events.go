package scenario

import (
	"slices"

	"github.com/skein/skein"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

// Events returns the scenario in which every entity hits another in every step.
func Events() *skein.Scenario {
	return skein.Define(skein.Recipe[struct{}]{
		Name:           "events",
		Description:    "every entity hits another each step, through queued events",
		Entities:       4000,
		BytesPerEntity: 220,
		Setup:          setUpEvents,
	})
}

type hit struct {
	Victim soa.Entity
	Damage int32
}

type knockout struct{ Victim soa.Entity }

type tally struct{ Damage, Knockouts int64 }

func setUpEvents(stage *skein.Stage, _ *struct{}) error {
	const fullHealth = 100
	w, s := stage.World(), stage.Schedule()
	health := soa.Whole[int32](w, "health")
	totals := soa.NewSingleton(w, "tally", tally{})
	hits := systems.NewEvent[hit](s, "hit")
	knockouts := systems.NewEvent[knockout](s, "knockout")
	fighters := slices.Clone(w.SpawnBatch(stage.Entities(), health.With(fullHealth)))

	attackers := new(soa.Query).With(health)
	blows := hits.Publisher(attackers.Access())
	s.Each("attack", attackers, func(ctx systems.Context, c soa.Chunk) {
		outbox := blows.For(c)
		for _, e := range c.Entities() {
			r := ctx.Rand(e, 0)
			victim := fighters[r.IntN(len(fighters))]
			damage := int32(1 + r.IntN(30))
			outbox.Publish(hit{Victim: victim, Damage: damage})
		}
	})

	var victims soa.Query
	left := soa.Write(&victims, health)
	fallen := knockouts.Publisher(victims.Access())
	inbox := hits.Inbox(victims.Access(), func(h *hit) soa.Entity { return h.Victim })
	s.Each("suffer", &victims, func(_ systems.Context, c soa.Chunk) {
		points := left.In(c)
		outbox := fallen.For(c)
		for i, e := range c.Entities() {
			for _, h := range inbox.For(e) {
				points[i] -= h.Damage
			}
			if points[i] <= 0 {
				points[i] = fullHealth
				outbox.Publish(knockout{Victim: e})
			}
		}
	})

	scoring := w.NewAccess()
	score := soa.WriteSingleton(scoring, totals)
	hits.Listen("count damage", scoring, func(_ systems.Context, events []hit) error {
		t := score.Get()
		for _, h := range events {
			t.Damage += int64(h.Damage)
		}
		score.Set(t)
		return nil
	})
	knockouts.Listen("count knockouts", scoring, func(_ systems.Context, events []knockout) error {
		t := score.Get()
		t.Knockouts += int64(len(events))
		score.Set(t)
		return nil
	})
	stage.AddMetric("damage", func() float64 { return float64(totals.Get().Damage) })
	stage.AddMetric("knockouts", func() float64 { return float64(totals.Get().Knockouts) })
	return nil
}
