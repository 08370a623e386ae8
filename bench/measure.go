package bench

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"time"
)

// A benchmark is a named comparison.
type benchmark struct {
	id, work, baseline string

	// One of these is set.
	prepare func(r *rig) duel
	worstOf []subcase
	custom  func(ctx context.Context, r *rig, rounds int) result // for what is not two sides in turns

	rounds int // unless the user says otherwise; 0 means 21
}

// A subcase is one of the cases of a benchmark that reports the worst of several.
type subcase struct {
	name, about string
	prepare     func(r *rig) duel
}

// cases returns the subcases as benchmarks of their own.
func (b benchmark) cases() (cases []benchmark) {
	for _, v := range b.worstOf {
		cases = append(cases, benchmark{
			id:       b.id + "/" + v.name,
			work:     b.work + ": " + v.about,
			baseline: b.baseline,
			prepare:  v.prepare,
		})
	}
	return cases
}

// A duel is a benchmark, ready to run.
type duel struct {
	items          int // that one run handles
	baselineItems  int // the same for the baseline, if it differs
	ours, baseline side
	inStep         bool // a turn is one run, as runs are long or must keep in step
	finer          int  // multiplies the rounds, for a difference that is small beside the noise
	check          func() error
}

type side struct {
	before func() // not timed; may be nil
	run    func()
	check  func() error // of a result that the duel's own check does not cover; may be nil
}

// result is one benchmark's figures. Times are per item, and medians over the rounds.
type result struct {
	ID         string  `json:"id"`
	Cost       float64 `json:"cost"`
	CostLo     float64 `json:"cost_lo"` // the quartiles of the rounds' costs
	CostHi     float64 `json:"cost_hi"`
	OursNS     float64 `json:"ours_ns"`
	BaselineNS float64 `json:"baseline_ns"`
	Rounds     int     `json:"rounds"`
	Work       string  `json:"work"`
	Baseline   string  `json:"baseline"`

	Cases []result `json:"cases,omitempty"` // of which this is the worst
}

// A turn lasts this long: far above the clock's cost, and short enough that both sides
// of a round meet the same conditions.
const turnTime = 15 * time.Millisecond

// turn returns the nanoseconds that a run takes.
func (s side) turn(once bool) float64 {
	runtime.GC() // neither side pays for the other's garbage
	if !once {
		s.time() // nor for the caches that the other left
	}
	var total time.Duration
	runs := 0
	for start := time.Now(); runs == 0 || !once && time.Since(start) < turnTime; runs++ {
		total += s.time()
	}
	return float64(total) / float64(runs)
}

func (s side) time() time.Duration {
	if s.before != nil {
		s.before()
	}
	start := time.Now()
	s.run()
	return time.Since(start)
}

func (b benchmark) measure(ctx context.Context, rounds int) (result, error) {
	measure := b.measureOne
	if b.worstOf != nil {
		measure = b.measureWorst
	}
	figures, err := measure(ctx, rounds)
	figures.ID = b.id
	figures.Work = b.work
	figures.Baseline = b.baseline
	return figures, err
}

func (b benchmark) measureWorst(ctx context.Context, rounds int) (result, error) {
	var all []result
	for _, each := range b.cases() {
		figures, err := each.measure(ctx, rounds)
		if err != nil {
			return result{}, err
		}
		all = append(all, figures)
	}
	worst := slices.MaxFunc(all, func(a, b result) int { return cmp.Compare(a.Cost, b.Cost) })
	worst.Cases = all
	return worst, nil
}

func (b benchmark) measureOne(ctx context.Context, rounds int) (result, error) {
	debug.FreeOSMemory() // neither side inherits the pages of an earlier benchmark
	r := new(rig)
	defer r.close()
	var figures result
	if b.custom != nil {
		figures = b.custom(ctx, r, rounds)
	} else {
		figures = b.prepare(r).measure(ctx, r, rounds)
	}
	if err := ctx.Err(); err != nil {
		return result{}, err
	}
	if r.err != nil {
		return result{}, fmt.Errorf("%s gave a wrong result: %w", b.id, r.err)
	}
	return figures, nil
}

// measure returns no figures if ctx is cancelled or the rig has an error.
func (d duel) measure(ctx context.Context, r *rig, rounds int) result {
	rounds *= max(1, d.finer)
	var ours, baseline, costs []float64
	for round := -1; round < rounds; round++ {
		if r.err != nil || ctx.Err() != nil {
			return result{}
		}
		var a, b float64
		if round%2 == 0 {
			a = d.ours.turn(d.inStep)
			b = d.baseline.turn(d.inStep)
		} else {
			b = d.baseline.turn(d.inStep)
			a = d.ours.turn(d.inStep)
		}
		if round >= 0 { // the first is for warming up
			a, b = a/float64(d.items), b/float64(cmp.Or(d.baselineItems, d.items))
			ours, baseline, costs = append(ours, a), append(baseline, b), append(costs, a/b)
		}
	}
	for _, check := range []func() error{d.ours.check, d.baseline.check, d.check} {
		if check != nil && r.err == nil {
			r.must(check())
		}
	}
	return result{
		Cost:       quartile(costs, 2),
		CostLo:     quartile(costs, 1),
		CostHi:     quartile(costs, 3),
		OursNS:     quartile(ours, 2),
		BaselineNS: quartile(baseline, 2),
		Rounds:     rounds,
	}
}

func quartile(values []float64, q int) float64 {
	slices.Sort(values)
	return values[((len(values)-1)*q+2)/4]
}
