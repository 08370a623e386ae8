package systems_test

import (
	"runtime"
	"slices"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

func collect[T any](event *systems.Event[T]) *[]T {
	var all []T
	event.Listen("collect", nil, func(_ systems.Context, events []T) error {
		all = append(all, events...)
		return nil
	})
	return &all
}

// count publishes the next few numbers in every step.
func count(sim *simtest.Sim, each int) *systems.Event[int] {
	event, access, last := systems.NewEvent[int](sim.Schedule, "number"), sim.World().NewAccess(), 0
	publisher := event.Publisher(access)
	sim.Run("count", access, func(systems.Context) error {
		for range each {
			last++
			publisher.Publish(last)
		}
		return nil
	})
	return event
}

func TestListenersGetEachEventOnceAtAnyFrameRate(t *testing.T) {
	sim := simtest.New(t, 2)
	event := count(sim, 10)
	first, second := collect(event), collect(event)
	for frame := 0; sim.Steps() < 100; frame++ {
		sim.Tick(min([]int{0, 1, 5}[frame%3], 100-int(sim.Steps())), 0)
	}
	var want []int
	for i := range 1000 {
		want = append(want, i+1)
	}
	simtest.Equal(t, "events", [][]int{*first, *second}, [][]int{want, want})
}

func TestEventsFromOutsideWaitForTheEndOfTheFrame(t *testing.T) {
	sim := simtest.New(t, 1)
	event := count(sim, 1)
	got := collect(event)
	event.Publish(-1)
	sim.Tick(2, 0)
	simtest.Equal(t, "events", *got, []int{1, 2, -1})

	sim.Run("sneak", nil, func(systems.Context) error {
		event.Publish(0)
		return nil
	})
	simtest.Fails(t, sim.Try(), "declare it with Event.Publisher")
}

func TestHandlersMayPublishListenAndStop(t *testing.T) {
	sim := simtest.New(t, 1)
	event, access := count(sim, 1), sim.World().NewAccess()
	echo := event.Publisher(access)
	var late *[]int
	var victim *systems.Listener
	event.Listen("meddle", access, func(_ systems.Context, events []int) error {
		for _, n := range events {
			echo.Publish(10 * n) // for ever
		}
		if late == nil {
			late = collect(event)
			victim.Stop()
		}
		return nil
	})
	victim = event.Listen("victim", nil, func(systems.Context, []int) error { panic("it was stopped") })
	sim.Advance(3)
	simtest.Equal(t, "what a late listener got", *late, []int{10, 2, 100, 20, 3})
}

func TestEventsThatNobodyReadsDoNotPileUp(t *testing.T) {
	sim := simtest.New(t, 1)
	event := count(sim, 1000)
	frame := func() {
		event.Publish(0)
		sim.Tick(1, 0)
	}
	for range 3 {
		frame()
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range 1000 {
		frame()
	}
	runtime.ReadMemStats(&after)
	if bytes := after.TotalAlloc - before.TotalAlloc; bytes > 1<<20 {
		t.Errorf("8 MB of events left %d bytes", bytes)
	}
}

func TestAThousandParallelAttackersLoseNoHit(t *testing.T) {
	type hit struct {
		Victim soa.Entity
		Damage int
	}
	sim := simtest.New(t, 4)
	w := sim.World()
	health, weapon := soa.Whole[int](w, "health"), soa.Whole[hit](w, "weapon")
	victims := slices.Clone(w.SpawnBatch(3, health.Zero()))
	for i := range 1000 { // in many archetypes, and so in many jobs
		w.Spawn(weapon.With(hit{victims[0], i + 1}), soa.Tag(w, string(rune('A'+i%40))).Zero())
	}
	w.Spawn(weapon.With(hit{victims[2], 7}))

	hits := systems.NewEvent[hit](sim.Schedule, "hit")
	var attackers, targets soa.Query
	weapons, blows := soa.Read(&attackers, weapon), hits.Publisher(attackers.Access())
	sim.Each("attack", &attackers, func(_ systems.Context, c soa.Chunk) {
		for _, h := range weapons.In(c) {
			blows.For(c).Publish(h)
		}
	})
	left, inbox := soa.Write(&targets, health), hits.Inbox(targets.Access(), func(h *hit) soa.Entity { return h.Victim })
	sim.Each("suffer", &targets, func(_ systems.Context, c soa.Chunk) {
		for i, e := range c.Entities() {
			for _, h := range inbox.For(e) {
				left.In(c)[i] -= h.Damage
			}
		}
	})
	sim.Advance(10)
	for i, want := range []int{-5_005_000, 0, -70} {
		simtest.Equal(t, "health", simtest.Get(t, health, victims[i]), want)
	}
}

func TestSignalsArriveAtOnceAndCannotHang(t *testing.T) {
	sim := simtest.New(t, 1)
	signal := systems.NewSignal[string](sim.Schedule, "said")
	var heard []string
	signal.Listen("parrot", func(word string) error {
		if word == "again" || word == "hello" {
			return signal.Emit(map[string]string{"hello": "echo", "again": "again"}[word])
		}
		return nil
	})
	signal.Listen("scribe", func(word string) error {
		heard = append(heard, word)
		return nil
	})
	simtest.Must(t, signal.Emit("hello"))
	simtest.Equal(t, "heard", heard, []string{"echo", "hello"})
	simtest.Fails(t, signal.Emit("again"), "without end")

	sim.Run("blurt", nil, func(systems.Context) error { return signal.Emit("now") })
	simtest.Fails(t, sim.Try(), "emitting the signal said while the fixed phase runs")
}

func TestPublishingFromParallelJobsNeedsAnOutbox(t *testing.T) {
	sim := simtest.New(t, 1)
	mark := soa.Tag(sim.World(), "mark")
	sim.World().Spawn(mark.Zero())
	q := new(soa.Query).With(mark)
	out := systems.NewEvent[int32](sim.Schedule, "ping").Publisher(q.Access())
	sim.Each("shout", q, func(systems.Context, soa.Chunk) { out.Publish(1) })
	simtest.Fails(t, sim.Try(), `"shout" panicked in step 0: systems: parallel jobs would race to publish; give each an outbox`)
}

func TestInboxBeforeItsOnlyPublisherIsRefused(t *testing.T) {
	sim := simtest.New(t, 1)
	ping, reading, writing := systems.NewEvent[int32](sim.Schedule, "ping"), sim.World().NewAccess(), sim.World().NewAccess()
	in, out, seen := ping.Inbox(reading, nil), ping.Publisher(writing), 0
	reader := sim.Run("hear", reading, func(systems.Context) error { seen += len(in.All()); return nil })
	sim.Run("shout", writing, func(systems.Context) error { out.Publish(1); return nil })
	simtest.Fails(t, sim.Try(), `"hear" reads the event "ping" before "shout" publishes it`)
	reader.After("shout")
	sim.Advance(1)
	simtest.Equal(t, "events seen", seen, 1)
	simtest.Panics(t, "Rerun of step 1, which has never run", func() { _ = sim.Rerun(nil) })
}
