package cli

import (
	"cmp"
	"time"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/platform/pmu"
	"github.com/skein/skein/internal/tool/command"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
)

const defaultSteps = 600

type runCommand struct {
	startFlags

	Steps    *command.Count `group:"Loop" placeholder:"K" help:"Exactly how many fixed steps to run (default: 600, or with a window no end)."`
	Until    *command.Count `group:"Loop" placeholder:"STEP" help:"Run to this step, counted from the very start, in place of --steps."`
	Workers  *int           `group:"Loop" placeholder:"W" help:"Workers, counting the caller (default: GOMAXPROCS, or what Slurm allows)."`
	Kernel   string         `group:"Loop" placeholder:"NAME" default:"auto" help:"auto, avx512, avx2, neon or go; all give the same bits."`
	FPS      *float64       `group:"Loop" placeholder:"R" help:"Frames a second (default: 60, or the display's). A frame lasts longer if its work does."`
	MaxSteps int            `group:"Loop" placeholder:"M" default:"5" help:"Most steps in a frame; time beyond them is dropped (default: 5)."`
	Realtime bool           `group:"Loop" help:"Wait out each frame rather than skipping its idle time."`
	Lockstep bool           `group:"Loop" help:"Run exactly one step a frame, however long it takes."`

	Dump        string         `group:"Tables" placeholder:"F" help:"Write the final state as .csv, .csv.gz, .parquet or .xyz."`
	Trajectory  string         `group:"Tables" placeholder:"F" help:"Write step, id and the columns as the run goes, in those formats."`
	Columns     []string       `group:"Tables" placeholder:"A,B.c" help:"Components or fields for those two, or all (default: position and velocity)."`
	Series      string         `group:"Tables" placeholder:"F" help:"Write a row of the scenario's metrics as the run goes."`
	Every       command.Count  `group:"Tables" placeholder:"K" default:"1" help:"Steps between the rows of --series and --trajectory, and the frames of --movie (default: 1)."`
	AverageFrom *command.Count `group:"Tables" placeholder:"K" help:"Report each metric's mean from this step on, and its standard error."`

	Snapshot        string    `group:"State" placeholder:"F" help:"Write the whole world at the end."`
	Checkpoint      string    `group:"State" placeholder:"F" help:"Keep a recent snapshot, from which --resume continues the streamed files too."`
	CheckpointEvery *interval `group:"State" placeholder:"10m|STEPS" help:"How often to replace the checkpoint (default: 10m)."`
	Resume          string    `group:"State" placeholder:"F" help:"Go on from a snapshot or a checkpoint; with --set or --seed, branch from it."`
	Record          string    `group:"State" placeholder:"F" help:"Write the start, and each step's input and hashes."`
	Replay          string    `group:"State" placeholder:"F" help:"Run a recording again; exit 3 at the first step that differs."`

	pictureFlags
	reportFlags
	Capture  string  `group:"Profile" placeholder:"F" help:"Save the profile, for profile show and profile compare."`
	PProf    string  `group:"Profile" name:"pprof" placeholder:"KIND" help:"Write KIND.pprof here, for cpu, mem, block or mutex; or trace.out for trace."`
	Budget   budgets `group:"Profile" placeholder:"[SYSTEM=]TIME" sep:"none" help:"Exit 3 if the 99th percentile of frames, or of a system, is over this; repeatable."`
	Live     *string `group:"Profile" placeholder:"ADDRESS" help:"Serve a live page of frames, entities and a map, and print its URL. A port alone means loopback, and 0 a free one."`
	Counters bool    `group:"Profile" help:"Count each system's instructions and cache misses, where the processor can."`
	Profiler string  `group:"Profile" placeholder:"on|off" enum:"on,off" default:"on" help:"Off keeps only the times of frames and steps."`
}

func (c *runCommand) check() error {
	workers, fps := valueOr(c.Workers, 1), valueOr(c.FPS, 60)
	switch usable := fps >= 0.001 && fps <= 100_000; {
	case workers < 1 || workers > jobs.MaxWorkers:
		return command.Bad("--workers is %d, and must be from 1 to %d", workers, jobs.MaxWorkers)
	case !usable:
		return command.Bad("--fps is %v, and must be from 0.001 to 100000", fps)
	case c.Every < 1:
		return command.Bad("--every is 0, and must be at least 1")
	case c.MaxSteps < 1:
		return command.Bad("--max-steps is %d, and must be at least 1", c.MaxSteps)
	case c.PProf != "" && sampleModes[c.PProf] == nil:
		return command.Bad("--pprof is %q, and must be cpu, mem, block, mutex or trace", c.PProf)
	}
	return cmp.Or(c.checkTogether(), c.startFlags.check(), c.pictureFlags.check(), command.UseKernel(c.Kernel))
}

// checkTogether refuses flags that make no sense with each other, or alone.
func (c *runCommand) checkTogether() error {
	switch {
	case c.Steps != nil && c.Until != nil:
		return command.Bad("--steps and --until both say when to stop; give one")
	case c.Replay != "" && c.Resume != "":
		return command.Bad("a replay brings its own start; leave out --resume")
	case c.Replay != "" && (c.Seed != nil || c.Set != nil):
		return command.Bad("a replay brings its own start; leave out --seed and --set")
	case c.CheckpointEvery != nil && c.Checkpoint == "":
		return command.Bad("--checkpoint-every needs --checkpoint, to name the file")
	case c.Columns != nil && c.Dump == "" && c.Trajectory == "":
		return command.Bad("--columns is for --dump and --trajectory; for the columns of --load, use --column")
	}
	return nil
}

func (c *runCommand) config() skein.Config {
	period := time.Duration(1e9 / valueOr(c.FPS, 60))
	return skein.Config{
		Workers:  valueOr(c.Workers, command.Cores()),
		MaxSteps: c.MaxSteps,
		Profiler: profiler.Config{
			Budget:            cmp.Or(c.Budget.frame(), period),
			FramesOnly:        c.Profiler == "off",
			Labels:            c.PProf != "",
			ProcessorCounters: c.Counters,
		},
	}
}

// countersState returns the report's account of the processor's counters.
func (c *runCommand) countersState() string {
	switch err := pmu.Check(); {
	case err != nil:
		return err.Error()
	case !c.Counters || c.Profiler == "off":
		return "they take time to read, so ask for them with --counters"
	}
	return "on"
}
