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
	s.Jobs += w.meter.publishedJobs.Load()
	s.Steals += w.meter.steals.Load()
	s.Parks += w.meter.parks.Load()
	s.Busy += time.Duration(w.meter.busy.Load())
	if w.parked.Load() {
		s.Parked++
	}
}

// meter holds one worker's counters. Those that change with every job are plain
// fields, published when the worker runs out of work.
type meter struct {
	jobs  uint64
	since time.Duration // when the busy time not yet published began

	publishedJobs, steals, parks atomic.Uint64
	busy                         atomic.Int64
}

func (m *meter) resume(t time.Duration) { m.since = t }

func (m *meter) publish(t time.Duration) {
	m.busy.Add(int64(t - m.since))
	m.publishedJobs.Store(m.jobs)
	m.since = t
}
