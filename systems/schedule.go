package systems

import (
	"cmp"
	"fmt"
	"sync/atomic"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/soa"
)

// Config describes a [Schedule]. Zero fields mean defaults.
type Config struct {
	Seed     uint64             // keys the random numbers of [Context.Rand]
	Rate     int                // fixed steps a second; the default is 60
	Profiler *profiler.Profiler // gets a zone for each step, phase, system, event and listener
	Assets   *asset.Store       // the default is an empty store
}

const defaultRate = 60

// Schedule is the systems, events and inputs of one simulation. Its methods belong to
// one goroutine, between phases, unless they say otherwise.
type Schedule struct {
	world    *soa.World
	config   Config
	systems  []*System // in the order of registration
	plans    [phases]*plan
	planned  bool
	links    map[*soa.Access]*links
	channels []channel // events and signals, in the order of registration
	inputs   []inputType
	modules  map[string]installed
	device   Device
	keys     *Orders[change]
	trace    func(Digest)
	stepZone *profiler.Zone

	// What systems see.
	step                  uint64
	reached               uint64 // the most that step has been
	phase                 Phase
	running, rerun        bool
	dt, alpha             float32
	stepInput, frameInput Input
	unconsumed            change // sampled, but not yet seen by a step
	scripted              bool   // see ReplaceInput
	readsInput            atomic.Bool
	scratch               []byte
}

// NewSchedule returns an empty schedule for a world.
func NewSchedule(world *soa.World, config Config) *Schedule {
	if config.Rate = cmp.Or(config.Rate, defaultRate); config.Rate < 0 || config.Rate > MaxRate {
		panic(fmt.Sprintf("systems: a rate of %d steps a second; choose 1 to %d", config.Rate, MaxRate))
	}
	if config.Assets == nil {
		config.Assets = asset.NewStore(nil)
	}
	s := &Schedule{
		world: world, config: config, phase: Frame, links: map[*soa.Access]*links{}, modules: map[string]installed{},
		stepZone: config.Profiler.NewZone(profiler.ZoneInfo{Name: "step", Kind: profiler.Step}),
	}
	s.keys = NewOrders[change](s, "systems.device")
	return s
}

// World returns the world that the systems run over.
func (s *Schedule) World() *soa.World { return s.world }

// Profiler returns the profiler from the [Config], for zones and counters of one's own.
func (s *Schedule) Profiler() *profiler.Profiler { return s.config.Profiler }

// Assets returns the store of what components refer to.
func (s *Schedule) Assets() *asset.Store { return s.config.Assets }

// Seed returns the seed of the random numbers.
func (s *Schedule) Seed() uint64 { return s.config.Seed }

// Rate returns the number of fixed steps in a second.
func (s *Schedule) Rate() int { return s.config.Rate }

// Steps returns how many fixed steps have run, which is also the number of the next.
func (s *Schedule) Steps() uint64 { return s.step }

// Start runs the [Start] phase on w's pool. Like every phase, it returns an [*Error]
// if a system fails, and another error if the systems cannot be ordered.
func (s *Schedule) Start(w *jobs.Worker) error { return s.runPhase(w, Start) }

// Edit runs the [Edit] phase.
func (s *Schedule) Edit(w *jobs.Worker) error { return s.runPhase(w, Edit) }

// Stop runs the [Stop] phase.
func (s *Schedule) Stop(w *jobs.Worker) error { return s.runPhase(w, Stop) }

// Step runs one fixed step. It takes whatever [Schedule.Sample] has gathered since the
// step before. After a failure the world is part-way through the step.
func (s *Schedule) Step(w *jobs.Worker) error {
	switch {
	case s.scripted:
	case s.unconsumed != (change{}):
		s.keys.replace(s.step, s.unconsumed)
	default:
		s.keys.erase(s.step) // whatever happened at this step before a rollback is void
	}
	s.unconsumed, s.scripted = change{}, false
	return s.advance(w, false)
}

// Rerun is [Schedule.Step] for a step that has run before and was rolled back. It sees
// the keys and mouse as it did then, and [Context.Rerun] reports true.
func (s *Schedule) Rerun(w *jobs.Worker) error {
	if s.step >= s.reached {
		panic(fmt.Sprintf("systems: Rerun of step %d, which has never run; restore a snapshot from before the late input, or call Step", s.step))
	}
	return s.advance(w, true)
}

func (s *Schedule) advance(w *jobs.Worker, rerun bool) error {
	s.stepZone.Begin(w.Index())
	defer s.stepZone.End(w.Index())
	for _, in := range s.inputs {
		in.open(s.step)
	}
	var changed change
	for _, order := range s.keys.current {
		changed = order.Value
	}
	s.stepInput.apply(&changed)

	s.rerun = rerun
	err := s.runPhase(w, Fixed)
	if s.rerun = false; err == nil {
		s.step++
		s.reached = max(s.reached, s.step)
	}
	return err
}

// Frame runs the [Frame] phase, for a frame that lasts the given seconds and lies alpha
// of the way from the last step but one to the last. Then it delivers the frame's events.
func (s *Schedule) Frame(w *jobs.Worker, seconds, alpha float32) error {
	s.dt, s.alpha = seconds, alpha
	defer s.frameInput.apply(new(change)) // a second call must not see the same presses
	return s.runPhase(w, Frame)
}

func (s *Schedule) runPhase(w *jobs.Worker, phase Phase) error {
	s.mustBeIdle("running a phase")
	if err := s.prepare(); err != nil {
		return err
	}
	if phase != Frame {
		s.dt, s.alpha = 1/float32(s.config.Rate), 0
	}
	s.phase, s.running = phase, true
	defer func() { s.phase, s.running = Frame, false }()

	p := s.plans[phase]
	if len(p.order) > 0 {
		if err := p.run(w); err != nil {
			return err
		}
	}
	return s.flush(w)
}

func (s *Schedule) mustBeIdle(what string) {
	if s.running {
		panic(fmt.Sprintf("systems: %s while the %v phase runs; do it at set-up or between frames", what, s.phase))
	}
}

// links is what ties one access to events.
type links struct {
	before, after    []func() // run around its system
	publishes, reads []channel
}

func (s *Schedule) linksOf(a *soa.Access) *links {
	if s.links[a] == nil {
		s.links[a] = new(links)
	}
	return s.links[a]
}
