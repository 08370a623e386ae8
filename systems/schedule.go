package systems

import (
	"cmp"
	"fmt"
	"math"
	"sync/atomic"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/soa"
)

// Config describes a [Schedule]. Zero fields mean defaults.
type Config struct {
	Seed     uint64             // keys the random numbers of [Context.Rand]
	Rate     int                // fixed steps a second; the default is 60
	Dt       float64            // the seconds that a fixed step simulates; the default is 1/Rate
	Profiler *profiler.Profiler // gets a zone for each step, phase, system, event and listener
	Assets   *asset.Store       // the default is an empty store
}

const defaultRate = 60

// Schedule is the systems, events and inputs of one simulation. Its methods belong to
// one goroutine, between phases, unless they say otherwise.
type Schedule struct {
	world  *soa.World // what the systems run over
	config Config     // with its defaults filled in

	// What has been registered. The slices are in the order of registration.
	systems   []*System                  // those of all phases
	events    []eventType                // each Event and Signal
	inputs    []inputType                // each Orders
	eventUses map[*soa.Access]*eventUse  // what each access publishes and reads
	modules   map[string]anyInstallation // by name

	plans   [phaseCount]*plan // by phase; see prepare
	planned bool              // the plans agree with what has been registered

	// Where the run has got to. Systems read these with no lock, as they change only between phases.
	step         uint64  // the number of the step under way, or else of the next
	furthestStep uint64  // the most that step has been, whatever was rolled back since
	phase        Phase   // the one under way, and Frame between phases
	running      bool    // a phase is under way
	rerun        bool    // the step under way was started by Rerun
	dt           float32 // see Context.Dt
	alpha        float32 // see Context.Alpha
	epoch        uint64  // counts the phases and the flushes, between which a queue of events only grows

	// See enable.go. SetEnabled reads the flags from any goroutine.
	presenting atomic.Bool      // the Frame phase is under way
	simulating atomic.Bool      // another is
	toggleLog  inputLog[toggle] // what frames have asked of each step
	toggles    []toggle         // is reused by takeRequests

	// The keys and mouse; see input.go.
	device        Device               // what has happened since the last Sample
	unconsumed    inputDelta           // what has been sampled, but not yet given to a step
	deviceLog     inputLog[inputDelta] // what each step was given, for rollbacks and replays
	stepInput     Input                // what fixed systems see
	frameInput    Input                // what frame and edit systems see
	inputReplaced bool                 // ReplaceInput has set the input of the next step
	readsInput    atomic.Bool          // a system has called Context.Input, as parallel jobs may at once

	trace      func(Digest)   // see Trace; nil if it is off
	stepZone   *profiler.Zone // times each step
	hashBuffer []byte         // is reused by Hash
}

// NewSchedule returns an empty schedule for a world.
func NewSchedule(world *soa.World, config Config) *Schedule {
	config.Rate = cmp.Or(config.Rate, defaultRate)
	if config.Rate < 0 || config.Rate > MaxRate {
		panic(fmt.Sprintf("systems: a rate of %d steps a second; choose 1 to %d", config.Rate, MaxRate))
	}
	if err := checkDt(config.Dt); err != nil {
		panic("systems: " + err.Error())
	}
	if config.Assets == nil {
		config.Assets = asset.NewStore(nil)
	}
	s := &Schedule{
		world:     world,
		config:    config,
		eventUses: map[*soa.Access]*eventUse{},
		modules:   map[string]anyInstallation{},
		phase:     Frame,
		stepZone:  config.Profiler.NewZone(profiler.ZoneInfo{Name: "step", Kind: profiler.Step}),
	}
	s.deviceLog = NewOrders[inputDelta](s, "systems.device")
	s.toggleLog = NewOrders[toggle](s, "systems.enable")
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

// Dt returns the seconds that a fixed step simulates. [Context.Dt] is the same as a float32.
func (s *Schedule) Dt() float64 { return cmp.Or(s.config.Dt, 1/float64(s.config.Rate)) }

// Time returns the seconds that the fixed steps have simulated so far.
func (s *Schedule) Time() float64 {
	// Dividing gives the 0.3 that people expect of three steps of 0.1, where multiplying would not.
	if perSecond := math.Round(1 / s.Dt()); 1/perSecond == s.Dt() {
		return float64(s.step) / perSecond
	}
	return float64(s.step) * s.Dt()
}

// The least and the greatest [Config.Dt], in seconds. Between them a float32 holds it well.
const (
	MinDt = 1e-30
	MaxDt = 1e30
)

// checkDt accepts 0 too, which means the default.
func checkDt(dt float64) error {
	if usable := dt == 0 || dt >= MinDt && dt <= MaxDt; !usable {
		return fmt.Errorf("a step cannot last %v seconds; choose %v to %v", dt, MinDt, MaxDt)
	}
	return nil
}

// Steps returns how many fixed steps have run, which is also the number of the next.
func (s *Schedule) Steps() uint64 { return s.step }

// mustBeIdle panics if a phase is under way. The message begins with what.
func (s *Schedule) mustBeIdle(what string) {
	if s.running {
		panic(fmt.Sprintf("systems: %s while the %v phase runs; do it at set-up or between frames", what, s.phase))
	}
}
