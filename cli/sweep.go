package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/zeebo/xxh3"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/platform/safefile"
	"github.com/skein/skein/internal/tool/chart"
	"github.com/skein/skein/internal/tool/command"
	"github.com/skein/skein/internal/tool/sweep"
)

// A sweep starts the program again with its own arguments, and a flag or two before those:
//
//	sweep --slurm ─sbatch─▶ sweep --slurm-task --shard I/N ─▶ sweep --task RUN --task-workers W
//	(sweepslurm.go)         (sweeplocal.go)                   (sweeptask.go)
//
// Each of them works out the same plan from those arguments, and they share nothing but the folder.

type sweepCommand struct {
	runCommand

	Vary   []string      `group:"Sweep" placeholder:"KEY=V1,V2|KEY=FROM:TO:STEP" sep:"none" help:"A setting to vary, or entities, workers or dt; repeatable."`
	Seeds  command.Count `group:"Sweep" placeholder:"N" default:"1" help:"How many seeds to run each combination with, from --seed on (default: 1)."`
	Output string        `group:"Sweep" short:"o" required:"" placeholder:"DIR" help:"The folder of the results. Runs that it has are not run again."`
	Cores  *int          `group:"Sweep" placeholder:"N" help:"Cores for all the runs together (default: all); with --slurm, for each task (default: 1)."`
	Shard  *sweep.Shard  `group:"Sweep" placeholder:"I/N" help:"Do one of N shares of the runs, with I from 1."`
	Slurm  bool          `group:"Sweep" help:"Submit the shards as a job array, and wait for it. Options after -- go to sbatch."`
	Shards *int          `group:"Sweep" placeholder:"N" help:"How many tasks that array has (default: one for each run, up to 100)."`
	Sbatch []string      `arg:"" optional:"" name:"sbatch-options" help:"After --, with --slurm: as in -- --time=2:00:00 --partition=short."`

	SlurmTask   bool `hidden:""`
	Task        *int `hidden:""`
	TaskWorkers int  `hidden:""`
}

// A sweeper is a sweepCommand under way.
type sweeper struct {
	*sweepCommand
	*session
	target *skein.Scenario
	store  sweep.Store
}

func (c *sweepCommand) Run(s *session, parsed *kong.Context) (err error) {
	sw := &sweeper{sweepCommand: c, session: s}
	if sw.target, err = s.scenario(c.Target); err != nil {
		return err
	}
	if err := cmp.Or(c.check(), c.checkSweep(), sw.plan()); err != nil {
		return err
	}
	if c.Task != nil {
		return sw.runTask(*c.Task)
	}
	if err := sw.define(parsed); err != nil {
		return err
	}
	pending := sw.pending()
	var unmet error
	if c.Slurm && !c.SlurmTask {
		err = sw.submit(pending)
	} else {
		unmet, err = sw.runHere(pending)
	}
	if err != nil {
		return err
	}
	return cmp.Or(sw.conclude(pending), unmet)
}

func (c *sweepCommand) checkSweep() error {
	switch {
	case c.Seeds < 1:
		return command.Bad("--seeds is 0, and must be at least 1")
	case valueOr(c.Cores, 1) < 1 || valueOr(c.Shards, 1) < 1:
		return command.Bad("--cores and --shards must be at least 1")
	case c.Replay != "":
		return command.Bad("a replay is one run; use the command run for it")
	case c.Live != nil:
		return command.Bad("--live shows one run; use the command run or view for it")
	case c.Slurm && c.Shard != nil && !c.SlurmTask:
		return command.Bad("--slurm makes the shards itself; give their number with --shards")
	case !c.Slurm && c.Shards != nil:
		return command.Bad("--shards is for --slurm; for one share of the runs, give --shard I/N")
	case !c.Slurm && c.Sbatch != nil:
		return command.Bad("unexpected argument %s; only --slurm takes more, after --", c.Sbatch[0])
	}
	names := slices.Clone(sweep.OwnFiles)
	for _, name := range c.runOutputs() {
		base := filepath.Base(*name)
		if *name != "" && slices.Contains(names, base) {
			return command.Bad("each run's folder would have two files named %s; name one otherwise", base)
		}
		names = append(names, base)
	}
	return nil
}

// runOutputs returns the flags that name a file or a folder for each run.
func (c *runCommand) runOutputs() []*string {
	return []*string{
		&c.Dump, &c.Trajectory, &c.Series, &c.Snapshot, &c.Checkpoint, &c.Record,
		&c.Screenshot, &c.Movie, &c.Trace, &c.Frames, &c.Capture,
	}
}

// The flags of run that can be varied too, unless the scenario has a setting of the name.
const (
	entitiesKey = "entities"
	workersKey  = "workers"
	dtKey       = "dt"
)

func (sw *sweeper) isSetting(key string) bool {
	return slices.ContainsFunc(
		sw.target.Settings(),
		func(s skein.Setting) bool { return strings.EqualFold(s.Key, key) },
	)
}

func (sw *sweeper) plan() error {
	plan := sweep.Plan{FirstSeed: valueOr(sw.Seed, 1), Seeds: int(sw.Seeds)}
	for _, text := range sw.Vary {
		axis, err := sweep.ParseAxis(text)
		if err == nil && !sw.isSetting(axis.Key) {
			err = sw.checkFlagAxis(axis)
		}
		if err != nil {
			return command.Bad("--vary %s: %w", text, err)
		}
		plan.Axes = append(plan.Axes, axis)
	}
	sw.store = sweep.Store{Plan: plan, Folder: sw.Output}
	return command.AsBad(plan.Check())
}

// checkFlagAxis checks one that is no setting, and spells its counts in digits.
func (sw *sweeper) checkFlagAxis(axis sweep.Axis) error {
	if !slices.Contains([]string{entitiesKey, workersKey, dtKey}, axis.Key) {
		var keys []string
		for _, setting := range sw.target.Settings() {
			keys = append(keys, setting.Key)
		}
		keys = append(keys, entitiesKey, workersKey, dtKey)
		return fmt.Errorf("unknown setting %q; choose from %s", axis.Key, strings.Join(keys, ", "))
	}
	for i, value := range axis.Values {
		trial := sw.runCommand
		if err := cmp.Or(trial.setFlag(axis.Key, value), trial.check()); err != nil {
			return err
		}
		if axis.Key == entitiesKey {
			axis.Values[i] = strconv.Itoa(int(*trial.Entities))
		}
	}
	return nil
}

// setFlag gives one of the flags that can be varied a value.
func (c *runCommand) setFlag(key, value string) error {
	if key == dtKey {
		dt, err := strconv.ParseFloat(value, 64)
		if err != nil {
			return fmt.Errorf("%q is not a number", value)
		}
		c.Dt = &dt
		return nil
	}
	var count command.Count
	err := count.UnmarshalText([]byte(value))
	if key == entitiesKey {
		c.Entities = &count
	} else {
		c.Workers = new(int(count))
	}
	return err
}

// commandOf returns the flags of one run.
func (sw *sweeper) commandOf(number int) *runCommand {
	c, run := sw.runCommand, sw.store.Run(number)
	c.Seed = &run.Seed
	c.Set = slices.Clone(c.Set)
	for i, axis := range sw.store.Axes {
		if sw.isSetting(axis.Key) {
			c.Set = append(c.Set, axis.Key+"="+run.Values[i])
		} else {
			_ = c.setFlag(axis.Key, run.Values[i]) // plan has tried each
		}
	}
	return &c
}

// freeFlags may differ between the processes of one sweep, as they change no result.
var freeFlags = []string{
	"help", "json", "report", "budget", "workers", "kernel", "checkpoint", "checkpoint-every",
	"vary", "seed", "seeds", "output", "cores", "shard", "slurm", "shards", "slurm-task", "task", "task-workers",
}

// define ties the folder to the flags, and to the files that they name.
func (sw *sweeper) define(parsed *kong.Context) error {
	d := sweep.Definition{Flags: map[string]string{
		"the scenario":           sw.Target,
		"the simulation version": strconv.Itoa(skein.SimulationVersion),
	}}
	for _, flag := range parsed.Flags() {
		if slices.Contains(freeFlags, flag.Name) {
			continue
		}
		d.Flags["--"+flag.Name] = ""
		if value := reflect.Indirect(flag.Target); value.IsValid() {
			d.Flags["--"+flag.Name] = fmt.Sprint(value)
		}
	}
	if input := cmp.Or(sw.Load, sw.Resume); input != "" {
		if !safefile.Taken(input) {
			return command.Bad("cannot read %s: each run reads it, so it must be a file", input)
		}
		d.Flags["the digest of "+input] = digestOf(input)
	}
	if sw.builtIn(sw.Target) == nil {
		d.Flags["the digest of the scene"] = digestOf(sw.Target)
	}
	program, _ := os.Executable() // without it, a new build goes unnoticed
	d.Program = digestOf(program)

	rebuilt, err := sw.store.Define(d)
	if rebuilt {
		fmt.Fprintf(sw.stderr, "%s: warning: %s has runs from another build of this program, which are kept; "+
			"if the model has changed, name another folder\n", sw.Name, sw.Output)
	}
	if err != nil {
		return command.AsBad(err)
	}
	return outputs{{flag: "--report", name: sw.Report}}.check(output{flag: "--load", name: sw.Load},
		output{flag: "--resume", name: sw.Resume}, output{flag: "the scene", name: sw.Target})
}

// digestOf returns "" for a file that cannot be read.
func digestOf(name string) string {
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := xxh3.New()
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}

// pending returns this process's runs that have not finished. Those that had failed are tried again.
func (sw *sweeper) pending() (runs []int) {
	shard := valueOr(sw.Shard, sweep.Shard{Index: 1, Count: 1})
	for run := range sw.store.Len() {
		if sweep.ShardOf(run, shard.Count) == shard.Index && !sw.store.Finished(run) {
			sw.store.Retry(run)
			runs = append(runs, run)
		}
	}
	return runs
}

// conclude sums the sweep up if all its runs have ended. This process has tried some of them.
func (sw *sweeper) conclude(tried []int) error {
	missing := 0
	for run := range sw.store.Len() {
		if !sw.store.Ended(run) {
			missing++
		}
	}
	if missing > 0 {
		return sw.concludePart(tried, missing)
	}
	summary, err := sw.store.Gather()
	if err != nil {
		return err
	}
	err = outputs{{flag: "--report", name: sw.Report, write: summary.Page(sw.Target).WriteHTML}}.write()
	if err := cmp.Or(err, sw.showSummary(summary)); err != nil {
		return err
	}
	if failed := len(summary.Failures); failed > 0 {
		return fmt.Errorf("%d of %d runs failed; the same command tries them again", failed, sw.store.Len())
	}
	return nil
}

func (sw *sweeper) concludePart(tried []int, missing int) error {
	left := fmt.Sprintf("%d of %d runs are still to do", missing, sw.store.Len())
	switch failed := len(slices.DeleteFunc(slices.Clone(tried), sw.store.Finished)); {
	case sw.ctx.Err() != nil:
		fmt.Fprintf(sw.stderr, "%s: %s; the same command goes on with them\n", sw.Name, left)
		return context.Canceled
	case sw.Shard == nil:
		return fmt.Errorf("%s; the same command goes on with them", left)
	case failed > 0:
		return fmt.Errorf("%d of this shard's runs did not finish; the same command tries them again", failed)
	}
	fmt.Fprintf(sw.stderr, "%s: this shard is done, and %s\n", sw.Name, left)
	return nil
}

func (sw *sweeper) showSummary(summary *sweep.Summary) error {
	if sw.JSON {
		lines, err := os.Open(filepath.Join(sw.Output, sweep.RunsFile))
		if err != nil {
			return err
		}
		defer lines.Close()
		_, err = io.Copy(sw.stdout, lines)
		return err
	}
	title := fmt.Sprintf("%d runs of %s are summed up in %s.",
		sw.store.Len(), sw.Target, filepath.Join(sw.Output, sweep.SummaryFile))
	return chart.Page{Title: title, Sections: []chart.Section{summary.Table()}}.WriteText(sw.stdout)
}

// again returns the sweep's own arguments, with some flags added.
func (sw *sweeper) again(flags ...string) []string {
	at := slices.Index(sw.args, "sweep") + 1
	return slices.Concat(sw.args[:at], flags, sw.args[at:])
}
