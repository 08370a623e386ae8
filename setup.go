package skein

import (
	"cmp"
	"fmt"
	"io"

	"github.com/skein/skein/internal/private"
	"github.com/skein/skein/systems"
)

// Options says how to start a [Scenario]. Zero fields mean defaults.
type Options struct {
	Entities *int     // the default is the scenario's, or the number of rows loaded
	Set      []string // each KEY=VALUE
	Assets   string   // a folder or an archive, in place of the scenario's own

	Load        io.Reader // a table of state: CSV, XYZ, a LAMMPS dump or Parquet, perhaps gzipped
	LoadName    string    // its name, for messages
	LoadColumns []string  // each NAME=HEADER: the table's column that holds a field
	LoadFrame   string    // which of its time frames to take: "first", "last", a step, or "all" for every row

	// Resume goes on from a snapshot, which brings its own entities, settings and seed.
	// Set and NewSeed make the run differ from there on.
	Resume *SavedRun

	// NewSeed, if it is set, replaces the seed of the run that is resumed. A new run takes its seed from the [Config].
	NewSeed *uint64
}

// InputError is an error that options or files caused, and no fault of the run.
type InputError struct{ Err error }

func (e *InputError) Error() string { return e.Err.Error() }

// Unwrap returns Err.
func (e *InputError) Unwrap() error { return e.Err }

// Start sets the scenario up in a new App, and starts that. If it fails, the App is stopped.
func (s *Scenario) Start(app *App, options Options) (*Stage, error) {
	settings, setup := s.bind()
	stage := &Stage{App: app, scenario: s, params: settings}
	stage.stagePart = private.Share((*sharedStage)(stage))
	defer func() { stage.loaded = nil }() // the table may be large, and is only for set-up
	app.world.TrackSpawnOrder()           // which is the order of the rows of a table
	app.resize = stage.resizeBy
	app.stage = stage

	if err := stage.setUp(options, setup); err != nil {
		return nil, app.stop(&InputError{Err: err})
	}
	if err := app.Start(); err != nil {
		return nil, err
	}
	if err := stage.applySavedState(options); err != nil {
		return nil, app.stop(&InputError{Err: err})
	}
	stage.takeCensus(options)
	return stage, nil
}

// setUp is all that comes before the start phase.
func (s *Stage) setUp(options Options, setup setupFunc) error {
	if err := s.configure(options); err != nil {
		return err
	}
	if root := cmp.Or(options.Assets, s.scenario.assetRoot()); root != "" {
		if err := s.Assets().Open(root); err != nil {
			return err
		}
	}
	return setup(s)
}

// configure settles the settings and the number of entities, and opens any table.
func (s *Stage) configure(options Options) error {
	if options.Resume != nil {
		if err := s.configureResumed(options); err != nil {
			return err
		}
		options.Entities = &options.Resume.header.Entities
	} else {
		if err := s.params.Apply(options.Set); err != nil {
			return err
		}
		s.setSeedAndDt(s.schedule.Seed(), cmp.Or(s.config.Dt, s.scenario.dt))
	}
	s.entities = s.scenario.entities
	if options.Entities != nil {
		s.entities = *options.Entities
		s.countGiven = true
	}
	capacity := s.scenario.capacity()
	if options.Load != nil {
		if err := s.readTable(options, capacity); err != nil {
			return err
		}
	}
	return checkCount(s.entities, capacity)
}

// configureResumed makes set-up see what it saw in the saved run, but for any settings that are to change.
func (s *Stage) configureResumed(options Options) (err error) {
	saved := options.Resume
	header := &saved.header
	dt := cmp.Or(header.Schedule.Dt, 1/float64(header.Schedule.Rate))
	switch {
	case saved.Scenario() != s.scenario.name:
		return fmt.Errorf("%s was saved from the scenario %q, not %q", saved.name, saved.Scenario(), s.scenario.name)
	case options.Load != nil || options.Entities != nil && *options.Entities != header.Entities:
		return fmt.Errorf("%s brings its own %d entities; give no others with it", saved.name, header.Entities)
	case s.config.Dt != 0 && s.config.Dt != dt:
		return fmt.Errorf("%s has steps of %v seconds, and dt cannot change after set-up; leave it out", saved.name, dt)
	}
	if err := s.params.Apply(header.Settings); err != nil {
		return err
	}
	s.setSeedAndDt(header.Schedule.Seed, header.Schedule.Dt)
	s.branch, err = s.newBranch(options)
	s.branched = s.branch != nil || options.NewSeed != nil && *options.NewSeed != header.Schedule.Seed
	return err
}

// setSeedAndDt changes those of a schedule that has yet to start.
func (s *Stage) setSeedAndDt(seed uint64, dt float64) {
	var state systems.State
	s.schedule.Save(&state)
	state.Seed = seed
	state.Dt = dt
	s.schedule.Restore(&state)
}

// applySavedState overwrites what set-up and the start phase have made with any snapshot or table.
func (s *Stage) applySavedState(options Options) error {
	load := func() error { return options.Resume.restore(s.App, options.NewSeed) }
	switch {
	case s.branch != nil:
		return s.branch.restore(s.world, load)
	case options.Resume != nil:
		return load()
	case s.loaded != nil:
		return s.loaded.file.Apply(s.schedule)
	}
	return nil
}

// takeCensus notes what set-up has made of the number of entities.
func (s *Stage) takeCensus(options Options) {
	s.aliveAtStart = s.world.Len()
	s.countIgnored = !s.countUsed.Load() && options.Load == nil
	if s.countIgnored && s.countGiven && options.Resume == nil && s.aliveAtStart != s.entities {
		s.log.Warn(fmt.Sprintf("the scenario %q ignores the %d entities that were asked for, and has made %d",
			s.scenario.name, s.entities, s.aliveAtStart))
	}
}
