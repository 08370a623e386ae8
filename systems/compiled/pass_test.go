package compiled_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/skein/skein/internal/kernel/kerneltest"
	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/rule"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/compiled"
	"github.com/skein/skein/systems/compiled/internal/sample"
	"github.com/skein/skein/systems/nearby"
	"github.com/skein/skein/vec"
)

var env = sample.Env{Drain: []float32{1, 3, 20}}

type totals struct {
	wealth  rule.Sum[float64]
	awake   rule.Count
	weakest rule.Least[float32]
	most    rule.Greatest[int32]
}

func (w *world[V]) addAge(q *soa.Query, into *totals, died func(systems.Context, []soa.Row) error) {
	sample.AddAge(w.Schedule, q, &env, w.position, w.unit, &into.wealth, &into.awake, &into.weakest, &into.most, died)
}

func TestARuleDoesWhatItsFunctionDoes(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for _, n := range []int{0, 1, 37, 5000} {
			checkAge(t, newWorld(t, n, 3, split))
			checkAge(t, newWorld(t, n, 1, whole))
		}
	})
}

func checkAge[V any](t *testing.T, w *world[V]) {
	var got totals
	var died []soa.Entity
	q := new(soa.Query)
	w.addAge(q, &got, collect(&died))
	for number := range uint64(3) {
		var want totals
		var wantDied []soa.Entity
		units := map[soa.Entity]sample.Unit{}
		for _, e := range q.AppendEntities(nil) {
			unit, mark := get(w.unit, e), rule.Mark(false)
			step := rule.Step{Seed: seed, Number: number, Dt: 1 / float32(w.Rate())}
			sample.Age(&env, step, e, get(w.position, e), &unit, &want.wealth, &want.awake, &want.weakest, &want.most,
				&mark)
			units[e] = unit
			if mark {
				wantDied = append(wantDied, e)
			}
		}
		w.mustStep(t)
		for e, unit := range units {
			if get(w.unit, e) != unit {
				t.Fatalf("%v is %+v, want %+v", e, get(w.unit, e), unit)
			}
		}
		if math.Abs(got.wealth.Value()-want.wealth.Value()) < 1e-6 { // a total adds in another order
			want.wealth = got.wealth
		}
		if got != want || !slices.Equal(died, wantDied) {
			t.Fatalf("totals %+v and %d marks, want %+v and %d", got, len(died), want, len(wantDied))
		}
	}
}

func TestTotalsAreTheSameOnAnyWorkersAndKernel(t *testing.T) {
	var results []totals
	kerneltest.Each(t, func(t *testing.T) {
		for _, workers := range []int{1, 4} {
			var got totals
			w := newWorld(t, 9000, workers, split)
			w.addAge(new(soa.Query), &got, collect(new([]soa.Entity)))
			w.mustStep(t)
			results = append(results, got)
		}
	})
	if distinct := slices.Compact(results); len(distinct) != 1 {
		t.Errorf("totals differ: %+v", distinct)
	}
}

func TestAQueryChoosesTheEntities(t *testing.T) {
	w := newWorld(t, 100, 1, split)
	w.addAge(new(soa.Query).With(w.rare), new(totals), collect(new([]soa.Entity)))
	w.mustStep(t)
	aged := 0
	for _, e := range w.entities {
		if get(w.unit, e).Target == e {
			aged++
			if !w.rare.Has(e) {
				t.Errorf("%v is outside the query", e)
			}
		}
	}
	if aged == 0 {
		t.Error("the rule ran for none")
	}
}

func TestAFaultNamesTheFirstEntityAndTheLine(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		w := newWorld(t, 6000, 4, whole)
		w.addAge(new(soa.Query), new(totals), collect(new([]soa.Entity)))
		w.unit.Set(w.entities[11], sample.Unit{Kind: 200}) // asleep, so it never indexes the table
		w.mustStep(t)
		w.unit.Set(w.entities[11], sample.Unit{})
		for _, i := range []int{5001, 72} {
			w.unit.Set(w.entities[i], sample.Unit{Kind: 3, Awake: true})
		}
		want := fmt.Sprintf("rule Age, for %v: sample.go:63: index out of range", w.entities[72])
		if err := w.step(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	})
}

func TestAHandlerCanDespawnOrFail(t *testing.T) {
	w := newWorld(t, 500, 2, split)
	q := new(soa.Query)
	commands, despawned := q.Access().Commands(), 0
	var failure error
	w.addAge(q, new(totals), func(_ systems.Context, marked []soa.Row) error {
		for _, row := range marked {
			commands.At(0).Despawn(row.Entity())
		}
		despawned += len(marked)
		return failure
	})
	w.mustStep(t)
	if despawned == 0 || w.World().Len() != 500-despawned {
		t.Errorf("%d are left after %d were marked", w.World().Len(), despawned)
	}
	failure = errors.New("no more")
	if err := w.step(); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}

func TestASteadyStepAllocatesNothing(t *testing.T) {
	if debug.Enabled {
		t.Skip("a debug build allocates to audit each access")
	}
	w := newWorld(t, 3000, 1, split)
	ignore := func(systems.Context, []soa.Row) error { return nil }
	w.addAge(new(soa.Query), new(totals), ignore)
	index := nearby.New(new(soa.Query), w.position, nearby.Config{})
	sample.AddMeet(w.Schedule, index, within(0.5), w.unit, w.pull, new(rule.Count), ignore, w.unit)
	positions := vec.Vec3s{X: make([]float32, 99), Y: make([]float32, 99), Z: make([]float32, 99)}
	w.pool.Do(func(worker *jobs.Worker) {
		step := func() {
			if err := w.Step(worker); err != nil {
				t.Error(err)
			}
			sample.DriftSlices(rule.Step{}, positions, positions.Y)
		}
		for range 20 {
			step()
		}
		if allocations := testing.AllocsPerRun(20, step); allocations > 0 {
			t.Errorf("%v allocations a step", allocations)
		}
	})
}

func TestMisuseIsRefusedWithARemedy(t *testing.T) {
	w := newWorld(t, 10, 1, split)
	var sum totals
	handle := collect(new([]soa.Entity))
	share := func() *compiled.Pass {
		return sample.NewShare(nearby.New(new(soa.Query), w.position, nearby.Config{}), within(1), w.unit)
	}
	for want, misuse := range map[string]func(){
		"its env is nil": func() {
			sample.NewAge(new(soa.Query), nil, w.position, w.unit,
				&sum.wealth, &sum.awake, &sum.weakest, &sum.most, handle)
		},
		"the total of a rule is nil":   func() { compiled.Total[rule.Count]((*rule.Count)(nil)) },
		"marks is nil":                 func() { compiled.Mark(nil) },
		"the sparse component":         func() { compiled.Read(soa.Sparse[float32](w.World(), "seldom")) },
		"differ in their access":       func() { compiled.Add(w.Schedule, "two", share(), share()) },
		"has no pass":                  func() { compiled.Add(w.Schedule, "none") },
		"slices have 0 and 2 elements": func() { sample.DriftSlices(rule.Step{}, vec.Vec3s{}, make([]float32, 2)) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %s, want %s", got, want)
				}
			}()
			misuse()
		}()
	}
}
