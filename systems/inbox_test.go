package systems_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/goroutine"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

type letter struct {
	To     soa.Entity
	Number int
}

func addressee(l *letter) soa.Entity { return l.To }

// addresses returns handles of which many share an index, among them the dead and the zero Entity.
func addresses(w *soa.World) []soa.Entity {
	all := append([]soa.Entity{{}}, w.SpawnBatch(3000)...)
	for i := 1; i < 1500; i += 7 {
		w.Despawn(all[i])
		all = append(all, w.Spawn())
	}
	return all
}

func TestInboxAgreesWithAMap(t *testing.T) {
	sim := simtest.New(t, 4)
	everyone := addresses(sim.World())
	post := systems.NewEvent[letter](sim.Schedule, "letter")
	sending, reading := sim.World().NewAccess(), sim.World().NewAccess()
	out, in := post.Publisher(sending), post.Inbox(reading, addressee)
	var sent []letter
	sim.Run("send", sending, func(systems.Context) error {
		for _, l := range sent {
			out.Publish(l)
		}
		return nil
	})
	got := map[soa.Entity][]letter{}
	sim.Run("read", reading, func(systems.Context) error {
		for _, e := range everyone {
			got[e] = slices.Clone(in.For(e))
		}
		return nil
	})

	rapid.Check(t, func(g *rapid.T) {
		first := rapid.IntRange(0, len(everyone)-1).Draw(g, "first")
		targets := everyone[first:rapid.IntRange(first+1, len(everyone)).Draw(g, "end")]
		random := vec.NewRand(rapid.Uint64().Draw(g, "seed"), 0, 0, 0)
		want := map[soa.Entity][]letter{}
		sent = sent[:0]
		for i := range rapid.SampledFrom([]int{0, 1, 2, 50, 900, 12_000}).Draw(g, "letters") {
			l := letter{To: targets[random.IntN(len(targets))], Number: i}
			sent = append(sent, l)
			want[l.To] = append(want[l.To], l)
		}
		sim.Advance(1)
		for _, e := range everyone {
			if !slices.Equal(got[e], want[e]) {
				g.Fatalf("%v got %v; want %v", e, got[e], want[e])
			}
		}
	})
}

// readAll adds a system that gathers what its inbox shows it.
func readAll(sim *simtest.Sim, event *systems.Event[int]) (*systems.System, *[]int) {
	var all []int
	access := sim.World().NewAccess()
	in := event.Inbox(access, nil)
	return sim.Run("read", access, func(systems.Context) error {
		all = append(all, in.All()...)
		return nil
	}), &all
}

func TestFrameInboxGetsEachStepsEventsOnceAtAnyFrameRate(t *testing.T) {
	sim := simtest.New(t, 2)
	event := count(sim, 1)
	reader, got := readAll(sim, event)
	reader.In(systems.Frame)
	heard := collect(event)
	sim.Tick(2, 0)
	sim.Tick(0, 0)
	event.Publish(-1)
	sim.Tick(3, 0)
	simtest.Equal(
		t,
		"what the inbox and the listener got",
		[][]int{*got, *heard},
		[][]int{{1, 2, 3, 4, 5, -1}, {1, 2, 3, 4, 5, -1}},
	)

	var state systems.State
	sim.Save(&state)
	sim.Tick(1, 0)
	sim.Restore(&state)
	simtest.Must(t, sim.Rerun(nil))
	sim.Tick(0, 0)
	simtest.Equal(t, "after a rerun", (*got)[6:], []int{6})
}

func TestInboxThatCouldNeverSeeAnEventIsRefused(t *testing.T) {
	for phase, want := range map[systems.Phase]string{
		systems.Start: `"count" publishes it in the start phase, and so it would never see one; put them in one phase`,
		systems.Frame: `a frame reaches the simulation through Orders`,
	} {
		sim := simtest.New(t, 1)
		readAll(sim, count(sim, 1))
		sim.System("count").In(phase)
		simtest.Fails(t, sim.Try(), want)
	}

	sim := simtest.New(t, 1)
	event, access := count(sim, 1), sim.World().NewAccess()
	event.Inbox(access, nil)
	event.Listen("late", access, func(systems.Context, []int) error { return nil })
	simtest.Fails(t, sim.Try(), `listener "late" has an inbox for the event "number"`)
}

func TestConditionSeesItsSystemsInbox(t *testing.T) {
	sim := simtest.New(t, 1)
	access, runs := sim.World().NewAccess(), 0
	in := count(sim, 1).Inbox(access, nil)
	sim.Run("read", access, func(systems.Context) error {
		runs++
		return nil
	}).If(func(systems.Context) bool { return slices.Contains(in.All(), 2) })
	sim.Advance(2)
	simtest.Equal(t, "runs", runs, 1)
}

func TestHandlesOfAFixedSystemAreRefusedToAFrameSystem(t *testing.T) {
	type handles struct {
		commands *soa.Commands
		out      *systems.Publisher[int]
		outbox   *systems.Outbox[int]
		in       *systems.Inbox[int]
	}
	for name, misuse := range map[string]func(h *handles){
		"commands":    func(h *handles) { h.commands.At(0).Spawn() },
		"publisher":   func(h *handles) { h.out.Publish(1) },
		"outbox":      func(h *handles) { h.out.At(0) },
		"kept outbox": func(h *handles) { h.outbox.Publish(1) },
		"inbox":       func(h *handles) { h.in.All() },
	} {
		t.Run(name, func(t *testing.T) {
			sim := simtest.New(t, 2)
			event, access := systems.NewEvent[int](sim.Schedule, "number"), sim.World().NewAccess()
			h := &handles{commands: access.Commands(), out: event.Publisher(access), in: event.Inbox(access, nil)}
			sim.Run("owner", access, func(systems.Context) error {
				h.outbox = h.out.At(0)
				return nil
			})
			sim.Run("menu", nil, func(systems.Context) error {
				misuse(h)
				return nil
			}).In(systems.Frame)
			sim.Advance(1)
			simtest.Fails(t, sim.Frame(nil, 0, 0), "another system's access")
		})
	}
}

func TestAPublisherIsRefusedBetweenSteps(t *testing.T) {
	sim := simtest.New(t, 2)
	access := sim.World().NewAccess()
	out := systems.NewEvent[int](sim.Schedule, "number").Publisher(access)
	sim.Run("owner", access, func(systems.Context) error { return nil })
	sim.Advance(1)
	simtest.Panics(t, "use Event.Publish there", func() { out.Publish(1) })
	simtest.Panics(t, "use Event.Publish there", func() { out.At(0) })
}

func TestJobsThatShareAnOutboxAreCaughtOnOneWorker(t *testing.T) {
	if goroutine.ID() == 0 {
		t.Skip("this build cannot tell one job from another")
	}
	for _, handedOut := range []bool{false, true} {
		sim := simtest.New(t, 1)
		mark := soa.Tag(sim.World(), "mark")
		sim.World().SpawnBatch(5000, mark.Zero())
		q := new(soa.Query).With(mark)
		out := systems.NewEvent[int](sim.Schedule, "number").Publisher(q.Access())
		sim.Run("shout", q.Access(), func(ctx systems.Context) error {
			shared := out.At(7)
			q.Each(ctx.Worker(), func(*jobs.Worker, soa.Chunk) {
				if !handedOut {
					shared = out.At(7)
				}
				shared.Publish(1)
			})
			return nil
		})
		simtest.Fails(t, sim.Try(), "two parallel jobs publish under the key 7")
	}
}

func TestObservedChangesReachListenersAndSnapshots(t *testing.T) {
	sim := simtest.New(t, 2)
	w := sim.World()
	burning := soa.Tag(w, "burning")
	lit := systems.Observe(sim.Schedule, "lit", soa.Added(burning))
	burnt := collect(systems.Observe(sim.Schedule, "burnt", soa.Despawned(w)))
	access := w.NewAccess()
	commands := access.Commands()
	lit.Listen("consume", access, func(_ systems.Context, entities []soa.Entity) error {
		for _, e := range entities {
			commands.At(0).Despawn(e)
		}
		return nil
	})
	e := w.Spawn(burning.Zero())
	sim.Advance(1)
	simtest.Equal(t, "deaths that a listener's commands have caused", len(*burnt), 0)

	var world soa.Snapshot
	var state systems.State
	w.Save(&world)
	sim.Save(&state)
	sim.Advance(1)
	w.Despawn(w.Spawn()) // which the rollback undoes
	w.Restore(&world)
	sim.Restore(&state)
	sim.Advance(1)
	simtest.Equal(t, "deaths, before and after a rollback", *burnt, []soa.Entity{e, e})
	simtest.Panics(t, "can have no Inbox; use Listen", func() { lit.Inbox(access, nil) })
}
