package skein

import (
	"cmp"
	"fmt"
	"runtime"

	"github.com/skein/skein/internal/format/archive"
	"github.com/skein/skein/internal/schema/params"
	"github.com/skein/skein/systems"
)

// MaxEntities is the most entities that a scenario can be asked for.
const MaxEntities = 500_000_000

// Recipe describes a [Scenario] whose settings are the fields of the struct P.
//
// A field's key is its name in kebab case, or its tag "key", and its tag "help" describes
// it. Embedded structs lend their fields. A field can be a bool, a number, a string, or a
// type with MarshalText and UnmarshalText.
//
// A run that resumes from a snapshot may change the settings that do not affect the entities which set-up makes.
// The tag branch:"ok" allows one that does, and branch:"no" forbids one that does not.
type Recipe[P any] struct {
	Name        string // what the command line calls it
	Description string // what it shows
	Params      P      // the defaults

	// Setup registers components and systems and spawns [Stage.Entities] entities. It may
	// fill in settings that follow from others. Its error counts as bad input.
	Setup func(stage *Stage, params *P) error

	// Assets, if set, is the folder of the scenario's assets. It is looked for beside the source
	// file that defines the recipe, and then in the working directory. A packed game has an
	// archive in its place.
	Assets string

	// Entities is the default count, 50,000 unless given.
	Entities int

	// Dt is the seconds that a fixed step simulates, unless [Config.Dt] is set. With neither, a step is 1/Rate.
	Dt float64

	// BytesPerEntity is about how much memory an entity needs in all, 64 unless given.
	// A count that would not fit the machine is refused before Setup.
	BytesPerEntity int

	// Columns and OptionalColumns name, in lower case, what Setup takes from a file of state
	// through [Stage.Loaded], as float32s. Most recipes need none: after Setup, each other column
	// goes to the component or field of its name, in that field's own type.
	Columns, OptionalColumns []string
}

// Scenario is a named way to fill an [App].
type Scenario struct {
	name, description string  // as in the Recipe
	entities          int     // the default count
	bytesPerEntity    int     // about how much memory each needs
	dt                float64 // the default length of a step, or 0

	columns, optionalColumns []string // what set-up takes from a file of state

	// assetRoot finds the folder or the archive of its assets, or returns "" if it has none.
	assetRoot func() string

	// bind returns fresh default settings, and the set-up that reads them. It hides the Recipe's type parameter.
	bind func() (params.Set, setupFunc)
}

type setupFunc func(stage *Stage) error

// Define returns the scenario of a recipe. It panics if that is incomplete.
func Define[P any](recipe Recipe[P]) *Scenario {
	if recipe.Name == "" || recipe.Setup == nil {
		panic("skein: a Recipe lacks its Name or its Setup; give it both")
	}
	if usable := recipe.Dt == 0 || recipe.Dt >= systems.MinDt && recipe.Dt <= systems.MaxDt; !usable {
		panic(fmt.Sprintf("skein: a Recipe has a Dt of %v; choose %v to %v", recipe.Dt, systems.MinDt, systems.MaxDt))
	}
	params.Of(&recipe.Params) // it panics on a bad field, which should show at once
	_, definedIn, _, _ := runtime.Caller(1)
	return &Scenario{
		name:            recipe.Name,
		description:     recipe.Description,
		entities:        cmp.Or(recipe.Entities, 50_000),
		bytesPerEntity:  cmp.Or(recipe.BytesPerEntity, 64),
		dt:              recipe.Dt,
		columns:         recipe.Columns,
		optionalColumns: recipe.OptionalColumns,
		assetRoot:       func() string { return archive.Locate(recipe.Assets, definedIn) },
		bind: func() (params.Set, setupFunc) {
			values := recipe.Params
			return params.Of(&values), func(stage *Stage) error { return recipe.Setup(stage, &values) }
		},
	}
}

// Name returns the scenario's name.
func (s *Scenario) Name() string { return s.name }

// Description returns what the scenario shows.
func (s *Scenario) Description() string { return s.description }

// Entities returns the default number of entities.
func (s *Scenario) Entities() int { return s.entities }

// BytesPerEntity returns about how much memory an entity needs: [Recipe.BytesPerEntity], or its default.
func (s *Scenario) BytesPerEntity() int { return s.bytesPerEntity }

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
		settings[i] = Setting{Key: p.Key, Default: p.String(), Help: p.Help}
	}
	return settings
}
