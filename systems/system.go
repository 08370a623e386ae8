package systems

import (
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
)

// System is a registered system. Its methods return it, so that they chain.
type System struct {
	task
	phase      Phase                    // when it runs
	rank       rank                     // only that of the head of a chain counts
	before     []string                 // the names of the systems that must wait for it
	after      []string                 // the names of those that it must wait for
	conditions []func(ctx Context) bool // must all hold for it to run
	loop       *chunkLoop               // nil unless it came from Each

	// Then links systems into a chain, which is ordered as one. Most chains have one system.
	head *System // the first of its chain, which may be itself
	next *System // the next of its chain, or nil

	// See enable.go. These are atomic because systems that run side by side may set them.
	disabled atomic.Bool
	request  atomic.Uint32 // what a frame has asked for since the last step
	skipped  bool          // disabled, as of the start of the phase
}

// A rank comes before the order of registration when systems are sorted.
type rank int8

const (
	early rank = -1
	late  rank = 1
)

// Run adds a system to the [Fixed] phase. It may use whatever was made from access,
// which may be nil if that is nothing, and spread its work with [Context.Worker].
func (s *Schedule) Run(name string, access *soa.Access, run func(ctx Context) error) *System {
	s.mustBeIdle("adding the system " + name)
	if name == "" || s.System(name) != nil {
		panic(fmt.Sprintf("systems: the system name %q is empty or taken; choose another", name))
	}
	sys := &System{task: s.newTask(name, access, run)}
	sys.head = sys
	s.systems = append(s.systems, sys)
	s.planned = false
	return sys
}

// Each adds a system that calls visit for every chunk of q, in parallel. See [soa.Query.Each].
func (s *Schedule) Each(name string, q *soa.Query, visit func(ctx Context, c soa.Chunk)) *System {
	l := &chunkLoop{query: q}
	sys := s.Run(name, q.Access(), l.run)
	sys.builtIn = isEngines(reflect.ValueOf(visit))
	l.system = sys
	l.visit = func(w *jobs.Worker, c soa.Chunk) {
		sys.zone.Count(w.Index(), c.Len())
		visit(Context{task: &sys.task, worker: w}, c)
	}
	sys.loop = l
	return sys
}

// Sync adds a point at which the commands of all systems before it are applied, rather
// than at the end of the phase. Nothing runs beside it. The rows of a [soa.DeferredSorter]
// still move at the end, so that a sync with no commands to apply leaves every row valid.
func (s *Schedule) Sync(name string) *System {
	access := s.world.NewAccess()
	access.Exclusive()
	var sys *System
	sys = s.Run(name, access, func(ctx Context) error {
		order := s.plans[sys.phase].order
		for _, earlier := range order[:slices.Index(order, sys)] {
			if earlier.access.Structural() {
				earlier.access.Commands().ApplyOn(ctx.worker)
			}
		}
		return nil
	})
	return sys
}

// System returns the system with the given name, or nil.
func (s *Schedule) System(name string) *System {
	for _, sys := range s.systems {
		if sys.name == name {
			return sys
		}
	}
	return nil
}

// Then adds a system with the same access that runs straight after sys, with no
// conflicting system between them. The two share a phase, and an order given to either
// holds for both. It returns the new one.
func (sys *System) Then(name string, run func(ctx Context) error) *System {
	next := sys.schedule.Run(name, sys.access, run)
	next.phase = sys.phase
	next.head = sys.head
	next.next = sys.next
	sys.next = next
	return next
}

// In moves the system to another phase. For [Frame], it panics if the system could
// change the simulation.
func (sys *System) In(phase Phase) *System {
	sys.invalidatePlans()
	if phase == Frame {
		sys.mustOnlyPresent("runs in the frame phase")
	}
	for member := sys.head; member != nil; member = member.next {
		member.phase = phase
	}
	return sys
}

// Before makes the system end before the named ones of its phase begin.
func (sys *System) Before(names ...string) *System {
	sys.invalidatePlans()
	sys.before = append(sys.before, names...)
	return sys
}

// After makes the system begin after the named ones of its phase have ended.
func (sys *System) After(names ...string) *System {
	sys.invalidatePlans()
	sys.after = append(sys.after, names...)
	return sys
}

// Early treats the system as registered before all that are not early.
func (sys *System) Early() *System {
	sys.invalidatePlans()
	sys.head.rank = early
	return sys
}

// Late treats the system as registered after all that are not late.
func (sys *System) Late() *System {
	sys.invalidatePlans()
	sys.head.rank = late
	return sys
}

// If skips the system whenever condition, which has the system's access, is false.
func (sys *System) If(condition func(ctx Context) bool) *System {
	sys.invalidatePlans()
	sys.conditions = append(sys.conditions, condition)
	return sys
}

// invalidatePlans comes before any change to when the system runs.
func (sys *System) invalidatePlans() {
	sys.schedule.mustBeIdle("changing the system " + sys.name)
	sys.schedule.planned = false
}
