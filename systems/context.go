package systems

import (
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// Context tells a system where and when it runs. It is valid only in the function that
// it was handed to.
type Context struct {
	task   *task        // the system or listener that is running
	worker *jobs.Worker // the one that runs this call of it
}

// Worker returns the worker that runs the call, for loops and forks of one's own.
func (c Context) Worker() *jobs.Worker { return c.worker }

// On returns the context for a job that the system has started.
func (c Context) On(w *jobs.Worker) Context { return Context{task: c.task, worker: w} }

// Profiler returns the schedule's profiler, as for adding a counter. It is nil if there is none.
func (c Context) Profiler() *profiler.Profiler { return c.task.schedule.config.Profiler }

// Lane returns the lane on which to open zones of the profiler.
func (c Context) Lane() int { return c.worker.Index() }

// Count tells the profiler that the system has handled n more entities.
// [Schedule.Each] does so by itself.
func (c Context) Count(n int) { c.task.zone.Count(c.Lane(), n) }

// Dt returns the seconds that a fixed step covers, or in the [Frame] phase those since
// the last frame.
func (c Context) Dt() float32 { return c.task.schedule.dt }

// Step returns the number of the step under way, or else of the next, from 0.
func (c Context) Step() uint64 { return c.task.schedule.step }

// Seed returns the schedule's seed, on which [Context.Rand] depends.
func (c Context) Seed() uint64 { return c.task.schedule.config.Seed }

// Alpha returns how far the frame lies from the last step but one to the last, in
// [0, 1). It is 0 outside the [Frame] phase.
func (c Context) Alpha() float32 { return c.task.schedule.alpha }

// Rerun reports whether this step has run before and was rolled back. Sounds and effects
// should then stay quiet; the simulation itself must not depend on it.
func (c Context) Rerun() bool { return c.task.schedule.rerun }

// Input returns the keys and mouse as this step sees them, or in the [Frame] and [Edit]
// phases as this frame does.
func (c Context) Input() *Input {
	s := c.task.schedule
	// Loading first keeps parallel jobs from all writing to one cache line.
	if !s.readsInput.Load() {
		s.readsInput.Store(true)
	}
	if s.phase == Frame || s.phase == Edit {
		return &s.frameInput
	}
	return &s.stepInput
}

// Rand returns the random numbers for an entity, which may be none, in this step.
// Use a different stream for each purpose.
func (c Context) Rand(e soa.Entity, stream uint64) vec.Rand {
	s := c.task.schedule
	return vec.NewRand(s.config.Seed, s.step, e.ID(), stream)
}
