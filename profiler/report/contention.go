package report

import (
	"fmt"
	"strings"

	"github.com/skein/skein/profiler"
)

// Contention says how much of the time in which workers were awake they really had a processor. It is
// [profiler.Contention] as a report gives it.
type Contention struct {
	LostShare   float64 `json:"lost_share"`   // LostMS divided by MeasuredMS
	MeasuredMS  float64 `json:"measured_ms"`  // of all workers; 0 if the run was too short, or the system cannot tell
	ProcessorMS float64 `json:"processor_ms"` // the part of that with a processor
	LostMS      float64 `json:"lost_ms"`      // the rest
	BlockedMS   float64 `json:"blocked_ms"`   // the part of that in which the program itself slept or waited
	TooBusy     bool    `json:"too_busy"`     // for a verdict on the timings
}

func contentionOf(c profiler.Contention) Contention {
	return Contention{
		LostShare:   c.LostShare(),
		MeasuredMS:  ms(c.Measured),
		ProcessorMS: ms(c.Measured - c.Lost),
		LostMS:      ms(c.Lost),
		BlockedMS:   ms(c.Blocked),
		TooBusy:     c.TooBusy(),
	}
}

// ContentionWarning returns a sentence that says so if the machine was too busy for the timings to be trusted, and
// otherwise "".
func (r *Report) ContentionWarning() string {
	if !r.Contention.TooBusy {
		return ""
	}
	text := fmt.Sprintf("The machine was too busy for a verdict: the workers had no processor for %s of their time",
		percent(r.Contention.LostShare))
	if cores := r.Machine.Cores; cores > 0 && len(r.Lanes) > cores {
		return text + fmt.Sprintf(", as there are %d of them on %s.", len(r.Lanes), plural(cores, "core"))
	}
	return text + ", and any system may look slow for that."
}

func (c Contention) fact() string {
	if c.MeasuredMS == 0 {
		return ""
	}
	text := fmt.Sprintf("the workers had one for %s of the %s ms that they were awake",
		percent(1-c.LostShare), millis(c.MeasuredMS))
	if c.BlockedMS > c.MeasuredMS/20 {
		text += fmt.Sprintf("; for %s ms the program itself slept or waited", millis(c.BlockedMS))
	}
	return text
}

// gpuPass returns the pass of the renderer that a counter times, if it does.
func gpuPass(counter string) (pass string, ok bool) {
	pass, ok = strings.CutPrefix(counter, "gpu ")
	pass, timed := strings.CutSuffix(pass, " ns")
	return pass, ok && timed
}

// meanWhereMeasured returns a counter's mean over the recent frames in which it is not 0.
// The GPU's times come late, and some not at all.
func (r *Report) meanWhereMeasured(counter int) float64 {
	var total, frames int64
	for _, f := range r.capture.Recent {
		if n := f.Counters[counter]; n != 0 {
			total += n
			frames++
		}
	}
	return ratio(total, frames)
}
