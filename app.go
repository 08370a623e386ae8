package skein

import (
	"cmp"
	"errors"
	"log/slog"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/internal/display/screen"
	"github.com/skein/skein/internal/display/viewer"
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

	// Profiler configures the profiler. The App sets its Lanes.
	Profiler profiler.Config

	// Log gets the App's messages. The default is the handler of [slog.Default].
	Log slog.Handler
}

// App is one simulation. Its methods belong to one goroutine.
type App struct {
	config   Config
	world    *soa.World
	schedule *systems.Schedule
	clock    *systems.Clock
	profiler *profiler.Profiler
	log      *slog.Logger
	pool     *jobs.Pool

	added   []Subsystem
	up      []Subsystem // in the order in which they started
	state   lifeState
	stepped int // steps run, whatever rollbacks did to their numbers
	frames  int
	pause   *profiler.Zone
	quit    atomic.Bool

	screen  *screen.Screen // nil until something is drawn
	viewer  *viewer.Viewer // nil with no window
	display *profiler.Zone
	resize  func(factor float64) error
}

// New returns an App that has yet to start: add systems and subsystems, and then call
// [App.Start].
func New(config Config) *App {
	config.Workers = cmp.Or(config.Workers, min(runtime.GOMAXPROCS(0), jobs.MaxWorkers))
	config.Profiler.Lanes = min(config.Workers, jobs.MaxWorkers)
	if config.Log == nil {
		config.Log = slog.Default().Handler()
	}
	a := &App{
		config: config, world: soa.NewWorld(), profiler: profiler.New(config.Profiler), log: slog.New(config.Log),
		clock: systems.NewClock(systems.ClockConfig{Rate: config.Rate, MaxSteps: config.MaxSteps}),
	}
	a.schedule = systems.NewSchedule(a.world, systems.Config{Seed: config.Seed, Rate: config.Rate, Profiler: a.profiler, Assets: asset.NewStore(a.log)})
	a.resize = func(float64) error { return errors.New("only a scenario can be resized") }
	a.pause = a.profiler.NewZone(profiler.ZoneInfo{Name: "(between steps)", Kind: profiler.Waiting})
	return a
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
func (a *App) Hash() uint64 { return a.schedule.Hash() }

// Frame runs one frame of a loop of one's own, given the time since the last.
//
// If a system fails or panics, here or in any other method that runs systems, the App
// stops in order and returns a [*systems.Error].
func (a *App) Frame(elapsed time.Duration) error {
	_, err := a.frame(&frame{tick: a.clock.Advance(elapsed), elapsed: elapsed, phase: systems.Frame, sample: true})
	return err
}

// EditFrame is like [App.Frame], but runs the edit phase in place of any steps.
func (a *App) EditFrame(elapsed time.Duration) error {
	_, err := a.frame(&frame{tick: systems.Tick{Alpha: lastAlpha}, elapsed: elapsed, phase: systems.Edit, sample: true})
	return err
}

// Step samples input and runs exactly one fixed step, with no clock and no frame systems.
// It is for lockstep networking and for tests.
func (a *App) Step() error {
	_, err := a.frame(&frame{tick: systems.Tick{Steps: 1}, sample: true})
	return err
}

// Rerun is [App.Step] for a step that was rolled back. See [systems.Schedule.Rerun].
func (a *App) Rerun() error {
	_, err := a.frame(&frame{tick: systems.Tick{Steps: 1}, rerun: true})
	return err
}

// Present runs the frame systems alone, alpha of the way from the last step but one to
// the last. It is how a loop that calls [App.Step] draws.
func (a *App) Present(elapsed time.Duration, alpha float32) error {
	_, err := a.frame(&frame{tick: systems.Tick{Alpha: min(max(alpha, 0), lastAlpha)}, elapsed: elapsed, phase: systems.Frame, sample: true})
	return err
}
