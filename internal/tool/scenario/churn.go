package scenario

import (
	"fmt"

	"github.com/skein/skein"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

type churnParams struct {
	Share float32 `help:"part of the entities replaced in each step"`
}

// Churn returns the scenario in which entities come and go.
func Churn() *skein.Scenario {
	return skein.Define(skein.Recipe[churnParams]{
		Name:           "churn",
		Description:    "entities spawn, change archetype and despawn from parallel jobs",
		Params:         churnParams{Share: 0.02},
		BytesPerEntity: 200,
		Setup:          setUpChurn,
	})
}

func setUpChurn(stage *skein.Stage, p *churnParams) error {
	if p.Share < 0 || p.Share > 0.5 {
		return fmt.Errorf("share is %v, and must be from 0 to 0.5", p.Share)
	}
	w, s := stage.World(), stage.Schedule()
	n := stage.Entities()
	m := transform.Moving.Use(s)
	old := soa.Tag(w, "old")
	lineage := soa.Whole[uint32](w, "lineage") // how many entities came before this one in its line
	w.Reserve(n, m.Position, m.Velocity, lineage)
	w.Reserve(n, m.Position, m.Velocity, lineage, old)
	for i := range n {
		r := vec.NewRand(s.Seed(), 0, uint64(i), 1)
		e := w.Spawn(m.Position.Zero(), m.Velocity.With(r.UnitVec3()), lineage.Zero())
		if i%2 == 1 {
			w.Add(e, old.Zero())
		}
	}

	// Half are young and half are old, and each moves on at twice the share.
	var q soa.Query
	position := soa.Read(&q, m.Position)
	ancestors := soa.Read(&q, lineage)
	isOld := soa.ReadOptional(&q, old)
	commands := q.Access().Commands()
	s.Each("age", &q, func(ctx systems.Context, c soa.Chunk) {
		later := commands.For(c)
		places := position.In(c)
		counts := ancestors.In(c)
		dies := isOld.Present(c)
		for i, e := range c.Entities() {
			r := ctx.Rand(e, 0)
			if r.Float32() >= 2*p.Share {
				continue
			}
			if dies {
				later.Despawn(e)
				later.Spawn(m.Position.With(places.At(i)), m.Velocity.With(r.UnitVec3()), lineage.With(counts[i]+1))
			} else {
				later.Add(e, old.Zero())
			}
		}
	})
	stage.AddMetric("replaced", func() (total float64) {
		for c := range q.Chunks() {
			for _, count := range ancestors.In(c) {
				total += float64(count)
			}
		}
		return total
	})
	return nil
}
