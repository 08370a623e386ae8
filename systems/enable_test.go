package systems_test

import (
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

// pausable counts its steps in the world, unless its menu has paused it.
type pausable struct {
	*simtest.Sim
	ticks  soa.Singleton[int]
	paused bool // what the menu wants
}

func newPausable(t *testing.T) *pausable {
	p := &pausable{Sim: simtest.New(t, 2)}
	p.ticks = soa.NewSingleton(p.World(), "ticks", 0)
	access := p.World().NewAccess()
	ticks := soa.WriteSingleton(access, p.ticks)
	tick := p.Run("tick", access, func(systems.Context) error {
		ticks.Set(ticks.Get() + 1)
		return nil
	})
	p.Run("menu", nil, func(systems.Context) error {
		tick.SetEnabled(!p.paused)
		simtest.Equal(t, "what the menu sees", tick.Enabled(), !p.paused)
		return nil
	}).In(systems.Frame)
	return p
}

func TestMenuThatDisablesASystemIsReplayedAndRolledBack(t *testing.T) {
	played, replayed := newPausable(t), newPausable(t)
	var world soa.Snapshot
	var state systems.State
	played.World().Save(&world)
	played.Save(&state)
	for step := range 10 {
		played.paused = step >= 3 && step < 7
		before := played.Hash()
		played.Tick(0, 0)
		simtest.Equal(t, "hash after a frame", played.Hash(), before)
		played.Advance(1)

		simtest.Must(t, replayed.ReplaceInput(played.AppendInput(nil)))
		replayed.Tick(1, 0) // whose own menu never pauses
		simtest.Equal(t, "hash of the replay", replayed.Hash(), played.Hash())
	}
	simtest.Equal(t, "ticks", played.ticks.Get(), 6)

	played.World().Restore(&world)
	played.Restore(&state)
	for range 10 {
		simtest.Must(t, played.Rerun(nil))
	}
	simtest.Equal(t, "hash after a rollback", played.Hash(), replayed.Hash())
}

func TestHashSeesWhichFixedSystemsAreOff(t *testing.T) {
	p := newPausable(t)
	hash := p.Hash()
	p.System("menu").SetEnabled(false)
	simtest.Equal(t, "hash without a frame system", p.Hash(), hash)
	p.System("tick").SetEnabled(false)
	simtest.Equal(t, "whether a fixed one counts", p.Hash() != hash, true)
}

func TestRequestThatChangedNothingAtFirstIsRepeatedInARollback(t *testing.T) {
	run := func(late bool) uint64 {
		sim := simtest.New(t, 1)
		orders := systems.NewOrders[int32](sim.Schedule, "rain dance")
		rain := sim.Run("rain", nil, func(systems.Context) error { return nil }).SetEnabled(false)
		sim.Run("obey", nil, func(systems.Context) error {
			if len(orders.Current()) > 0 {
				rain.SetEnabled(true)
			}
			return nil
		})
		sim.Run("menu", nil, func(systems.Context) error {
			rain.SetEnabled(false)
			return nil
		}).In(systems.Frame)

		var start systems.State
		sim.Save(&start)
		if !late {
			simtest.Must(t, orders.Submit(0, 1, 1))
		}
		sim.Tick(1, 0)
		sim.Advance(1)
		if late {
			simtest.Must(t, orders.Submit(0, 1, 1))
			sim.Restore(&start)
			simtest.Must(t, sim.Rerun(nil))
			simtest.Must(t, sim.Rerun(nil))
		}
		simtest.Equal(t, "whether it rains", rain.Enabled(), false)
		return sim.Hash()
	}
	simtest.Equal(t, "hash with a late order", run(true), run(false))
}
