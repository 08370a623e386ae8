package skein_test

import (
	"slices"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/dev/simtest/stored"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/field"
	"github.com/skein/skein/vec"
)

// A harbour has each kind of state that came with simulation version 2: a step length, a list, a relation, a field,
// an observer's pending events, and a system that a frame system turns off. Its stored run has 6 steps of 4 ships.
type harbour struct {
	ships   []soa.Entity
	logbook soa.Component[[]uint64, soa.Lists[uint64]]
	cargo   soa.Relation
	wake    field.Field
	tide    soa.Singleton[float32]
	salvage soa.Singleton[[]int32] // the weights of the crates that have sunk
}

func (h *harbour) scenario() *skein.Scenario {
	return skein.Define(skein.Recipe[struct{}]{Name: "harbour", Entities: 4, Dt: 0.25, Setup: h.setUp})
}

func (h *harbour) setUp(stage *skein.Stage, _ *struct{}) error {
	w, s := stage.World(), stage.Schedule()
	carrier, weight := soa.Whole[soa.Entity](w, "carrier"), soa.Whole[int32](w, "weight")
	h.logbook = soa.List[uint64](w, "logbook")
	h.cargo = soa.NewRelation(carrier).SetPolicy(soa.DespawnSource)
	h.wake = field.New(w, "wake", field.Lattice{Cells: field.Coords{X: 2}}, 0)
	h.tide = soa.NewSingleton(w, "tide", float32(0))
	h.salvage = soa.NewSingleton(w, "salvage", []int32{})
	h.ships = nil
	for i := range stage.Entities() {
		ship := w.Spawn(h.logbook.Zero())
		w.Spawn(carrier.With(ship), weight.With(int32(10+i)))
		h.ships = append(h.ships, ship)
	}

	exclusive := func() *soa.Access {
		access := w.NewAccess()
		access.Exclusive()
		return access
	}
	var ships soa.Query
	logbooks := soa.Write(&ships, h.logbook)
	sank := systems.NewEvent[soa.Entity](s, "sank")
	sinkings := sank.Publisher(ships.Access())
	s.Each("sail", &ships, func(ctx systems.Context, c soa.Chunk) {
		for i, ship := range c.Entities() {
			logbooks.In(c).Append(i, ctx.Step())
			if ctx.Step() == 2 && ship == h.ships[0] || ctx.Step() == 5 && ship == h.ships[1] {
				sinkings.For(c).Publish(ship)
			}
		}
	})
	afloat := new(soa.Query).With(h.logbook)
	h.wake.Deposit(s, "stir", afloat, func(ctx systems.Context, c soa.Chunk, out *field.Deposits) {
		out.Add(vec.Vec3{X: 1.5}, ctx.Dt()*float32(c.Len()))
	})
	rise := s.Run("rise", exclusive(), func(systems.Context) error {
		h.tide.Set(h.tide.Get() + 1)
		return nil
	})
	s.Run("menu", nil, func(systems.Context) error {
		if s.Steps() == 3 {
			rise.SetEnabled(false)
		}
		return nil
	}).In(systems.Frame)

	// What a listener despawns is observed in the next step, so the last step leaves an event pending.
	sank.Listen("sink", exclusive(), func(_ systems.Context, sunk []soa.Entity) error {
		for _, ship := range sunk {
			w.Despawn(ship)
		}
		return nil
	})
	lost := systems.Observe(s, "lost", soa.RemovedValues(weight))
	lost.Listen("salvage", exclusive(), func(_ systems.Context, crates []soa.Removal[int32]) error {
		for _, crate := range crates {
			h.salvage.Set(append(slices.Clone(h.salvage.Get()), crate.Value))
		}
		return nil
	})
	return nil
}

func TestVersion2RunOpensAndPlays(t *testing.T) {
	stored.Check(t, new(harbour).scenario(), "testdata/v2")
}

func TestVersion2SnapshotKeepsEachKindOfState(t *testing.T) {
	h := new(harbour)
	stage, _ := stored.Resume(t, h.scenario(), "testdata/v2.snapshot")
	simtest.Equal(t, "the salvage, with one crate pending", h.salvage.Get(), []int32{10})

	simtest.Must(t, stage.Step())
	simtest.Equal(t, "the salvage", h.salvage.Get(), []int32{10, 11})
	simtest.Equal(t, "the tide, which was turned off", h.tide.Get(), 3)
	simtest.Equal(t, "a logbook", simtest.Get(t, h.logbook, h.ships[3]), []uint64{0, 1, 2, 3, 4, 5, 6})
	simtest.Equal(t, "crates aboard", []int{h.cargo.Count(h.ships[1]), h.cargo.Count(h.ships[2])}, []int{0, 1})
	simtest.Equal(t, "the wake", h.wake.View().Values, []float32{0, 0.25 * (3*4 + 3*3 + 2)})
}
