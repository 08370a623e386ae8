package skein

import (
	"cmp"
	"errors"
	"log/slog"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/display/live"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

// Config describes an [App]. Zero fields mean defaults.
type Config struct {
	Workers  int    // counts the calling goroutine; the default is GOMAXPROCS
	Seed     uint64 // keys all random numbers
	Rate     int    // fixed steps a second; the default is 60
	MaxSteps int    // in one frame; the default is 5

	// Dt is the seconds that a fixed step simulates, while Rate says how often one runs.
	// The default is that of the scenario's [Recipe], or else 1/Rate.
	Dt float64

	// Profiler configures the profiler. The App sets its Lanes and Asleep.
	Profiler profiler.Config

	// Log gets the App's messages. The default is the handler of [slog.Default].
	Log slog.Handler
}

// App is one simulation. Its methods belong to one goroutine.
type App struct {
	config   Config             // with Workers and Log filled in
	world    *soa.World         // the entities and their components
	schedule *systems.Schedule  // the systems, events and input; it runs each phase
	clock    *systems.Clock     // decides how many fixed steps each frame has
	profiler *profiler.Profiler // has a lane for each worker
	log      *slog.Logger       // shared with the asset store
	pool     *jobs.Pool         // nil unless the App is running
	worker   *jobs.Worker       // that runs the frame under way, or nil
	entities int                // how many a Stage was asked for, which need not be how many there are

	// See lifecycle.go.
	state   lifeState   // which only moves forwards
	added   []Subsystem // the program's own, in the order of the calls of Add
	started []Subsystem // all that must be stopped, in the order in which they started

	// See frame.go.
	stepsRun  int            // reruns included, whatever rollbacks did to the steps' numbers
	framesRun int            // a call of Step or Rerun counts as one
	hookZone  *profiler.Zone // the time in a Loop's step hooks, which is not work
	quit      atomic.Bool    // set by any goroutine, and cleared by the frame that returns ErrQuit

	// See window.go.
	drawer    drawer                            // nil until something is drawn
	hasWindow bool                              // whether that is in a window
	resize    func(factor float64) error        // multiplies the number of entities, for the viewer's keys
	heldView  *gfx.View                         // of screenshots; nil unless HoldView is on
	recolor   func(*jobs.Worker, *gfx.DrawList) // nil unless pictures are coloured by a field

	// See live.go.
	live  *live.Monitor // nil unless the live page is served
	stage *Stage        // nil unless a scenario has filled the App
}

// New returns an App that has yet to start: add systems and subsystems, and then call
// [App.Start].
func New(config Config) *App {
	config.Workers = cmp.Or(config.Workers, min(runtime.GOMAXPROCS(0), jobs.MaxWorkers))
	config.Profiler.Lanes = min(config.Workers, jobs.MaxWorkers)
	if config.Log == nil {
		config.Log = slog.Default().Handler()
	}
	var a *App
	config.Profiler.Asleep = func() time.Duration { return a.asleep() }
	a = &App{
		config:   config,
		world:    soa.NewWorld(),
		profiler: profiler.New(config.Profiler),
		log:      slog.New(config.Log),
		clock:    systems.NewClock(systems.ClockConfig{Rate: config.Rate, MaxSteps: config.MaxSteps}),
		resize:   func(float64) error { return errors.New("only a scenario can be resized") },
	}
	a.schedule = systems.NewSchedule(a.world, systems.Config{
		Seed:     config.Seed,
		Rate:     config.Rate,
		Dt:       config.Dt,
		Profiler: a.profiler,
		Assets:   asset.NewStore(a.log),
	})
	a.hookZone = a.profiler.NewZone(profiler.ZoneInfo{Name: "(between steps)", Kind: profiler.Waiting})
	return a
}

// asleep returns how long the workers have been parked.
func (a *App) asleep() time.Duration {
	if a.pool == nil {
		return 0
	}
	return a.pool.Stats().Asleep
}

// World returns the entities.
func (a *App) World() *soa.World { return a.world }

// Schedule returns the systems, events and input.
func (a *App) Schedule() *systems.Schedule { return a.schedule }

// Assets returns the store of meshes, materials and the like.
func (a *App) Assets() *asset.Store { return a.schedule.Assets() }

// Clock returns the clock, which can pause, single-step and scale time.
func (a *App) Clock() *systems.Clock { return a.clock }

// Profiler returns the profiler.
func (a *App) Profiler() *profiler.Profiler { return a.profiler }

// Log returns the log.
func (a *App) Log() *slog.Logger { return a.log }

// Pool returns the workers, or nil unless the App is running.
func (a *App) Pool() *jobs.Pool { return a.pool }

// Hash returns the state hash. See [systems.Schedule.Hash].
func (a *App) Hash() (hash uint64) {
	a.onPool(func(w *jobs.Worker) { hash = a.schedule.HashOn(w) })
	return hash
}

// onPool calls fn with a worker of the pool, or with nil unless the App is running.
func (a *App) onPool(fn func(w *jobs.Worker)) {
	if a.worker != nil || a.pool == nil {
		fn(a.worker)
		return
	}
	a.pool.Do(fn)
}
