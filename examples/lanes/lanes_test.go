package main

import (
	"fmt"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, workers int, settings ...string) (g *game) {
	stage, err := lanes(func(made *game) { g = made }).Start(skein.New(skein.Config{Workers: workers, Seed: 1}), skein.Options{Set: settings})
	must(t, err)
	t.Cleanup(func() { must(t, stage.Stop()) })
	return g
}

func TestEachKindIsBeatenByTheNextAtEqualCost(t *testing.T) {
	for loser := range kinds {
		for side := range uint8(2) {
			g, r, winner := start(t, 1, "income=0"), vec.NewRand(uint64(side), 0, 0, 0), (loser+1)%kinds
			m := g.match.Get()
			m.Sides[0].Money, m.Sides[1].Money = 0, 0
			g.match.Set(m)
			g.recruit(side, winner, 1, 14, &r)
			g.recruit(1-side, loser, 1, 14, &r)
			units, left := new(soa.Query).With(g.unit), [kinds]int{1, 1, 1}
			for step := 0; left[winner] > 0 && left[loser] > 0 && step < 1200; step++ {
				must(t, g.Step())
				left = [kinds]int{}
				for _, e := range units.AppendEntities(nil) {
					u, _ := g.unit.Get(e)
					left[u.Kind]++
				}
			}
			if m = g.match.Get(); left[winner] == 0 || left[loser] > 0 || m.Sides[side].Portal < g.Portal {
				t.Errorf("%s against %s leaves %v, and %v", breeds[winner].name, breeds[loser].name, left, m)
			}
		}
	}
}

func TestComputersPlayToOneWinnerOnAnyWorkers(t *testing.T) {
	if testing.Short() {
		t.Skip("it is too long to emulate")
	}
	var ends []string
	for _, workers := range []int{1, 3} {
		g := start(t, workers, "portal=40")
		for g.match.Get().Winner == 0 && g.Schedule().Steps() < 36_000 {
			must(t, g.Step())
		}
		if ends = append(ends, fmt.Sprint(g.match.Get(), g.Hash())); g.match.Get().Winner == 0 || ends[0] != ends[len(ends)-1] {
			t.Errorf("the matches end as %q", ends)
		}
	}
}

func TestArmiesHaveAGoldenHash(t *testing.T) {
	for _, workers := range []int{1, 4} {
		if workers == 1 && testing.Short() {
			continue
		}
		g := start(t, workers, "armies=2500")
		must(t, g.Run(t.Context(), skein.Loop{Steps: 60}))
		if got := fmt.Sprintf("%016x", g.Hash()); got != "bf49ed6e9f2193db" {
			t.Errorf("the hash is %s", got)
		}
	}
}

func TestEscapeAsksBeforeLeavingAMatch(t *testing.T) {
	g := start(t, 1)
	for i, c := range []struct {
		key   systems.Key
		page  uint32
		steps int32 // of the match so far
	}{
		{systems.KeyEnter, playPage, 1},
		{systems.KeyEscape, leavePage, 3},
		{systems.KeyEscape, playPage, 5},
		{systems.KeyEscape, leavePage, 7},
		{systems.KeyEnter, menuPage, 1},
	} {
		g.Schedule().Device().Press(c.key)
		must(t, g.Step())
		g.Schedule().Device().Release(c.key)
		must(t, g.Step())
		if page, steps := g.ui.Page.Get(), g.match.Get().Steps; page != c.page || steps != c.steps {
			t.Fatalf("after key %d the page is %d at step %d; want %d at step %d", i, page, steps, c.page, c.steps)
		}
	}
}
