package compiled_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/kernel/kerneltest"
	"github.com/skein/skein/rule"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/compiled"
	"github.com/skein/skein/systems/compiled/internal/sample"
	"github.com/skein/skein/systems/nearby"
	"github.com/skein/skein/vec"
)

func within(radius float32) nearby.Search {
	return nearby.Search{Filter: spatial.Filter{Radius: radius}}
}

func ownRadius(i int) float32 { return []float32{0.3, -1, 0, 1.2, 0.6}[i%5] }

func ownLayer(i int) spatial.Layers { return spatial.Layer(uint8(i % 3)) }

var searches = map[string]nearby.Search{
	"within":         within(0.9),
	"own radii":      {RadiusOf: ownRadius},
	"touching":       {Filter: spatial.Filter{Touching: true}, RadiusOf: ownRadius},
	"layers":         {Filter: spatial.Filter{Radius: 1.1, Ignore: spatial.Layer(1)}, IgnoreOf: ownLayer},
	"few nearest":    {Filter: spatial.Filter{Nearest: 7, Radius: 1}},
	"many nearest":   {Filter: spatial.Filter{Nearest: 40}},
	"nearest of own": {Filter: spatial.Filter{Nearest: 2}, RadiusOf: ownRadius, IgnoreOf: ownLayer},
}

// The oracle is the plain functions, given the lists of package nearby, whose own tests hold it to brute force.
func TestNeighboursAreThoseOfTheIndex(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for name, search := range searches {
			for _, period := range []vec.Vec3{{}, {X: side, Y: side, Z: side}} {
				t.Run(fmt.Sprint(name, period), func(t *testing.T) {
					checkSearch(t, newWorld(t, 700, 3, split), search, period, false)
					checkSearch(t, newWorld(t, 300, 1, whole), search, period, true)
					checkSearch(t, newWorld(t, 1, 1, split), search, period, true)
					checkSearch(t, newWorld(t, 0, 1, split), search, period, false)
				})
			}
		}
	})
}

func checkSearch[V any](t *testing.T, w *world[V], search nearby.Search, period vec.Vec3, twoSets bool) {
	access, config := w.World().NewAccess(), nearby.Config{Period: period}
	index := nearby.New(access.Query(), w.position, config)
	target := index
	if twoSets {
		target = nearby.New(access.Query().Without(w.rare), w.position, config)
		search.Among = target
	}
	var pairs rule.Count
	var lonely []soa.Entity
	meet := sample.NewMeet(index, search, w.unit, w.pull, &pairs, collect(&lonely), w.unit)
	seek := sample.NewSeek(index, search, w.unit, w.unit)

	neighbours := make([][]sample.Other, len(w.entities)) // by number, without their units
	var owners []soa.Entity
	w.Run("list", access, func(ctx systems.Context) error {
		for _, x := range []*nearby.Index{index, target} {
			if err := x.Build(ctx); err != nil {
				return err
			}
		}
		target.SetLayers(ctx, func(i int) uint8 { return uint8(i % 4) })
		target.SetRadii(ctx, func(i int) float32 { return float32(i%3) / 4 })
		index.Search(ctx, search, func(_ systems.Context, b *nearby.Block) {
			for i, near := range b.Neighbours() {
				for k, j := range near.Index {
					place := rule.Neighbour{Offset: near.Offset.At(k), Distance2: near.Distance2[k]}
					neighbours[i] = append(neighbours[i], sample.Other{Entity: target.Entity(int(j)), Neighbour: place})
				}
			}
		})
		for i := range index.Len() {
			owners = append(owners, index.Entity(i))
		}
		return meet.Run(ctx)
	}).Then("seek", seek.Run)

	units, pulls := map[soa.Entity]sample.Unit{}, map[soa.Entity]vec.Vec3{}
	for _, e := range w.entities {
		units[e] = get(w.unit, e)
	}
	w.mustStep(t)

	// pass calls a function for every entity, with its neighbours as they were before.
	pass := func(call func(e soa.Entity, unit *sample.Unit, near rule.Near[sample.Other])) {
		for _, list := range neighbours {
			for k := range list {
				list[k].Unit = units[list[k].Entity]
			}
		}
		for i, e := range owners {
			unit := units[e]
			call(e, &unit, rule.NearOf(neighbours[i]...))
			units[e] = unit
		}
	}
	var wantPairs rule.Count
	pass(func(e soa.Entity, unit *sample.Unit, near rule.Near[sample.Other]) {
		var pull vec.Vec3
		var mark rule.Mark
		sample.Meet(unit, &pull, near, &wantPairs, &mark)
		pulls[e] = pull
		if bool(mark) != slices.Contains(lonely, e) {
			t.Fatalf("the mark of %v should be %v", e, mark)
		}
	})
	pass(func(_ soa.Entity, unit *sample.Unit, near rule.Near[sample.Other]) { sample.Seek(unit, near) })
	for _, e := range w.entities {
		if get(w.unit, e) != units[e] || get(w.pull, e) != pulls[e] {
			t.Fatalf("%v has %+v and %v, want %+v and %v", e, get(w.unit, e), get(w.pull, e), units[e], pulls[e])
		}
	}
	if pairs != wantPairs || len(w.entities) > 1 && pairs.Value() == 0 {
		t.Errorf("%d pairs, want %d", pairs.Value(), wantPairs.Value())
	}
}

func TestOnlyALaneWithAnEntityCanFail(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		w := newWorld(t, 203, 2, split)
		sample.AddShare(w.Schedule, nearby.New(new(soa.Query), w.position, nearby.Config{}), within(side), w.unit)
		w.mustStep(t)
		stray := w.entities[77]
		w.position.Set(stray, vec.Vec3{X: -1000})
		want := fmt.Sprintf("rule Share, for %v: sample.go:127: integer divide by zero", stray)
		if err := w.step(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	})
}

func TestAPassNeedsItsIndexBuilt(t *testing.T) {
	w := newWorld(t, 10, 1, split)
	q := new(soa.Query)
	w.Run("unbuilt", q.Access(), sample.NewShare(nearby.New(q, w.position, nearby.Config{}), within(1), w.unit).Run)
	if err := w.step(); err == nil || !strings.Contains(err.Error(), "call its Build") {
		t.Errorf("got %v", err)
	}
}

func TestAddBuildsEachIndexForAllItsPasses(t *testing.T) {
	w := newWorld(t, 50, 1, split)
	access := w.World().NewAccess()
	search := within(2 * side)
	search.Among = nearby.New(access.Query().With(w.rare), w.position, nearby.Config{})
	index := nearby.New(access.Query().Without(w.rare), w.position, nearby.Config{})
	var first, second rule.Count
	handle := collect(new([]soa.Entity))
	compiled.Add(w.Schedule, "twice",
		sample.NewMeet(index, search, w.unit, w.pull, &first, handle, w.unit),
		sample.NewMeet(index, within(2*side), w.unit, w.pull, &second, handle, w.unit))
	w.mustStep(t)
	if first.Value() != 40*10 || second.Value() != 40*39 {
		t.Errorf("%d and %d pairs", first.Value(), second.Value())
	}
}

func TestTotalsInAnArraySurviveTheTwinTakingOver(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		const radius = 1
		w := newWorld(t, 700, 2, split)
		var got [3]rule.Count
		sample.AddCensus(w.Schedule, nearby.New(new(soa.Query), w.position, nearby.Config{}), within(radius), w.unit,
			&got)
		var want [3]int
		var wealth []float64
		for _, e := range w.entities {
			unit := get(w.unit, e)
			for _, other := range w.entities {
				if other != e && get(w.position, other).Sub(get(w.position, e)).LengthSquared() < radius*radius {
					want[unit.Kind]++
				}
			}
			sample.Census(&unit, rule.NearOf[rule.Neighbour](), new([3]rule.Count))
			wealth = append(wealth, unit.Wealth)
		}
		w.mustStep(t)
		simtest.Equal(t, "pairs by kind", [3]int{got[0].Value(), got[1].Value(), got[2].Value()}, want)
		for i, e := range w.entities {
			simtest.Equal(t, "wealth", get(w.unit, e).Wealth, wealth[i])
		}
	})
}
