package nearby_test

import (
	"sync/atomic"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/nearby"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// The rule reads what it writes, so it goes wrong if any neighbour sees a new value.
func TestRuleReadsAnyComponentOfNeighbours(t *testing.T) {
	for _, reorder := range []bool{false, true} {
		sim := simtest.New(t, 3)
		w, r := sim.World(), vec.NewRand(1, 0, 0, 0)
		position, heat, torch, extra := transform.MotionOf(w).Position, soa.Whole[int](w, "heat"), soa.Sparse[int](w, "torch"), soa.Tag(w, "extra")
		var entities []soa.Entity
		var places []vec.Vec3
		for i := range 3000 {
			places = append(places, r.UnitVec3().Scale(r.Range(0, 9)))
			entities = append(entities, w.Spawn(position.With(places[i]), heat.With(i)))
			if i%3 == 0 {
				w.Add(entities[i], torch.With(1000), extra.Zero())
			}
		}

		var q soa.Query
		index := nearby.New(&q, position, nearby.Config{Reorder: reorder})
		heats, torches := nearby.Gather(index, soa.Write(&q, heat)), nearby.Gather(index, soa.ReadOptional(&q, torch))
		var pairs atomic.Int64
		sim.Run("spread", q.Access(), func(ctx systems.Context) error {
			err := index.Build(ctx)
			index.Each(ctx, 1, func(_ systems.Context, b *nearby.Block) {
				for i, near := range b.Neighbours() {
					sum := 0
					for k, j := range near.Index {
						if sum += heats.Values()[j] + torches.Values()[j]; near.Offset.At(k) != index.Position(int(j)).Sub(index.Position(i)) {
							t.Errorf("wrong offset from %v", index.Entity(i))
						}
					}
					heats.Set(i, sum)
				}
				for _, near := range b.Pairs() {
					pairs.Add(int64(len(near.Index)))
				}
			})
			return err
		})
		sim.Advance(1)

		links := int64(0)
		for i, e := range entities {
			want := 0
			for j := range entities {
				if j != i && places[j].Sub(places[i]).LengthSquared() < 1 {
					lit, _ := torch.Get(entities[j])
					want, links = want+j+lit, links+1
				}
			}
			simtest.Equal(t, "heat", simtest.Get(t, heat, e), want)
		}
		simtest.Equal(t, "pairs", 2*pairs.Load(), links)
	}
}
