package bench

import (
	"fmt"
	"runtime"
	"time"

	"github.com/skein/skein/internal/platform/cputime"
)

// load follows how busy the machine is with other programs. Benchmarks use any number of threads, so their own
// processor time would not tell. It probes between them instead.
type load struct {
	LostShare float64 `json:"lost_share"` // the mean of the probes
	TooBusy   bool    `json:"too_busy"`

	probes int
	last   time.Time
}

// sample probes, at most once a second.
func (l *load) sample() {
	if time.Since(l.last) < time.Second {
		return
	}
	lost, ok := cputime.Probe(min(runtime.GOMAXPROCS(0), runtime.NumCPU()))
	if !ok {
		return
	}
	l.probes++
	l.LostShare += (lost - l.LostShare) / float64(l.probes)
	l.TooBusy = l.LostShare > cputime.BusyShare
	l.last = time.Now()
}

// warning returns "" unless the machine was too busy.
func (l *load) warning() string {
	if !l.TooBusy {
		return ""
	}
	return fmt.Sprintf("The machine was too busy for a verdict: other programs took %.0f%% of its processors.",
		100*l.LostShare)
}
