package skein

import (
	"cmp"
	"errors"
	"fmt"
	"io"
)

// Options says how to start a [Scenario]. Zero fields mean defaults.
type Options struct {
	Entities *int     // the default is the scenario's, or the number of rows loaded
	Set      []string // each KEY=VALUE
	Assets   string   // a folder or an archive, in place of the scenario's own

	Load     io.Reader // a CSV file of state
	LoadName string    // its name, for messages

	// Resume goes on from a snapshot, which brings its own seed and all of the above.
	Resume *SavedRun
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
	defer func() { stage.loaded = nil }() // the table may be large, and is only for set-up
	app.world.TrackSpawnOrder()           // which is the order of the rows of a CSV file
	app.resize = stage.resizeBy

	if err := stage.setUp(options, setup); err != nil {
		return nil, app.stop(&InputError{Err: err})
	}
	if err := app.Start(); err != nil {
		return nil, err
	}
	if err := stage.applySavedState(options.Resume); err != nil {
		return nil, app.stop(&InputError{Err: err})
	}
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

// configure settles the settings and the number of entities, and reads any CSV file.
func (s *Stage) configure(options Options) error {
	if saved := options.Resume; saved != nil {
		if saved.Scenario() != s.scenario.name {
			return fmt.Errorf("%s was saved from the scenario %q, not %q",
				saved.name, saved.Scenario(), s.scenario.name)
		}
		if options.Entities != nil || options.Set != nil || options.Load != nil {
			return errors.New(saved.name + " brings its own entities and settings; give no others with it")
		}
		options.Entities = &saved.header.Entities
		options.Set = saved.header.Settings
	}
	if err := s.params.Apply(options.Set); err != nil {
		return err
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

// applySavedState overwrites what set-up and the start phase have made with a snapshot, which may be nil, or with
// a CSV file that the scenario has no columns of its own for.
func (s *Stage) applySavedState(resume *SavedRun) error {
	switch {
	case resume != nil:
		return resume.restore(s.App)
	case s.loaded != nil && s.scenario.columns == nil:
		return s.loadMotion()
	}
	return nil
}
