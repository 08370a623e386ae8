package systems_test

import (
	"runtime"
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

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestShrinkGivesBackTheMemoryOfABurstOfEvents(t *testing.T) {
	const burst = 200_000 // each buffer of that many events takes over a megabyte
	for _, fromSystem := range []bool{false, true} {
		sim := simtest.New(t, 2)
		w := sim.World()
		mass := soa.Whole[int](w, "mass")
		systems.Observe(sim.Schedule, "died", soa.Despawned(w))
		systems.Observe(sim.Schedule, "lost", soa.RemovedValues(mass))
		hit := systems.NewEvent[soa.Entity](sim.Schedule, "hit")
		q := new(soa.Query).With(mass)
		hits := hit.Publisher(q.Access())
		sim.Each("hit", q, func(_ systems.Context, c soa.Chunk) {
			for _, e := range c.Entities() {
				hits.For(c).Publish(e)
			}
		})
		reader, received := w.NewAccess(), 0
		inbox := hit.Inbox(reader, func(e *soa.Entity) soa.Entity { return *e })
		sim.Run("count", reader, func(systems.Context) error {
			received = len(inbox.All())
			return nil
		})
		exclusive := w.NewAccess()
		exclusive.Exclusive()
		shrinker := sim.Run("shrink", exclusive, func(systems.Context) error {
			w.Shrink()
			return nil
		}).SetEnabled(false)
		sim.Advance(1)
		before := liveBytes()

		w.SpawnBatch(burst, mass.Zero())
		sim.Advance(1)
		simtest.Equal(t, "events of the burst", received, burst)
		q.Despawn()
		sim.Hash()
		sim.Advance(1)
		if fromSystem {
			shrinker.SetEnabled(true)
			sim.Advance(1)
		} else {
			w.Shrink()
		}
		if kept := liveBytes() - before; kept > 512<<10 {
			t.Errorf("%d KiB are kept after a Shrink; from a system: %v", kept>>10, fromSystem)
		}

		w.Spawn(mass.Zero())
		sim.Advance(1)
		simtest.Equal(t, "events after the Shrink", received, 1)
	}
}

func TestShrinkLosesNoEvent(t *testing.T) {
	sim := simtest.New(t, 1)
	w := sim.World()
	died := systems.Observe(sim.Schedule, "died", soa.Despawned(w))
	echo := systems.NewEvent[soa.Entity](sim.Schedule, "echo")
	exclusive := w.NewAccess()
	exclusive.Exclusive()
	out := echo.Publisher(exclusive)
	died.Listen("shrink", exclusive, func(_ systems.Context, dead []soa.Entity) error {
		out.At(0).Publish(dead[0])
		w.Shrink()
		return nil
	})
	deaths, echoes := collect(died), collect(echo)

	e := w.Spawn()
	w.Despawn(e)
	hash := sim.Hash()
	w.Shrink()
	simtest.Equal(t, "hash", sim.Hash(), hash)
	sim.Advance(2)
	simtest.Equal(t, "deaths", *deaths, []soa.Entity{e})
	simtest.Equal(t, "echoes", *echoes, []soa.Entity{e})
}

func TestObserverServesOneFlatEvent(t *testing.T) {
	sim := simtest.New(t, 1)
	name := soa.Whole[string](sim.World(), "name")
	named := soa.Added(name)
	systems.Observe(sim.Schedule, "named", named)
	simtest.Panics(t, `"born" cannot have the observer of the event "named"; make another observer`, func() {
		systems.Observe(sim.Schedule, "born", named)
	})
	simtest.Panics(t, "has type string, which is not flat", func() {
		systems.Observe(sim.Schedule, "unnamed", soa.RemovedValues(name))
	})
}
