// Package stress finds the most entities whose frames hold a budget.
package stress

import (
	"context"
	"math"
)

// Trial is one run at one size. Times are in milliseconds, after warm-up.
type Trial struct {
	Entities int     `json:"entities"`
	Workers  int     `json:"workers"`
	Frames   int     `json:"frames"`
	P50      float64 `json:"p50_ms"`
	P99      float64 `json:"p99_ms"`
	Holds    bool    `json:"holds"`
	Heaviest string  `json:"heaviest_system"`
	Share    float64 `json:"heaviest_share"` // of the frames' work
	Bytes    int64   `json:"bytes"`          // of live memory at the end

	LostShare float64 `json:"lost_share"` // of the workers' time, without a processor
	TooBusy   bool    `json:"too_busy"`   // the machine was, for a verdict
}

// The reasons why a search went no higher.
const (
	ByBudget    = "budget"
	ByMemory    = "memory"
	ByMaximum   = "maximum"
	ByInterrupt = "interrupt"
)

// Search describes a search.
type Search struct {
	Budget        float64 // milliseconds
	Least, Most   int     // entities
	Memory        int64   // bytes
	Frames        int     // in each trial of the search
	ConfirmFrames int     // in the longer trial that confirms the answer

	// Try runs a trial, which it may cut short once that cannot hold.
	Try func(ctx context.Context, entities, frames int) (Trial, error)
}

// Result is what a search found.
type Result struct {
	MaxEntities int     `json:"max_entities"` // 0 if even the least fail
	Confirmed   bool    `json:"confirmed"`    // by a longer run
	LimitedBy   string  `json:"limited_by"`
	Trials      []Trial `json:"trials"`
}

// A search stops once it has the answer to within this share.
const tolerance = 0.06

// Run searches. If ctx ends, it returns what it has along with the error.
func (s Search) Run(ctx context.Context) (Result, error) {
	r := Result{LimitedBy: ByBudget, Trials: []Trial{}}
	err := s.bracket(ctx, &r)
	if err == nil && r.MaxEntities > 0 {
		err = s.confirm(ctx, &r)
	}
	if ctx.Err() != nil {
		r.LimitedBy = ByInterrupt
	}
	return r, err
}

func (s Search) try(ctx context.Context, r *Result, entities, frames int) (Trial, error) {
	t, err := s.Try(ctx, entities, frames)
	if err == nil {
		r.Trials = append(r.Trials, t)
	}
	return t, err
}

// ceiling returns the most entities worth trying after a trial that held, and why.
func (s Search) ceiling(t Trial) (int, string) {
	// Tables grow by doubling and the collector lags, so the peak can be twice what is live.
	if fit := float64(s.Memory) / (2 * float64(max(1, t.Bytes))) * float64(t.Entities); fit < float64(s.Most) {
		return int(fit), ByMemory
	}
	return s.Most, ByMaximum
}

// bracket raises the count until a trial fails, and then bisects between the most that held and the least that failed.
func (s Search) bracket(ctx context.Context, r *Result) error {
	fails := math.MaxInt // the fewest entities that have failed
	for n := s.Least; ; {
		t, err := s.try(ctx, r, n, s.Frames)
		if err == nil && !t.Holds && t.P50 < s.Budget/2 { // more likely a hiccup than the load
			t, err = s.try(ctx, r, n, s.Frames)
		}
		if err != nil {
			return err
		}
		if t.Holds {
			r.MaxEntities = n
		} else {
			fails = n
		}
		best := float64(r.MaxEntities)
		if best == 0 || float64(fails) <= best*(1+tolerance)+1 {
			return nil
		}
		if fails != math.MaxInt {
			n = int(math.Ceil(math.Sqrt(best * float64(fails))))
			continue
		}
		most, why := s.ceiling(t)
		if float64(most) <= best*(1+tolerance) && why == ByMemory || most == r.MaxEntities {
			r.LimitedBy = why
			return nil
		}
		n = min(most, int(math.Ceil(best*min(8, max(1.2, s.Budget/t.P99)))))
	}
}

// confirm backs off until a longer run holds. Many scenarios get dearer as they go.
func (s Search) confirm(ctx context.Context, r *Result) error {
	for n := r.MaxEntities; ; {
		t, err := s.try(ctx, r, n, s.ConfirmFrames)
		if err != nil || t.Holds {
			r.Confirmed = err == nil
			return err
		}
		r.LimitedBy = ByBudget
		if n == s.Least {
			r.MaxEntities = 0
			return nil
		}
		n = max(s.Least, int(float64(n)*min(0.9, max(0.75, s.Budget/t.P99))))
		r.MaxEntities = n
	}
}
