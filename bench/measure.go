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
	prepare            func(r *rig) duel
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
	debug.FreeOSMemory() // neither side inherits the pages of an earlier benchmark
	r := new(rig)
	defer r.close()
	d := b.prepare(r)
	rounds *= max(1, d.finer)
	var ours, baseline, costs []float64
	for round := -1; round < rounds && r.err == nil; round++ {
		if err := ctx.Err(); err != nil {
			return result{}, err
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
	if r.err != nil {
		return result{}, fmt.Errorf("%s gave a wrong result: %w", b.id, r.err)
	}
	return result{b.id, quartile(costs, 2), quartile(costs, 1), quartile(costs, 3), quartile(ours, 2), quartile(baseline, 2), rounds, b.work, b.baseline}, nil
}

func quartile(values []float64, q int) float64 {
	slices.Sort(values)
	return values[((len(values)-1)*q+2)/4]
}
