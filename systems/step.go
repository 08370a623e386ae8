package systems

// This file runs a step or another phase, from the outside in:
//
//	Step ─▶ runStep ─▶ runPhase ─┬─▶ prepare     plans, if anything has changed (plan.go)
//	                             ├─▶ plan.run    runs the systems, and applies their commands
//	                             └─▶ flush       delivers the events (dispatch.go)

import (
	"cmp"
	"fmt"

	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/jobs"
)

// Start runs the [Start] phase on w's pool. Like every phase, it returns an [*Error]
// if a system fails, and another error if the systems cannot be ordered.
func (s *Schedule) Start(w *jobs.Worker) error { return s.runPhase(w, Start) }

// Edit runs the [Edit] phase.
func (s *Schedule) Edit(w *jobs.Worker) error { return s.runPhase(w, Edit) }

// Stop runs the [Stop] phase.
func (s *Schedule) Stop(w *jobs.Worker) error { return s.runPhase(w, Stop) }

// Frame runs the [Frame] phase, for a frame that lasts the given seconds and lies alpha
// of the way from the last step but one to the last. Then it delivers the frame's events.
func (s *Schedule) Frame(w *jobs.Worker, seconds, alpha float32) error {
	s.dt = seconds
	s.alpha = alpha
	defer s.frameInput.apply(&inputDelta{}) // a second call must not see the same presses
	return s.runPhase(w, Frame)
}

// Step runs one fixed step. It takes whatever [Schedule.Sample] has gathered since the
// step before. After a failure the world is part-way through the step.
func (s *Schedule) Step(w *jobs.Worker) error {
	s.logFrameInput()
	return s.runStep(w, false)
}

// Rerun is [Schedule.Step] for a step that has run before and was rolled back. It sees
// the keys and mouse as it did then, and [Context.Rerun] reports true.
func (s *Schedule) Rerun(w *jobs.Worker) error {
	if s.step >= s.furthestStep {
		panic(fmt.Sprintf("systems: Rerun of step %d, which has never run; "+
			"restore a snapshot from before the late input, or call Step", s.step))
	}
	return s.runStep(w, true)
}

// runStep runs the Fixed phase on the input that is logged for it, and counts the step if it succeeds.
func (s *Schedule) runStep(w *jobs.Worker, rerun bool) error {
	s.stepZone.Begin(w.Index())
	defer s.stepZone.End(w.Index())
	s.loadStepInput()

	s.rerun = rerun
	err := s.runPhase(w, Fixed)
	s.rerun = false
	if err != nil {
		return err
	}
	s.step++
	s.furthestStep = max(s.furthestStep, s.step)
	return nil
}

// runPhase runs a phase's systems, applies their commands, and delivers the events.
func (s *Schedule) runPhase(w *jobs.Worker, phase Phase) error {
	s.mustBeIdle("running a phase")
	if err := s.prepare(); err != nil {
		return err
	}
	if phase != Frame {
		s.dt = float32(s.Dt())
		s.alpha = 0
	}
	s.phase = phase
	s.running = true
	s.epoch++
	s.presenting.Store(phase == Frame)
	s.simulating.Store(phase != Frame)
	defer func() {
		s.presenting.Store(false)
		s.simulating.Store(false)
		s.phase = Frame // between phases, as in that one, listeners may only present
		s.running = false
	}()

	if p := s.plans[phase]; len(p.order) > 0 {
		if err := p.run(w); err != nil {
			return err
		}
	}
	return s.flush(w)
}

// run runs the systems and then applies their commands. If any fails, it discards the
// commands that are still waiting, and returns the failure that comes first in the order.
func (p *plan) run(w *jobs.Worker) error {
	p.zone.Begin(w.Index())
	defer p.zone.End(w.Index())
	// One system may disable another. Were that to count at once, the result would depend on timing.
	for _, sys := range p.order {
		sys.skipped = sys.disabled.Load()
	}
	// The audit of a debug build can tell who wrote a component only if one system runs at a time.
	if p.serial || debug.Enabled {
		p.runInOrder(w)
	} else {
		p.runGraph(w)
	}

	err := p.takeFailure()
	if err == nil {
		err = p.commit(w)
	}
	if err != nil {
		for _, sys := range p.order {
			sys.discardCommands()
		}
	}
	return err
}

// takeFailure clears the systems' failures, and returns the first.
func (p *plan) takeFailure() (first error) {
	for _, sys := range p.order {
		failure := sys.takeFailure()
		first = cmp.Or(first, failure)
	}
	return first
}

// runInOrder runs one system after another, until one fails. Each may still use every worker.
func (p *plan) runInOrder(w *jobs.Worker) {
	for _, sys := range p.order {
		if ok := sys.runUnlessSkipped(w); !ok {
			return
		}
	}
}

// runGraph runs the systems side by side, where their waits allow.
func (p *plan) runGraph(w *jobs.Worker) {
	if p.zone != nil {
		outer := w.Observe(p.zone)
		defer w.Observe(outer)
	}
	p.graph.Run(w)
}

// runUnlessSkipped is the system's turn in its phase. It reports false if the system fails.
func (sys *System) runUnlessSkipped(w *jobs.Worker) (ok bool) {
	if !sys.skipped {
		sys.execute(w, sys.conditions)
	}
	if sys.failure != nil {
		sys.passOnBlame()
	}
	return sys.failure == nil
}

// commit applies the commands in the total order, and so not in the order in which the systems happened to end.
func (p *plan) commit(w *jobs.Worker) error {
	p.commandsZone.Begin(w.Index())
	defer p.commandsZone.End(w.Index())
	if p.commandsZone != nil {
		outer := w.Observe(p.commandsZone)
		defer w.Observe(outer)
	}
	s := p.schedule
	for _, sys := range p.order {
		sys.commit(w)
		if sys.failure != nil {
			return sys.takeFailure()
		}
		if s.trace != nil && sys.access.Structural() {
			s.traceComponents(sys.name+" (commands)", s.world.Schemas())
		}
	}
	return nil
}
