package systems_test

import (
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

func TestHashAndSaveLeaveObservedChangesAsTheyAre(t *testing.T) {
	var state systems.State
	for name, look := range map[string]func(sim *simtest.Sim){
		"nothing": func(*simtest.Sim) {},
		"Hash":    func(sim *simtest.Sim) { sim.Hash() },
		"Save":    func(sim *simtest.Sim) { sim.Save(&state) },
		"Save and Restore": func(sim *simtest.Sim) {
			sim.Save(&state)
			sim.Restore(&state)
		},
	} {
		sim := simtest.New(t, 1)
		w := sim.World()
		burning := soa.Tag(w, "burning")
		lit := collect(systems.Observe(sim.Schedule, "lit", soa.Added(burning)))

		w.Spawn(burning.Zero())
		look(sim)
		w.Reset()
		sim.Advance(1)
		simtest.Equal(t, "events after "+name+" and a Reset", len(*lit), 0)

		first := w.Spawn(burning.Zero())
		look(sim)
		second := w.Spawn(burning.Zero())
		sim.Advance(1)
		simtest.Equal(t, "events after "+name, *lit, []soa.Entity{first, second})
	}
}

func TestRemovedPresentationValueStaysOutOfTheState(t *testing.T) {
	run := func(frames int) (hash uint64, state systems.State) {
		sim := simtest.New(t, 1)
		w := sim.World()
		voice := soa.Whole[int](w, "voice", soa.Presentation)
		silenced := collect(systems.Observe(sim.Schedule, "silenced", soa.RemovedValues(voice)))
		tap, _ := sim.Tap("silenced")
		tapped := int64(-1)
		tap.Listen("script", nil, func(systems.Context, int) error {
			tapped = tap.Fields.Fields()[1].Int(soa.Entity{})
			return nil
		})
		var q soa.Query
		voices := soa.Write(&q, voice)
		sim.Each("play", &q, func(_ systems.Context, c soa.Chunk) { voices.In(c)[0]++ }).In(systems.Frame)

		e := w.Spawn(voice.Zero())
		for range frames {
			sim.Tick(0, 0)
		}
		w.Despawn(e)
		hash = sim.Hash()
		sim.Save(&state)
		sim.Advance(1)
		simtest.Equal(t, "what a listener gets", *silenced, []soa.Removal[int]{{Entity: e, Value: frames}})
		simtest.Equal(t, "what a tap gets", tapped, 0)
		return hash, state
	}
	hash, state := run(1)
	laterHash, laterState := run(2)
	simtest.Equal(t, "hash after another frame", laterHash, hash)
	simtest.Equal(t, "state after another frame", laterState, state)
}

func TestUnsavedFieldsOfARemovedValueStayOutOfTheState(t *testing.T) {
	type wheel struct {
		Size  int
		Cache int `soa:"unsaved"`
	}
	type cart struct{ Wheels [2]wheel }
	hashOf := func(rear wheel) uint64 {
		sim := simtest.New(t, 1)
		w := sim.World()
		carts := soa.Whole[cart](w, "cart")
		scrapped := collect(systems.Observe(sim.Schedule, "scrapped", soa.RemovedValues(carts)))
		w.Despawn(w.Spawn(carts.With(cart{Wheels: [2]wheel{1: rear}})))
		hash := sim.Hash()

		var state systems.State
		sim.Save(&state)
		sim.Restore(&state)
		simtest.Equal(t, "hash after a restore", sim.Hash(), hash)
		sim.Advance(1)
		simtest.Equal(t, "the restored value", (*scrapped)[0].Value.Wheels[1], wheel{Size: rear.Size})
		return hash
	}
	hash := hashOf(wheel{Size: 1})
	simtest.Equal(t, "hash with another cache", hashOf(wheel{Size: 1, Cache: 5}), hash)
	simtest.Equal(t, "whether a saved field counts", hashOf(wheel{Size: 2}) != hash, true)
}
