package systems

import (
	"cmp"
	"maps"
	"slices"

	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
)

// A plan is one phase, ready to run.
type plan struct {
	schedule *Schedule
	order    []*System
	waits    map[*System][]Wait
	graph    jobs.Graph
	serial   bool // no two systems can overlap
	zone     *profiler.Zone
	commands *profiler.Zone
}

// prepare plans the phases, if they have changed.
func (s *Schedule) prepare() error {
	if s.planned {
		return nil
	}
	for phase := range phases {
		order, told, err := s.sequence(phase)
		if err == nil {
			err = s.checkInboxes(order)
		}
		if err != nil {
			return err
		}
		s.plans[phase] = s.newPlan(phase, order, told)
	}
	s.planned = true
	return nil
}

func (s *Schedule) newPlan(phase Phase, order []*System, told map[*System][]*System) *plan {
	p := &plan{schedule: s, order: order, waits: map[*System][]Wait{}, serial: true}
	zone := func(name string, kind profiler.Kind) *profiler.Zone {
		if phase == Start || phase == Stop { // they are part of no frame
			return nil
		}
		return s.config.Profiler.NewZone(profiler.ZoneInfo{Name: name, Kind: kind, Group: phase.String()})
	}
	tasks, ancestors := map[*System]jobs.Task{}, map[*System]map[*System]bool{}
	var zones []*profiler.Zone
	for i, sys := range order {
		if phase == Frame {
			sys.checkFrame()
		}
		// Looking from the nearest back leaves out waits that others imply.
		var after []jobs.Task
		var afterZones []*profiler.Zone
		known := map[*System]bool{}
		for _, earlier := range slices.Backward(order[:i]) {
			if reason := reasonToWait(sys, earlier, told[sys]); reason != "" && !known[earlier] {
				p.waits[sys] = append(p.waits[sys], Wait{earlier.name, reason})
				after, afterZones, known[earlier] = append(after, tasks[earlier]), append(afterZones, earlier.zone), true
				maps.Copy(known, ancestors[earlier])
			}
		}
		ancestors[sys], p.serial = known, p.serial && len(known) == i
		tasks[sys] = p.graph.Add(sys.name, func(w *jobs.Worker) {
			if !sys.step(w) {
				p.graph.Cancel()
			}
		}, after...)
		sys.zone = zone(sys.name, profiler.System)
		sys.zone.WaitsFor(afterZones...)
		zones = append(zones, sys.zone)
	}
	if len(order) > 0 {
		p.zone = zone(phase.String(), profiler.Phase)
	}
	if slices.ContainsFunc(order, func(sys *System) bool { return sys.access.Structural() }) {
		p.commands = zone("(commands)", profiler.System)
		p.commands.WaitsFor(zones...)
	}
	return p
}

func (sys *System) checkFrame() {
	sys.mustOnlyPresent("runs in the frame phase")
	sys.access.Presents()
	for _, event := range sys.links.publishes {
		event.checkListeners()
	}
}

// step runs the system unless it is disabled, and reports whether all is well.
func (sys *System) step(w *jobs.Worker) bool {
	if !sys.skipped {
		sys.execute(w, sys.conditions)
	}
	return sys.failure == nil
}

func (p *plan) run(w *jobs.Worker) (err error) {
	p.zone.Begin(w.Index())
	defer p.zone.End(w.Index())
	for _, sys := range p.order {
		sys.skipped = sys.disabled.Load()
	}
	if p.serial || debug.Enabled { // an audit can tell who wrote only if one system runs
		for i := 0; i < len(p.order) && p.order[i].step(w); {
			i++
		}
	} else {
		p.runGraph(w)
	}
	for _, sys := range p.order {
		err = cmp.Or(err, sys.takeFailure())
	}
	if err != nil {
		for _, sys := range p.order {
			sys.discardCommands()
		}
		return err
	}
	p.applyCommands(w)
	return nil
}

func (p *plan) runGraph(w *jobs.Worker) {
	if p.zone != nil {
		defer w.Observe(w.Observe(p.zone))
	}
	p.graph.Run(w)
}

func (p *plan) applyCommands(w *jobs.Worker) {
	p.commands.Begin(w.Index())
	defer p.commands.End(w.Index())
	s := p.schedule
	for _, sys := range p.order {
		if sys.applyCommands(); s.trace != nil && sys.access.Structural() {
			s.digest(sys.name+" (commands)", s.world.Schemas())
		}
	}
}
