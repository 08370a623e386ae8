package jobs

import (
	"sync/atomic"
	"time"
)

// Stats counts what workers have done since their pool started. A busy worker's
// figures can lag, but they are complete once [Pool.Do] has returned.
type Stats struct {
	Jobs   uint64        // forks, graph tasks, and parts of loops and groups
	Steals uint64        // jobs taken from another worker
	Parks  uint64        // times that a worker went to sleep
	Parked int           // workers asleep now
	Busy   time.Duration // time not spent looking for work or asleep
	Asleep time.Duration // time parked so far, without waits for a processor
}

// Stats returns the totals over all workers.
func (p *Pool) Stats() Stats {
	var total Stats
	for _, w := range p.all() {
		w.addStats(&total)
	}
	return total
}

// WorkerStats returns the figures of the worker with the given [Worker.Index].
func (p *Pool) WorkerStats(index int) Stats {
	var s Stats
	p.all()[index].addStats(&s)
	return s
}

func (w *Worker) addStats(s *Stats) {
	s.Jobs += w.counters.publishedJobs.Load()
	s.Steals += w.counters.steals.Load()
	s.Parks += w.counters.parks.Load()
	s.Busy += time.Duration(w.counters.busy.Load())
	s.Asleep += w.counters.asleepUntil(now())
	if w.isParked() {
		s.Parked++
	}
}

// counters are one worker's figures. Those that change with every job are plain fields,
// which the worker copies to atomics when it runs out of work or ends a stolen job.
// Only the worker writes the atomics; they are atomic so that Stats can read them at any time.
type counters struct {
	jobs      uint64        // the jobs that it has run
	busySince time.Duration // when the busy time that is not yet published began

	publishedJobs atomic.Uint64 // jobs, as of the last publish
	steals        atomic.Uint64 // the jobs that it has stolen
	parks         atomic.Uint64 // the times that it has slept
	busy          atomic.Int64  // in nanoseconds, as of the last publish

	// sleep is the nanoseconds of the sleeps that have ended, times two. During one it is odd, and less the
	// time at which that began. One word lets Stats read it whole.
	sleep atomic.Int64
}

func (c *counters) fallAsleep(t time.Duration) { c.sleep.Add(1 - 2*int64(t)) }

func (c *counters) wakeUp(t time.Duration) { c.sleep.Add(2*int64(t) - 1) }

func (c *counters) asleepUntil(t time.Duration) time.Duration {
	sleep := c.sleep.Load()
	if sleep&1 != 0 {
		return time.Duration(sleep>>1) + t
	}
	return time.Duration(sleep >> 1)
}

// resume notes that the worker is busy from time t on.
func (c *counters) resume(t time.Duration) { c.busySince = t }

// publish shows Stats what the worker has done up to time t.
func (c *counters) publish(t time.Duration) {
	c.busy.Add(int64(t - c.busySince))
	c.publishedJobs.Store(c.jobs)
	c.busySince = t
}
