package systems

import (
	"maps"
	"slices"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/soa"
)

// A plan is the dependency graph of one phase, ready to run. This file builds it, and
// step.go runs it.
type plan struct {
	schedule     *Schedule          // what it is a part of
	phase        Phase              // what it is the plan of
	order        []*System          // the total order, which decides conflicts
	waits        map[*System][]Wait // the edges of the graph with their reasons, for Describe
	graph        jobs.Graph         // has a task for each system
	serial       bool               // no two systems can overlap, so a plain loop does as well as the graph
	zone         *profiler.Zone     // times the phase, or is nil
	commandsZone *profiler.Zone     // times the commands at its end, or is nil
}

// prepare plans all the phases, if anything has changed since it last did.
func (s *Schedule) prepare() error {
	if s.planned {
		return nil
	}
	for phase := range phaseCount {
		order, explicit, err := s.sortSystems(phase)
		if err != nil {
			return err
		}
		s.plans[phase] = s.newPlan(phase, order, explicit)
	}
	if err := s.checkInboxes(); err != nil {
		return err
	}
	s.planned = true
	return nil
}

// A planNode is what newPlan knows of a system that is in the graph.
type planNode struct {
	task      jobs.Task        // stands for it in the graph
	ancestors map[*System]bool // all that it waits for, directly or through others
}

// newPlan turns the total order of a phase into a graph. Every edge points from an earlier
// system to a later one, so there can be no cycle.
func (s *Schedule) newPlan(phase Phase, order []*System, explicit predecessors) *plan {
	p := &plan{schedule: s, phase: phase, order: order, waits: map[*System][]Wait{}, serial: true}
	fusePairs(order)
	nodes := map[*System]planNode{}
	var systemZones []*profiler.Zone
	for i, sys := range order {
		if phase == Frame {
			sys.prepareForFrame()
		}
		var afterTasks []jobs.Task
		var afterZones []*profiler.Zone
		ancestors := map[*System]bool{}
		// Looking from the nearest back leaves out each wait that others imply, which
		// makes the graph its own transitive reduction.
		for _, earlier := range slices.Backward(order[:i]) {
			if ancestors[earlier] {
				continue
			}
			reason := reasonToWait(sys, earlier, explicit)
			if reason == "" {
				continue
			}
			p.waits[sys] = append(p.waits[sys], Wait{For: earlier.name, Reason: reason})
			afterTasks = append(afterTasks, nodes[earlier].task)
			afterZones = append(afterZones, earlier.zone)
			ancestors[earlier] = true
			maps.Copy(ancestors, nodes[earlier].ancestors)
		}
		if len(ancestors) < i {
			p.serial = false
		}
		task := p.addTask(sys, afterTasks)
		nodes[sys] = planNode{task: task, ancestors: ancestors}

		sys.zone = p.newZone(sys.name, profiler.System, sys.builtIn)
		sys.zone.WaitsFor(afterZones...)
		systemZones = append(systemZones, sys.zone)
	}
	if len(order) > 0 {
		p.zone = p.newZone(phase.String(), profiler.Phase, false)
	}
	if slices.ContainsFunc(order, func(sys *System) bool { return sys.access.Structural() }) {
		p.commandsZone = p.newZone("(commands)", profiler.System, true)
		p.commandsZone.WaitsFor(systemZones...)
	}
	return p
}

// reasonToWait says why sys cannot begin until an earlier system has ended, or is empty if it can.
func reasonToWait(sys, earlier *System, explicit predecessors) string {
	component, conflict := sys.access.Conflict(earlier.access)
	switch {
	case earlier.fusedWith() == sys:
		return "fused"
	case slices.Contains(explicit[sys], earlier):
		return "told to"
	case conflict && component == (soa.Schema{}):
		return "exclusive access"
	case conflict:
		return "both use " + component.Name()
	case sys.access == earlier.access:
		// An access and its queries hold the state of the one system that is using them.
		return "they share an access"
	case sys.fusedWith() != nil && reasonToWait(sys.fusedWith(), earlier, explicit) != "":
		return "fused with " + sys.fusedWith().name
	}
	return ""
}

// addTask puts a system in the graph. Once it fails, no other system starts.
func (p *plan) addTask(sys *System, after []jobs.Task) jobs.Task {
	run := func(w *jobs.Worker) {
		if ok := sys.runUnlessSkipped(w); !ok {
			p.graph.Cancel()
		}
	}
	return p.graph.Add(sys.name, run, after...)
}

// newZone returns nil for the Start and Stop phases, which are part of no frame.
func (p *plan) newZone(name string, kind profiler.Kind, builtIn bool) *profiler.Zone {
	if p.phase == Start || p.phase == Stop {
		return nil
	}
	info := profiler.ZoneInfo{Name: name, Kind: kind, Group: p.phase.String(), BuiltIn: builtIn}
	return p.schedule.config.Profiler.NewZone(info)
}

// prepareForFrame panics if a frame system could change the simulation, by itself or through
// a listener to its events. System.In has checked too, but an access can grow after that.
func (sys *System) prepareForFrame() {
	sys.mustOnlyPresent("runs in the frame phase")
	sys.access.Presents() // a declaration, which holds the access to that from here on
	for _, event := range sys.events.publishes {
		event.base().listenersMustOnlyPresent()
	}
}
