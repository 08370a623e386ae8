package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"io"
	"time"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/tool/command"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/profiler/report"
)

type runCommand struct {
	startFlags

	Steps    *command.Count `group:"Loop" placeholder:"K" help:"Exactly how many fixed steps to run (default: 600, or with a window no end)."`
	Workers  *int           `group:"Loop" placeholder:"W" help:"Workers, counting the caller (default: GOMAXPROCS)."`
	Kernel   string         `group:"Loop" placeholder:"NAME" default:"auto" help:"auto, avx512, avx2, neon or go; all give the same bits."`
	FPS      *float64       `group:"Loop" placeholder:"R" help:"Frames a second (default: 60, or the display's). A frame lasts longer if its work does."`
	MaxSteps int            `group:"Loop" placeholder:"M" default:"5" help:"Most steps in a frame; time beyond them is dropped (default: 5)."`
	Realtime bool           `group:"Loop" help:"Wait out each frame rather than skipping its idle time."`
	Lockstep bool           `group:"Loop" help:"Run exactly one step a frame, however long it takes."`

	Dump     string `group:"State" placeholder:"F.csv" help:"Write the final state, in the form that --load reads."`
	Snapshot string `group:"State" placeholder:"F" help:"Write the whole world at the end."`
	Resume   string `group:"State" placeholder:"F" help:"Go on from a snapshot, for --steps more."`
	Record   string `group:"State" placeholder:"F" help:"Write the start, and each step's input and hashes."`
	Replay   string `group:"State" placeholder:"F" help:"Run a recording again; exit 3 at the first step that differs."`

	streamFlags
	pictureFlags
	reportFlags
	Capture  string  `group:"Profile" placeholder:"F" help:"Save the profile, for profile show and profile compare."`
	PProf    string  `group:"Profile" name:"pprof" placeholder:"KIND" help:"Write KIND.pprof here, for cpu, mem, block or mutex; or trace.out for trace."`
	Budget   budgets `group:"Profile" placeholder:"[SYSTEM=]TIME" sep:"none" help:"Exit 3 if the 99th percentile of frames, or of a system, is over this; repeatable."`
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
	case c.Resume != "" && c.Replay != "":
		return command.Bad("a replay brings its own start; leave out --resume")
	}
	return cmp.Or(c.pictureFlags.check(), command.UseKernel(c.Kernel))
}

func (c *runCommand) config() skein.Config {
	return skein.Config{
		Workers: valueOr(c.Workers, 0), MaxSteps: c.MaxSteps,
		Profiler: profiler.Config{Budget: cmp.Or(c.Budget.frame(), time.Duration(1e9/valueOr(c.FPS, 60))), FramesOnly: c.Profiler == "off", Labels: c.PProf != ""},
	}
}

// A run is a runCommand under way.
type run struct {
	*runCommand
	*session
	window  *skein.Window // nil unless the command is view
	stage   *skein.Stage
	tape    tape
	streams streams
	sampler sampler
	result  *report.Report
}

func (c *runCommand) Run(s *session) error { return (&run{runCommand: c, session: s}).execute() }

func (r *run) execute() error {
	defer r.tape.close()
	defer r.streams.close()
	defer r.sampler.close()
	if err := r.prepare(); err != nil {
		if r.stage != nil {
			_ = r.stage.Stop() // the first error is the one to report
		}
		return err
	}
	ended := r.loop()
	r.stage.Profiler().Aside(r.sampler.stop)
	interrupted := errors.Is(ended, context.Canceled)
	if ended != nil && !interrupted && !errors.Is(ended, ErrUnmet) {
		return ended // the App has stopped, part-way through a step
	}
	r.result = r.report(interrupted)
	err := errors.Join(r.tape.finish(), r.streams.finish(), r.outputs().write(), r.show(r.session, r.result), r.stage.Stop())
	return cmp.Or(err, ended, r.Budget.check(r.result))
}

func (r *run) outputs() outputs {
	return append(r.reportFlags.outputs(func() *report.Report { return r.result }),
		output{"--capture", r.Capture, func(w io.Writer) error { return r.result.WriteCapture(w) }},
		output{"--pprof", sampleFile(r.PProf), r.sampler.write},
		output{"--dump", r.Dump, func(w io.Writer) error { return r.stage.Dump(w) }},
		output{"--snapshot", r.Snapshot, func(w io.Writer) error { return r.stage.WriteSnapshot(w) }},
		output{"--screenshot", r.Screenshot, func(w io.Writer) error { return r.shoot(w, r.stage.App, png.DefaultCompression) }},
		output{"--record", r.Record, nil}, output{"--series", r.Series, nil}, output{"--trajectory", r.Trajectory, nil})
}

func (r *run) prepare() error {
	if err := r.check(); err != nil {
		return err
	}
	if err := r.outputs().check(output{flag: "--load", name: r.Load}, output{flag: "--resume", name: r.Resume}, output{flag: "--replay", name: r.Replay}); err != nil {
		return err
	}
	saved, err := r.tape.open(r.runCommand)
	if err != nil {
		return err
	}
	config, log := r.config(), r.newLog()
	config.Log = log
	if r.stage, err = r.start(r.session, config, saved, nil); err != nil {
		return err
	}
	if r.Dump != "" && !r.stage.CanDump() {
		return command.Bad("--dump: the scenario %q has no state to write as CSV; --snapshot saves any world", r.Target)
	}
	if err := cmp.Or(r.Budget.validate(r.stage.App, r.Profiler == "on"), r.setUpPictures(r.stage.App)); err != nil {
		return err
	}
	if err := r.streams.open(r.streamFlags, r.stage); err != nil {
		return err
	}
	if r.window != nil {
		if err := r.stage.OpenWindow(*r.window); err != nil {
			return command.AsBad(err)
		}
	}
	log.release()
	return cmp.Or(r.tape.record(r.Record, r.stage), r.sampler.start(r.PProf))
}

func (r *run) loop() error {
	loop := skein.Loop{Steps: r.tape.steps(r.Steps), FPS: valueOr(r.FPS, 0), Realtime: r.Realtime, Lockstep: r.Lockstep}
	r.tape.attach(&loop, r.stage.App)
	r.streams.attach(&loop)
	if err := r.film(&loop, r.stage.App, uint64(r.Every)); err != nil || loop.Steps == 0 {
		return err
	}
	var progress *command.Progress
	if r.window == nil {
		progress = command.NewProgress(r.stderr, r.Target, loop.Steps)
	} else if r.Steps == nil && r.Replay == "" {
		loop.Steps = 0
	}
	first := r.stage.Schedule().Steps()
	defer r.stage.Profiler().Aside(progress.Clear)
	loop.AfterFrame = func() error {
		if progress.Due() {
			r.stage.Profiler().Aside(func() { progress.Set(int(r.stage.Schedule().Steps() - first)) })
		}
		return nil
	}
	ctx, cancel := context.WithCancelCause(r.ctx)
	defer cancel(nil)
	r.tape.stop = cancel
	err := r.stage.Run(ctx, loop)
	if cause := context.Cause(ctx); errors.Is(cause, ErrUnmet) {
		return cause
	}
	return err
}

func (r *run) report(interrupted bool) *report.Report {
	capture, run := r.stage.Profiler().Capture(), report.ThisRun(r.Target)
	run.Entities, run.Workers, run.Seed = r.stage.Entities(), r.stage.Pool().Workers(), r.stage.Schedule().Seed()
	run.Settings, run.Metrics = r.stage.Settings(), map[string]float64{}
	run.StateHash, run.Interrupted = fmt.Sprintf("%016x", r.stage.Hash()), interrupted
	for _, m := range r.stage.Metrics() {
		run.Metrics[m.Name] = m.Value
	}
	return report.New(run, capture)
}
