package profiler

import (
	"math"
	"time"

	"github.com/skein/skein/internal/platform/cputime"
)

// Goroutines move between threads, so no thread's clock follows a worker. The process's clock serves instead: a worker
// that is awake either works or spins, so the workers' time awake should all be processor time. What is missing was
// lost. The collector and other goroutines add processor time of their own, so the figure errs on the low side.
//
//	frames      [ frame ] [ frame | wait      | ] [ frame ]
//	stretches   ├─────────────────┤           ├───────────┤      each end is one system call
//
// A stretch runs on through a short pause, and ends at the first pause after it has become long enough.

const (
	shortestStretch = 250 * time.Microsecond // beside which a system call costs little
	longestPause    = 50 * time.Microsecond
)

// Contention says how much of the time in which workers were awake they spent without a processor, as when other
// programs keep the machine busy. Each duration is a sum over all workers.
type Contention struct {
	Measured time.Duration `json:"measured"` // their time awake, as far as it was measured
	Lost     time.Duration `json:"lost"`     // the part of that without a processor

	// Blocked is the part of Lost in stretches where some thread slept and none was preempted. That is the program's
	// own doing, such as a system that waits for a file.
	Blocked time.Duration `json:"blocked,omitempty"`
}

// LostShare returns Lost divided by Measured, from 0 to 1. It is 0 if nothing was measured.
func (c Contention) LostShare() float64 { return float64(c.Lost) / float64(max(1, c.Measured)) }

// TooBusy reports whether so much went to other programs that the timings deserve no verdict.
func (c Contention) TooBusy() bool {
	return c.Measured >= cputime.ShortestSample && float64(c.Lost-c.Blocked) > cputime.BusyShare*float64(c.Measured)
}

// Since returns the contention between an earlier reading of the same profiler and this one.
func (c Contention) Since(earlier Contention) Contention {
	return Contention{
		Measured: c.Measured - earlier.Measured,
		Lost:     c.Lost - earlier.Lost,
		Blocked:  c.Blocked - earlier.Blocked,
	}
}

func (c *Contention) add(other Contention) {
	c.Measured += other.Measured
	c.Lost += other.Lost
	c.Blocked += other.Blocked
}

type contentionMeter struct {
	off bool

	// These are from the start of the stretch.
	began  time.Duration
	usage  cputime.Usage
	asleep time.Duration

	paused time.Duration // when work last stopped
	frame  Contention    // since the last frame's end

	// The process's clock lags, so one stretch may get another's time. A surplus is kept for the next to draw on.
	surplus, mostSurplus time.Duration
}

func (p *Profiler) initContention() {
	_, readable := cputime.Read()
	p.contention = contentionMeter{
		off:         !readable || p.config.Clock != nil,
		paused:      -time.Hour,
		mostSurplus: time.Duration(float64(cputime.Lag) * math.Sqrt(float64(len(p.lanes)))),
	}
}

// asleep returns a total that grows by the time in which the lanes' workers were not awake.
func (p *Profiler) asleep(now time.Duration) time.Duration {
	if p.config.Asleep != nil {
		return p.config.Asleep()
	}
	var total time.Duration
	for _, l := range p.lanes[1:] {
		total += now - l.stats.Busy
	}
	return total
}

// resumeWork begins a new stretch, unless the pause was short.
func (p *Profiler) resumeWork(now time.Duration) {
	if m := &p.contention; !m.off && now-m.paused > longestPause {
		m.began = now
		m.usage, _ = cputime.Read() // it has worked once
		m.asleep = p.asleep(now)
	}
}

// pauseWork ends the stretch, unless that is short.
func (p *Profiler) pauseWork(now time.Duration) {
	m := &p.contention
	m.paused = now
	if m.off || now-m.began < shortestStretch {
		return
	}
	usage, _ := cputime.Read() // it has worked once
	asleep := p.asleep(now)
	awake := max(0, time.Duration(len(p.lanes))*(now-m.began)-(asleep-m.asleep))
	balance := m.surplus + usage.CPU - m.usage.CPU - awake
	stretch := Contention{Measured: awake, Lost: min(max(0, -balance), awake)}
	if usage.Preempted == m.usage.Preempted && usage.Blocked > m.usage.Blocked {
		stretch.Blocked = stretch.Lost
	}
	m.frame.add(stretch)
	m.surplus = min(max(0, balance), m.mostSurplus)
	m.began = now
	m.usage = usage
	m.asleep = asleep
}
