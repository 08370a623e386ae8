package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/tool/command"
	"github.com/skein/skein/systems"
)

// startFlags decide the state that a scenario starts from.
type startFlags struct {
	Target    string         `arg:"" help:"A scenario, which list shows, or a scene file or model."`
	Entities  *command.Count `group:"Start" placeholder:"N" help:"How many entities (default: the scenario's, usually 50000; at most 500000000)."`
	Seed      *uint64        `group:"Start" placeholder:"S" help:"Key of all random numbers (default: 1)."`
	Set       []string       `group:"Start" placeholder:"KEY=VALUE" sep:"none" help:"Change a setting of the scenario; repeatable."`
	Load      string         `group:"Start" placeholder:"F" help:"Start from a table with a row for each entity: CSV, Parquet, XYZ or a LAMMPS dump."`
	Column    []string       `group:"Start" placeholder:"NAME=HEADER" sep:"none" help:"Which column of that table holds a field; repeatable."`
	LoadFrame string         `group:"Start" placeholder:"first|last|N" help:"Which of its time frames to take; N is a step, and all takes every row."`
	assetsFlag
	Rate *int     `group:"Start" placeholder:"HZ" help:"Fixed steps a second (default: 60)."`
	Dt   *float64 `group:"Start" placeholder:"SECONDS" help:"Simulated length of a step (default: the scenario's, or 1/rate)."`
}

func (f *startFlags) check() error {
	rate, dt := valueOr(f.Rate, 1), valueOr(f.Dt, 1)
	switch usable := dt >= systems.MinDt && dt <= systems.MaxDt; {
	case rate < 1 || rate > systems.MaxRate:
		return command.Bad("--rate is %d, and must be from 1 to %d", rate, systems.MaxRate)
	case !usable:
		return command.Bad("--dt is %v, and must be from %v to %v", dt, systems.MinDt, systems.MaxDt)
	case f.Load == "" && f.Column != nil:
		return command.Bad("--column is for --load; for what --dump and --trajectory write, use --columns")
	case f.Load == "" && f.LoadFrame != "":
		return command.Bad("--load-frame needs --load, to name the table")
	}
	return nil
}

// args returns the flags as a command line, from which another build starts with the same state.
func (f *startFlags) args() []string {
	var args []string
	add := func(flag, value string) {
		if value != "" {
			args = append(args, "--"+flag+"="+value)
		}
	}
	add("entities", textOf(f.Entities))
	add("seed", textOf(f.Seed))
	add("rate", textOf(f.Rate))
	add("dt", textOf(f.Dt))
	add("assets", f.Assets)
	add("load", f.Load)
	add("load-frame", f.LoadFrame)
	for _, column := range f.Column {
		add("column", column)
	}
	for _, setting := range f.Set {
		add("set", setting)
	}
	return append(args, "--", f.Target)
}

// textOf returns the value of a flag, or nothing if it was not given.
func textOf[T any](flag *T) string {
	if flag == nil {
		return ""
	}
	return fmt.Sprint(*flag)
}

func valueOr[T any](flag *T, otherwise T) T {
	if flag == nil {
		return otherwise
	}
	return *flag
}

// start returns the running stage. The caller must stop it.
func (f *startFlags) start(
	s *session, config skein.Config, saved *skein.SavedRun, prepare func(*skein.App),
) (*skein.Stage, error) {
	scenario, err := s.scenario(f.Target)
	if err != nil {
		return nil, err
	}
	if err := f.check(); err != nil {
		return nil, err
	}
	config.Seed = valueOr(f.Seed, 1)
	config.Rate = valueOr(f.Rate, 60)
	config.Dt = valueOr(f.Dt, 0)
	options := skein.Options{
		Entities:    (*int)(f.Entities),
		Set:         f.Set,
		Assets:      f.Assets,
		LoadName:    f.Load,
		LoadColumns: f.Column,
		LoadFrame:   f.LoadFrame,
		Resume:      saved,
		NewSeed:     f.Seed,
	}
	if saved != nil {
		if f.Load != "" || valueOr(f.Rate, saved.Rate()) != saved.Rate() {
			return nil, command.Bad("a snapshot or replay brings its own start; leave out --load and --rate")
		}
		config.Rate = saved.Rate()
	}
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
