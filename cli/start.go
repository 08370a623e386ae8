package cli

import (
	"errors"
	"io/fs"
	"os"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/tool/command"
	"github.com/skein/skein/systems"
)

// startFlags decide the state that a scenario starts from.
type startFlags struct {
	Target   string         `arg:"" help:"A scenario, which list shows, or a scene file or model."`
	Entities *command.Count `group:"Start" placeholder:"N" help:"How many entities (default: the scenario's, usually 50000; at most 500000000)."`
	Seed     *uint64        `group:"Start" placeholder:"S" help:"Key of all random numbers (default: 1)."`
	Set      []string       `group:"Start" placeholder:"KEY=VALUE" sep:"none" help:"Change a setting of the scenario; repeatable."`
	Load     string         `group:"Start" placeholder:"F.csv" help:"Start from this state, a row per entity."`
	assetsFlag
	Rate *int `group:"Start" placeholder:"HZ" help:"Fixed steps a second (default: 60)."`
}

func valueOr[T any](flag *T, otherwise T) T {
	if flag == nil {
		return otherwise
	}
	return *flag
}

// start returns the running stage. The caller must stop it.
func (f *startFlags) start(s *session, config skein.Config, saved *skein.SavedRun, prepare func(*skein.App)) (*skein.Stage, error) {
	scenario, err := s.scenario(f.Target)
	if err != nil {
		return nil, err
	}
	config.Seed, config.Rate = valueOr(f.Seed, 1), valueOr(f.Rate, 60)
	if config.Rate < 1 || config.Rate > systems.MaxRate {
		return nil, command.Bad("--rate is %d, and must be from 1 to %d", config.Rate, systems.MaxRate)
	}
	if saved != nil {
		if f.Entities != nil || f.Seed != nil || f.Set != nil || f.Load != "" || f.Rate != nil {
			return nil, command.Bad("a snapshot or replay brings its own start; leave out --entities, --seed, --set, --load and --rate")
		}
		config.Rate = saved.Rate()
	}
	options := skein.Options{Entities: (*int)(f.Entities), Set: f.Set, LoadName: f.Load, Resume: saved, Assets: f.Assets}
	if f.Load != "" {
		file, err := open(f.Load)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		options.Load = file
	}
	app := skein.New(config)
	if prepare != nil {
		prepare(app)
	}
	return scenario.Start(app, options)
}

func open(name string) (*os.File, error) {
	file, err := os.Open(name)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, command.Bad("cannot read %s: %w", name, pathErr.Err)
	}
	if info, err := file.Stat(); err == nil && info.IsDir() {
		_ = file.Close()
		return nil, command.Bad("cannot read %s: it is a folder; name a file", name)
	}
	return file, nil
}
