package skein

// A run branches when it resumes from a snapshot with other settings. Set-up sees the new values, but the snapshot then
// overwrites the world. What a setting has done to that world is found by setting up a second one with the old values:
//
//	the new value changes          so the setting          and it
//	nothing                        is read as systems run  works as it is
//	a field of a singleton         is kept there           is set again after the snapshot
//	the same, which the run moved  is a starting value     is refused
//	any entity                     shapes the start        is refused, unless it has the tag branch:"ok"

import (
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"github.com/skein/skein/internal/schema/params"
	"github.com/skein/skein/soa"
)

// A branch is how a resumed run's settings differ from the saved ones.
type branch struct {
	changed  params.Set
	original startingState // with the saved settings
}

// A startingState sums up a world that has been set up.
type startingState struct {
	components map[string]uint64 // the hash of each that entities have
	singletons map[string]singletonField
}

// A singletonField is the value that one had.
type singletonField struct {
	text string
	set  func() error // gives it that value again
}

// newBranch applies assignments over the saved settings. It returns nil if they change nothing.
func (s *Stage) newBranch(options Options) (*branch, error) {
	var saved []string
	for _, p := range s.params {
		saved = append(saved, p.String())
	}
	if err := s.params.Apply(options.Set); err != nil {
		return nil, err
	}
	var b branch
	var doubtful params.Set
	for i, p := range s.params {
		if p.String() == saved[i] {
			continue
		}
		b.changed = append(b.changed, p)
		switch p.Branch {
		case "no":
			return nil, cannotChange(params.Set{p})
		case "":
			doubtful = append(doubtful, p)
		}
	}
	if b.changed == nil {
		return nil, nil //nolint:nilnil // there is no branch
	}
	var err error
	if b.original, err = s.trySettings(options, nil); err != nil {
		return nil, err
	}
	return &b, s.checkEntitiesStay(options, b.original, doubtful)
}

// checkEntitiesStay refuses the settings that change the entities at the start.
func (s *Stage) checkEntitiesStay(options Options, original startingState, settings params.Set) error {
	if settings == nil {
		return nil
	}
	together, err := s.trySettings(options, settings)
	if err != nil || maps.Equal(together.components, original.components) {
		return err
	}
	for i := range len(settings) - 1 {
		alone, err := s.trySettings(options, settings[i:i+1]) // it may be invalid without the others
		if err == nil && !maps.Equal(alone.components, original.components) {
			return cannotChange(settings[i : i+1])
		}
	}
	return cannotChange(settings[len(settings)-1:])
}

func cannotChange(settings params.Set) error {
	var keys []string
	for _, p := range settings {
		keys = append(keys, p.Key)
	}
	return fmt.Errorf("the setting %s shapes the start of a run, and cannot change after set-up; "+
		"leave it out, or start a new run", strings.Join(keys, " or "))
}

// trySettings sets the saved run up in an App of its own, with some settings changed.
func (s *Stage) trySettings(options Options, changed params.Set) (startingState, error) {
	saved := &options.Resume.header
	app := New(Config{
		Workers: s.config.Workers,
		Seed:    saved.Schedule.Seed,
		Rate:    saved.Schedule.Rate,
		Dt:      saved.Schedule.Dt,
		Log:     slog.DiscardHandler,
	})
	set := slices.Concat(saved.Settings, changed.Assignments())
	trial, err := s.scenario.Start(app, Options{Entities: &saved.Entities, Set: set, Assets: options.Assets})
	if err != nil {
		return startingState{}, err
	}
	state := startingStateOf(trial.world)
	for path, field := range state.singletons {
		state.singletons[path] = singletonField{text: field.text} // so as not to keep the world alive
	}
	return state, trial.Stop()
}

// restore calls load, which overwrites the world, and then puts the changed settings back in their singletons.
func (b *branch) restore(w *soa.World, load func() error) error {
	wanted := startingStateOf(w).singletons
	if err := load(); err != nil {
		return err
	}
	loaded := startingStateOf(w).singletons
	for _, path := range slices.Sorted(maps.Keys(wanted)) {
		original, existed := b.original.singletons[path]
		if existed && wanted[path].text == original.text {
			continue
		}
		if existed && loaded[path].text != original.text {
			return cannotChange(b.changed)
		}
		if err := wanted[path].set(); err != nil {
			return err
		}
	}
	return nil
}

func startingStateOf(w *soa.World) startingState {
	state := startingState{components: map[string]uint64{}, singletons: map[string]singletonField{}}
	for _, c := range w.Schemas() {
		if c.Storage() == soa.InSingleton && c.Root().Kind() != soa.Slice {
			state.addFields(c.Name(), c.Root())
		} else if hash := c.Hash(); hash != 0 {
			state.components[c.Name()] = hash
		}
	}
	return state
}

func (state startingState) addFields(singleton string, f soa.Field) {
	if !f.Saved() {
		return
	}
	path := singleton + " " + f.Path()
	switch f.Kind() {
	case soa.Bool:
		state.singletons[path] = remember(f.Bool, infallible(f.SetBool))
	case soa.Int, soa.Enum:
		state.singletons[path] = remember(f.Int, f.SetInt)
	case soa.Uint:
		state.singletons[path] = remember(f.Uint, f.SetUint)
	case soa.Float:
		state.singletons[path] = remember(f.Float, f.SetFloat)
	case soa.String:
		state.singletons[path] = remember(f.Text, f.SetText)
	case soa.EntityRef:
		state.singletons[path] = remember(f.Entity, infallible(f.SetEntity))
	case soa.AssetRef:
		state.singletons[path] = remember(f.UUID, infallible(f.SetUUID))
	default:
		for _, part := range f.Fields() {
			state.addFields(singleton, part)
		}
	}
}

// remember takes a singleton's getter and setter, which ignore their entity.
func remember[T comparable](get func(soa.Entity) T, set func(soa.Entity, T) error) singletonField {
	value := get(soa.Entity{})
	return singletonField{text: fmt.Sprint(value), set: func() error { return set(soa.Entity{}, value) }}
}

func infallible[T comparable](set func(soa.Entity, T)) func(soa.Entity, T) error {
	return func(e soa.Entity, value T) error {
		set(e, value)
		return nil
	}
}
