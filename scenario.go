package skein

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/skein/skein/internal/platform/machine"
	"github.com/skein/skein/internal/schema/params"
)

// MaxEntities is the most entities that a scenario can be asked for.
const MaxEntities = 500_000_000

// Recipe describes a [Scenario] whose settings are the fields of the struct P.
//
// A field's key is its name in kebab case, or its tag "key", and its tag "help" describes
// it. Embedded structs lend their fields. A field can be a bool, a number, a string, or a
// type with MarshalText and UnmarshalText.
type Recipe[P any] struct {
	Name        string
	Description string
	Params      P // the defaults

	// Setup registers components and systems and spawns [Stage.Entities] entities. It may
	// fill in settings that follow from others. Its error counts as bad input.
	Setup func(stage *Stage, params *P) error

	// Assets, if set, is the folder of the scenario's assets. It is looked for beside the source
	// file that defines the recipe, and then in the working directory. A packed game has an
	// archive in its place.
	Assets string

	// Entities is the default count, 50,000 unless given.
	Entities int

	// BytesPerEntity is about how much memory an entity needs in all, 64 unless given.
	// A count that would not fit the machine is refused before Setup.
	BytesPerEntity int

	// Columns and OptionalColumns name, in lower case, what Setup takes from a CSV file of
	// state through [Stage.Loaded]. If there are none, a file's x, y, z, vx, vy and vz go to
	// the entities that Setup spawns with the position and velocity of package transform.
	Columns, OptionalColumns []string
}

// Scenario is a named way to fill an [App].
type Scenario struct {
	name, description string
	entities, bytes   int
	columns, optional []string
	assets            func() string

	// bind returns fresh default settings, and the set-up that reads them.
	bind func() (params.Set, func(*Stage) error)
}

// Define returns the scenario of a recipe. It panics if that is incomplete.
func Define[P any](recipe Recipe[P]) *Scenario {
	if recipe.Name == "" || recipe.Setup == nil {
		panic("skein: a Recipe lacks its Name or its Setup; give it both")
	}
	params.Of(&recipe.Params) // a bad field should show at once
	return &Scenario{
		name: recipe.Name, description: recipe.Description, columns: recipe.Columns, optional: recipe.OptionalColumns,
		entities: cmp.Or(recipe.Entities, 50_000), bytes: cmp.Or(recipe.BytesPerEntity, 64), assets: assetsOf(recipe.Assets, 1),
		bind: func() (params.Set, func(*Stage) error) {
			p := recipe.Params
			return params.Of(&p), func(stage *Stage) error { return recipe.Setup(stage, &p) }
		},
	}
}

// Name returns the scenario's name.
func (s *Scenario) Name() string { return s.name }

// Description returns what the scenario shows.
func (s *Scenario) Description() string { return s.description }

// Entities returns the default number of entities.
func (s *Scenario) Entities() int { return s.entities }

// Setting is one parameter of a scenario.
type Setting struct {
	Key     string `json:"key"`
	Default string `json:"default"`
	Help    string `json:"help"`
}

// Settings returns the scenario's parameters.
func (s *Scenario) Settings() []Setting {
	set, _ := s.bind()
	settings := make([]Setting, len(set))
	for i, p := range set {
		settings[i] = Setting{p.Key, p.String(), p.Help}
	}
	return settings
}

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

func badInput(err error) error {
	if err == nil {
		return nil
	}
	return &InputError{err}
}

// Start sets the scenario up in a new App, and starts that. If it fails, the App is stopped.
func (s *Scenario) Start(app *App, options Options) (*Stage, error) {
	set, setup := s.bind()
	stage := &Stage{App: app, scenario: s, params: set}
	app.world.TrackSpawnOrder()
	app.resize = func(factor float64) error { return stage.Resize(max(1, int(float64(stage.entities)*factor))) }
	err := badInput(stage.configure(options))
	if root := cmp.Or(options.Assets, s.assets()); err == nil && root != "" {
		err = badInput(app.Assets().Open(root))
	}
	if err == nil {
		err = badInput(setup(stage))
	}
	if err == nil {
		err = app.Start()
	}
	if err == nil && options.Resume != nil {
		err = badInput(options.Resume.restore(app))
	}
	if err == nil && stage.loaded != nil && s.columns == nil {
		err = badInput(stage.loadMotion())
	}
	if stage.loaded = nil; err != nil {
		return nil, app.stop(err)
	}
	return stage, nil
}

func (s *Stage) configure(options Options) error {
	if saved := options.Resume; saved != nil {
		if saved.Scenario() != s.scenario.name {
			return fmt.Errorf("%s was saved from the scenario %q, not %q", saved.name, saved.Scenario(), s.scenario.name)
		}
		if options.Entities != nil || options.Set != nil || options.Load != nil {
			return errors.New(saved.name + " brings its own entities and settings; give no others with it")
		}
		options.Entities, options.Set = &saved.header.Entities, saved.header.Settings
	}
	if err := s.params.Apply(options.Set); err != nil {
		return err
	}
	if s.entities = s.scenario.entities; options.Entities != nil {
		s.entities, s.counted = *options.Entities, true
	}
	most, why := s.scenario.capacity()
	if options.Load != nil {
		if err := s.load(options, most, why); err != nil {
			return err
		}
	}
	return checkCount(s.entities, most, why)
}

// capacity returns the most entities that the scenario can have here, and the reason.
func (s *Scenario) capacity() (most int, why string) {
	available := machine.AvailableMemory()
	if fit := available / int64(s.bytes); fit < MaxEntities {
		return int(fit), fmt.Sprintf("the most that fit in the %.1f GB of memory available, at about %d bytes each", float64(available)/1e9, s.bytes)
	}
	return MaxEntities, "the limit"
}

func checkCount(n, most int, why string) error {
	switch {
	case n < 0 || n > MaxEntities:
		return fmt.Errorf("there cannot be %d entities; ask for 0 to %d", n, MaxEntities)
	case n > most:
		return fmt.Errorf("%d entities are more than %d, %s", n, most, why)
	}
	return nil
}
