package skein_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/cli"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

// game has every kind of state that a snapshot must hold. Each feeds the score.
type game struct {
	*skein.Stage
	gifts     *systems.Orders[int32]
	sounds    int
	cheatStep uint64 // if not 0, the step in which the score gains a point from nowhere
}

func (g *game) setUp(stage *skein.Stage, _ *struct{}) error {
	w, s := stage.World(), stage.Schedule()
	worth, score := soa.Whole[uint64](w, "worth"), soa.NewSingleton(w, "score", uint64(0))
	echo := systems.NewEvent[uint64](s, "echo")
	g.gifts = systems.NewOrders[int32](s, "gift")
	w.SpawnBatch(stage.Entities(), worth.With(1))

	access := w.NewAccess()
	total, commands, echoes := soa.WriteSingleton(access, score), access.Commands(), echo.Publisher(access)
	add := func(n uint64) { total.Set(total.Get()*31 + n) }
	changed := access.Query().Changed(worth)
	s.Run("audit", access, func(systems.Context) error {
		for c := range changed.Chunks() {
			add(uint64(c.Len()))
		}
		return nil
	})
	bonus := s.Run("bonus", access, func(systems.Context) error { add(5); return nil })
	s.Run("play", access, func(ctx systems.Context) error {
		if r := ctx.Rand(soa.Entity{}, 0); ctx.Input().Down(systems.KeySpace) && r.IntN(3) == 0 {
			commands.At(0).Spawn(worth.With(total.Get()))
		}
		if ctx.Input().Pressed(systems.KeySpace) {
			echoes.Publish(12)
			bonus.SetEnabled(!bonus.Enabled())
		}
		if g.cheatStep != 0 && ctx.Step() == g.cheatStep {
			add(1)
		}
		for _, gift := range g.gifts.Current() {
			add(uint64(gift.Value))
		}
		return nil
	})
	echo.Listen("echo again", access, func(ctx systems.Context, events []uint64) error {
		for _, n := range events {
			if add(n); n > 0 {
				echoes.Publish(n - 1)
			}
		}
		if !ctx.Rerun() {
			g.sounds++
		}
		return nil
	})
	return nil
}

func newGame(t *testing.T, saved *skein.SavedRun) (*game, error) {
	g := new(game)
	stage, err := skein.Define(skein.Recipe[struct{}]{Name: "game", Entities: 3, Setup: g.setUp}).Start(skein.New(skein.Config{Workers: 2, Seed: 9}), skein.Options{Resume: saved})
	if g.Stage = stage; err == nil {
		t.Cleanup(func() { simtest.Must(t, stage.Stop()) })
	}
	return g, err
}

func freshGame(t *testing.T) *game {
	g, err := newGame(t, nil)
	simtest.Must(t, err)
	return g
}

// play runs up to a step, holding the space bar down in the middle of every 40.
func (g *game) play(t *testing.T, until uint64, after func()) {
	for s := g.Schedule(); s.Steps() < until; after() {
		switch s.Steps() % 40 {
		case 15:
			s.Device().Press(systems.KeySpace)
		case 30:
			s.Device().Release(systems.KeySpace)
		}
		simtest.Must(t, g.Step())
	}
}

func (g *game) outcome() string { return fmt.Sprintf("%016x %v", g.Hash(), g.World().Spawn()) }

func TestRollingBackAtEveryStepEndsLikeAnUnbrokenRun(t *testing.T) {
	const depth, steps = 8, 200
	unbroken, rolled := freshGame(t), freshGame(t)
	for step := range uint64(steps - depth + 1) {
		simtest.Must(t, unbroken.gifts.Submit(step, 1, int32(step)))
	}
	unbroken.play(t, steps, func() {})

	var ring [depth + 1]skein.Snapshot
	save := func() { rolled.Save(&ring[rolled.Schedule().Steps()%(depth+1)]) }
	save()
	rolled.play(t, steps, func() {
		save()
		if now := rolled.Schedule().Steps(); now >= depth {
			simtest.Must(t, rolled.gifts.Submit(now-depth, 1, int32(now-depth))) // it comes late
			rolled.Restore(&ring[(now-depth)%(depth+1)])
			for range depth {
				simtest.Must(t, rolled.Rerun())
				save()
			}
		}
	})
	simtest.Equal(t, "outcome and sounds", fmt.Sprint(rolled.outcome(), rolled.sounds), fmt.Sprint(unbroken.outcome(), unbroken.sounds))
}

func resume(t *testing.T, file []byte) (*game, error) {
	saved, err := skein.OpenSnapshot("saved", bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	return newGame(t, saved)
}

// At step 500 the key is held, an event is pending and a system is off.
func TestVersion1SnapshotGoesOnLikeAnUnbrokenRun(t *testing.T) {
	unbroken := freshGame(t)
	var now bytes.Buffer
	unbroken.play(t, 500, func() {})
	simtest.Must(t, unbroken.WriteSnapshot(&now))
	stored, err := os.ReadFile("testdata/v1.snapshot")
	simtest.Must(t, err)
	unbroken.play(t, 1000, func() {})
	want := unbroken.outcome()

	for _, file := range [][]byte{now.Bytes(), stored} {
		resumed, err := resume(t, file)
		simtest.Must(t, err)
		resumed.play(t, 1000, func() {})
		simtest.Equal(t, "outcome", resumed.outcome(), want)
	}
	for i := 0; i < len(stored); i += 7 {
		_, err := resume(t, stored[:i])
		simtest.Fails(t, err, "saved: ")
		_, err = resume(t, append(append(bytes.Clone(stored[:i]), ^stored[i]), stored[i+1:]...))
		simtest.Fails(t, err, "saved: ")
	}
}

// replay runs a tape of the game through the command line, after tamper has changed the game.
func replay(t *testing.T, tamper func(g *game), args ...string) (status int, messages string) {
	setUp := func(stage *skein.Stage, p *struct{}) error {
		g := &game{Stage: stage}
		tamper(g)
		return g.setUp(stage, p)
	}
	scenario := skein.Define(skein.Recipe[struct{}]{Name: "game", Entities: 3, Setup: setUp})
	program := cli.Program{Name: "test", Scenarios: []*skein.Scenario{scenario}}
	var stderr strings.Builder
	status = program.Run(t.Context(), append([]string{"run", "game", "--replay"}, args...), io.Discard, &stderr)
	return status, stderr.String()
}

// The stored replay has 40 steps, in which the space bar goes down and up and a gift arrives.
func TestVersion1ReplayRepeatsKeysAndOrders(t *testing.T) {
	pressSpace := func(g *game) { g.Schedule().Device().Press(systems.KeySpace) } // which a replay must ignore
	cheat := func(g *game) { g.cheatStep = 39 }
	again := filepath.Join(t.TempDir(), "again.replay")
	for _, args := range [][]string{{"testdata/v1.replay", "--record", again}, {again}} {
		if status, messages := replay(t, pressSpace, args...); status != 0 {
			t.Fatalf("%v ends with status %d: %s", args, status, messages)
		}
	}
	status, messages := replay(t, cheat, again)
	want := `in step 39: the component "score" differs`
	if status != 3 || !strings.Contains(messages, want) {
		t.Errorf("a run that cheats ends with status %d and %q; want 3 and %q", status, messages, want)
	}
}

func TestRestoreRollsBackTheNumberOfEntities(t *testing.T) {
	stage := startWith(t, skein.Options{}, func(stage *skein.Stage) { stage.OnResize(func(int) error { return nil }) })
	var snapshot skein.Snapshot
	stage.Save(&snapshot)
	simtest.Must(t, stage.Resize(50))
	simtest.Must(t, stage.Step())
	resized := stage.Entities()
	stage.Restore(&snapshot)
	simtest.Equal(t, "entities", []int{resized, stage.Entities()}, []int{50, 2})
}

// addTribes sets up lists, a relation and observers that all feed each other.
func addTribes(stage *skein.Stage) {
	w, s := stage.World(), stage.Schedule()
	chief, mourned := soa.Whole[soa.Entity](w, "chief"), soa.List[soa.Entity](w, "mourned")
	tribes := soa.NewRelation(chief).SetPolicy(soa.DespawnSource)
	bard := w.Spawn(mourned.Zero())
	w.SpawnBatch(3000, chief.Zero())

	q := new(soa.Query).With(chief)
	followers, commands := soa.ReadRelation(q.Access(), tribes), q.Access().Commands()
	s.Each("live", q, func(ctx systems.Context, c soa.Chunk) {
		for _, e := range c.Entities() {
			switch r := ctx.Rand(e, 0); {
			case r.IntN(30) == 0:
				commands.For(c).Despawn(e)
			case r.IntN(10) == 0 && followers.Count(e) < 2:
				commands.For(c).Spawn(chief.With(e))
			}
		}
	})
	access := w.NewAccess()
	members := access.Query().With(chief)
	song, revenge := soa.WriteLookup(access, mourned), access.Commands()
	systems.Observe(
		s,
		"died",
		soa.Despawned(w),
	).Listen(
		"mourn",
		access,
		func(_ systems.Context, dead []soa.Entity) error {
			soa.Append(song, bard, dead...)
			for row := range members.Rows() {
				revenge.At(0).Despawn(row.Entity()) // a death that waits for the next step
				break
			}
			return nil
		},
	)
}

func TestListsRelationsAndObserversRollBackAndResume(t *testing.T) {
	const depth, steps = 4, 40
	unbroken, rolled := startWith(t, skein.Options{}, addTribes), startWith(t, skein.Options{}, addTribes)
	var snapshot skein.Snapshot
	for range steps / depth {
		rolled.Save(&snapshot)
		for range depth {
			simtest.Must(t, errors.Join(unbroken.Step(), rolled.Step()))
		}
		rolled.Restore(&snapshot)
		for range depth {
			simtest.Must(t, rolled.Rerun())
		}
		simtest.Equal(t, "hash", rolled.Hash(), unbroken.Hash())
	}

	var file bytes.Buffer
	simtest.Must(t, rolled.WriteSnapshot(&file))
	saved, err := skein.OpenSnapshot("saved", &file)
	simtest.Must(t, err)
	resumed := startWith(t, skein.Options{Resume: saved}, addTribes)
	for range depth {
		simtest.Must(t, errors.Join(unbroken.Step(), resumed.Step()))
	}
	simtest.Equal(t, "hash after resuming", resumed.Hash(), unbroken.Hash())
	mourned := soa.List[soa.Entity](resumed.World(), "mourned")
	bard := new(soa.Query).With(mourned).AppendEntities(nil)[0]
	simtest.Equal(t, "whether thousands have died", len(simtest.Get(t, mourned, bard)) > 2000, true)
}
