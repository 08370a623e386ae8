package systems_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

func nothing(systems.Context) error { return nil }

// journal adds systems that all write one singleton, noting their names.
type journal struct {
	*simtest.Sim
	text soa.Singleton[string]
}

func newJournal(t *testing.T) journal {
	sim := simtest.New(t, 4)
	return journal{sim, soa.NewSingleton(sim.World(), "journal", "", soa.Presentation)}
}

func (j journal) add(name string) *systems.System {
	access := j.World().NewAccess()
	text := soa.WriteSingleton(access, j.text)
	return j.Run(name, access, func(systems.Context) error {
		text.Set(text.Get() + name)
		return nil
	})
}

func (j journal) take() string {
	defer j.text.Set("")
	return j.text.Get()
}

func TestWritersOfOneComponentKeepOneOrder(t *testing.T) {
	j := newJournal(t)
	j.add("z").Late()
	j.add("a")
	j.Run("bystander", nil, nothing)
	j.add("d").After("c")
	j.add("b").Before("d").Then("quiet", nothing)
	j.add("c").After("quiet")
	j.add("0").Early()
	for range 1000 {
		j.Advance(1)
		simtest.Equal(t, "order", j.take(), "0abcdz")
	}
}

func TestSystemsThatDoNotConflictRunSideBySide(t *testing.T) {
	if debug.Enabled {
		t.Skip("debug builds run one system at a time")
	}
	sim := simtest.New(t, 3)
	shared := soa.Whole[int](sim.World(), "shared")
	var arrived atomic.Int32
	for i := range 3 {
		var q soa.Query
		soa.Read(&q, shared)
		soa.Write(&q, soa.Whole[int](sim.World(), fmt.Sprint("own", i)))
		sim.Run(fmt.Sprint(i), q.Access(), func(systems.Context) error {
			arrived.Add(1)
			for deadline := time.Now().Add(time.Minute); arrived.Load() < 3; runtime.Gosched() {
				if time.Now().After(deadline) {
					return errors.New("the others never came")
				}
			}
			return nil
		})
	}
	sim.Advance(1)
}

func TestDescriptionNamesEachWaitAndEachParty(t *testing.T) {
	j := newJournal(t)
	j.add("a")
	j.add("b")
	j.add("c").SetEnabled(false)
	event, sender, reader := systems.NewEvent[int](j.Schedule, "ping"), j.World().NewAccess(), j.World().NewAccess()
	event.Publisher(sender)
	event.Inbox(reader, nil)
	event.Listen("hear", nil, nil)
	j.Run("send", sender, nothing)
	j.Run("read", reader, nothing).After("a")
	j.Sync("sync")
	d, err := j.Describe()
	simtest.Must(t, err)
	simtest.Equal(t, "description", fmt.Sprint(d), "{[{a fixed [] false false} {b fixed [{a both use journal}] false false} "+
		"{c fixed [{b both use journal}] true false} {send fixed [] false false} {read fixed [{send both use event ping} {a told to}] false false} "+
		"{sync fixed [{read exclusive access} {c exclusive access}] false false}] [{ping false [send] [read] [hear]}]}")
}

func TestBadOrderIsAnErrorThatNamesTheSystems(t *testing.T) {
	j := newJournal(t)
	j.add("innocent").After("a")
	j.add("a").After("c")
	j.add("b").After("a").Before("c")
	j.add("c")
	simtest.Fails(t, j.Try(), `cycle: "a" runs after "c" runs after "b" runs after "a"`)

	j = newJournal(t)
	j.add("a").After("typo")
	simtest.Fails(t, j.Try(), `"a" is ordered against "typo", but the fixed phase has no such system`)
}

func TestPhasesConditionsAndSwitches(t *testing.T) {
	j := newJournal(t)
	j.add("S").In(systems.Start)
	j.add("f").In(systems.Frame)
	j.add("E").In(systems.Edit)
	j.add("X").In(systems.Stop)
	j.add("o").If(func(ctx systems.Context) bool { return ctx.Step()%2 == 1 })
	switched := j.add("s")
	j.Run("switch", nil, func(ctx systems.Context) error {
		switched.SetEnabled(ctx.Step() != 1)
		return nil
	}).Before("s")
	simtest.Must(t, j.Start(nil))
	j.Tick(4, 0)
	simtest.Must(t, errors.Join(j.Edit(nil), j.Stop(nil)))
	simtest.Equal(t, "calls", j.take(), "S"+"s"+"os"+""+"os"+"fEX")
}

func TestCommandsApplyAtASyncPointOrAtTheEnd(t *testing.T) {
	sim := simtest.New(t, 2)
	mark, access := soa.Tag(sim.World(), "mark"), sim.World().NewAccess()
	commands := access.Commands()
	var seen []int
	look := func(name string) {
		q := new(soa.Query).With(mark)
		sim.Run(name, q.Access(), func(systems.Context) error {
			seen = append(seen, q.Count())
			return nil
		}).After("spawn")
	}
	sim.Run("spawn", access, func(systems.Context) error {
		commands.At(0).Spawn(mark.Zero())
		return nil
	})
	look("before")
	sim.Sync("sync")
	look("after")
	sim.Advance(2)
	simtest.Equal(t, "counts", seen, []int{0, 1, 1, 2})
}

func TestFrameSystemsCannotChangeTheSimulation(t *testing.T) {
	sim := simtest.New(t, 1)
	var writer soa.Query
	soa.Write(&writer, soa.Whole[int](sim.World(), "health"))
	simtest.Panics(t, `"heal" runs in the frame phase, so it may not write the component "health"`, func() {
		sim.Run("heal", writer.Access(), nothing).In(systems.Frame)
	})
	simtest.Panics(t, "may not be exclusive or have commands", func() { sim.Sync("sync").In(systems.Frame) })

	click, access := systems.NewEvent[int](sim.Schedule, "click"), sim.World().NewAccess()
	click.Publisher(access)
	click.Listen("react", writer.Access(), nil)
	sim.Run("pick", access, nothing).In(systems.Frame)
	simtest.Panics(t, `"react" listens to "click", which is published outside fixed steps`, func() { sim.Advance(1) })
}

func TestPanicNamesTheSystemAndTheStep(t *testing.T) {
	sim := simtest.New(t, 3)
	number := soa.Whole[int](sim.World(), "number")
	sim.World().SpawnBatch(10_000, number.Zero())
	sim.Each("fragile", new(soa.Query).With(number), func(ctx systems.Context, c soa.Chunk) {
		if ctx.Step() == 2 && c.Index() == 3 {
			number.Get(c.Entities()[0])
		}
	})
	sim.Advance(2)
	err := sim.Try()
	simtest.Fails(t, err, `system "fragile" panicked in step 2: soa: component "number" was used directly`)
	if failure, _ := errors.AsType[*systems.Error](err); !strings.Contains(string(failure.Stack), "schedule_test.go") {
		t.Errorf("the stack does not lead to the system:\n%s", failure.Stack)
	}
}

// ecology spawns, draws random numbers, sums and publishes, all from parallel jobs.
func ecology(sim *simtest.Sim) {
	w := sim.World()
	mass, total := soa.Whole[float32](w, "mass"), soa.NewSingleton(w, "total", float32(0))
	deaths := systems.NewEvent[float32](sim.Schedule, "death")
	w.SpawnBatch(4500, mass.With(1))

	var q, all soa.Query
	masses, commands, died := soa.Write(&q, mass), q.Access().Commands(), deaths.Publisher(q.Access())
	sim.Each("live", &q, func(ctx systems.Context, c soa.Chunk) {
		m := masses.In(c)
		for i := int(ctx.Step() % 16); i < len(m); i += 16 {
			r := ctx.Rand(c.Entities()[i], 0)
			if m[i] += r.Float32(); m[i] > 4 {
				commands.For(c).Despawn(c.Entities()[i])
				commands.For(c).Spawn(mass.With(r.Float32()))
				died.For(c).Publish(m[i])
			}
		}
	})
	weighed, sum := soa.Read(&all, mass), soa.WriteSingleton(all.Access(), total)
	var chunks [][]float32
	reducer := jobs.NewReducer(func(_ *jobs.Worker, lo, hi int) (s float32) {
		for _, m := range chunks[lo:hi] {
			s += m[0] + m[len(m)-1]
		}
		return s
	}, func(a, b float32) float32 { return a + b })
	sim.Run("weigh", all.Access(), func(ctx systems.Context) error {
		chunks = chunks[:0]
		for c := range all.Chunks() {
			chunks = append(chunks, weighed.In(c))
		}
		sum.Set(sum.Get() + reducer.Run(ctx.Worker(), len(chunks)))
		return nil
	})
	deaths.Listen("mourn", all.Access(), func(_ systems.Context, events []float32) error {
		for _, m := range events {
			sum.Set(float32(sum.Get()/2) + m)
		}
		return nil
	})
}

func TestAThousandStepsGiveOneHashOnAnyWorkers(t *testing.T) {
	for _, workers := range []int{1, 2, 3, 16} {
		sim := simtest.New(t, workers)
		ecology(sim)
		sim.Advance(1000)
		simtest.Equal(
			t,
			"hash and next entity",
			fmt.Sprintf("%016x %v", sim.Hash(), sim.World().Spawn()),
			"21c7a52534d6062e entity 329v8",
		)
	}
}

func TestModulesInstallOnceAndBringWhatTheyNeed(t *testing.T) {
	installs := 0
	base := systems.NewModule("base", 7, func(_ *systems.Schedule, n int) (int, error) {
		installs++
		return n, nil
	})
	upper := systems.NewModule("upper", 0, func(s *systems.Schedule, n int) (int, error) { return n + base.Use(s), nil })
	s := simtest.New(t, 1).Schedule
	_, err := upper.Install(s, 100)
	simtest.Must(t, err)
	simtest.Equal(t, "handles and installs", []int{upper.Use(s), base.Use(s), installs}, []int{107, 7, 1})
	simtest.Panics(t, `"base" is installed already`, func() { _, _ = base.Install(s, 1) })
}
