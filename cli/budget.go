package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/tool/command"
	"github.com/skein/skein/profiler/report"
)

// A budget limits the 99th percentile of a system's calls, or with no system of frames.
type budget struct {
	system string
	limit  time.Duration
}

func (b *budget) UnmarshalText(text []byte) error {
	value := string(text)
	if i := strings.LastIndex(value, "="); i >= 0 {
		b.system, value = value[:i], value[i+1:]
	}
	var err error
	if b.limit, err = time.ParseDuration(strings.ReplaceAll(value, " ", "")); err != nil || b.limit <= 0 {
		return fmt.Errorf("%q is not a budget; write a time with its unit, such as 8ms or flock.steer=2.5ms", text)
	}
	return nil
}

type budgets []budget

// frame returns the budget for frames, or 0.
func (all budgets) frame() (limit time.Duration) {
	for _, b := range all {
		if b.system == "" {
			limit = b.limit
		}
	}
	return limit
}

// validate refuses a budget that nothing could ever miss.
func (all budgets) validate(app *skein.App, profiling bool) error {
	for _, b := range all {
		switch {
		case b.system == "":
		case !profiling:
			return command.Bad("a budget for %q needs --profiler on", b.system)
		case app.Schedule().System(b.system) == nil:
			return command.Bad("--budget names %q, which is not a system; the schedule command lists them", b.system)
		}
	}
	return nil
}

func (all budgets) check(r *report.Report) error {
	var missed []string
	for _, b := range all {
		what, p99 := "frames", r.FrameMS.P99
		if i := slices.IndexFunc(r.Systems, func(z report.Zone) bool { return z.Name == b.system }); i >= 0 {
			what, p99 = b.system, r.Systems[i].MS.P99
		} else if b.system != "" {
			missed = append(missed, b.system+" ran in no frame, so its budget cannot be checked")
			continue
		}
		if p99 > b.limit.Seconds()*1e3 {
			missed = append(missed, fmt.Sprintf("the 99th percentile of %s is %.3f ms, over the budget of %v", what, p99, b.limit))
		}
	}
	if missed != nil {
		if warning := r.ContentionWarning(); warning != "" {
			return unmetError(strings.Join(missed, "; ") + ". " + warning)
		}
		return unmetError(strings.Join(missed, "; "))
	}
	return nil
}
