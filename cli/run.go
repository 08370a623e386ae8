package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"io"
	"path/filepath"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/format/tablefile"
	"github.com/skein/skein/internal/private"
	"github.com/skein/skein/internal/schema/tabular"
	"github.com/skein/skein/internal/tool/command"
	"github.com/skein/skein/profiler/report"
)

// A run writes what it can, however it ends:
//
//	it ends by               streams, replay, reports   dump, snapshot, screenshot   checkpoint      exit
//	its last step            yes                        yes                          yes             0
//	an interruption          yes                        yes                          yes             130
//	a failure of a system    yes, replacing no file     no: the step is half done    the last good   1
//	a failure of an output   all the others             all the others               the last good   1

// A run is a runCommand under way.
type run struct {
	*runCommand
	*session
	window *skein.Window // nil unless the command is view
	folder string        // of the profile that --pprof writes, if it is not the working one

	// apart makes a resumed run count as a branch, although it may have the snapshot's own settings and seed.
	// All the runs of a sweep must be measured alike.
	apart bool

	// deliver takes the report in place of standard output, if it is set.
	deliver func(r *report.Report) error

	stage    *skein.Stage
	earlier  progress // of the run that this one resumes
	workers  int
	lastStep uint64 // that it is to reach
	tape     tape
	metrics  metrics
	streams  []*stream
	movie    movie
	sampler  sampler
	saver    checkpointer
	began    bool                    // the loop has started, and so the streams may hold work
	stop     context.CancelCauseFunc // ends the loop, leaving the App running
	failures error                   // of outputs, during the loop
	result   *report.Report
}

func (c *runCommand) Run(s *session) error { return (&run{runCommand: c, session: s}).execute() }

func (r *run) execute() error {
	defer r.close()
	if err := r.prepare(); err != nil {
		if r.stage != nil {
			_ = r.stage.Stop() // the first error is the one to report
		}
		return err
	}
	r.began = true
	ended := r.loop()
	r.stage.Profiler().Aside(r.sampler.stop)
	if _, bad := errors.AsType[*skein.InputError](ended); bad {
		return ended
	}
	if ended != nil && !errors.Is(ended, context.Canceled) && !errors.Is(ended, ErrUnmet) {
		return errors.Join(ended, r.salvage(ended))
	}
	r.result = r.report()
	r.result.Interrupted = errors.Is(ended, context.Canceled) && r.ctx.Err() != nil
	return cmp.Or(r.finish(), ended, r.Budget.check(r.result))
}

// finish writes everything, for a run whose state is good.
func (r *run) finish() error {
	reached := r.progress()
	var err error
	if r.Checkpoint != "" && r.failures == nil {
		err = r.writeCheckpoint(reached)
	}
	for _, s := range r.streams {
		err = errors.Join(err, s.finish())
	}
	err = errors.Join(r.failures, err, r.tape.finish(), r.stateOutputs(reached).write())
	if err != nil {
		r.result.Failure = err.Error()
	}
	return errors.Join(err, r.profileOutputs().write(), r.deliverReport(), r.stage.Stop())
}

// salvage writes what is still good, once a system has failed and the App has stopped.
func (r *run) salvage(failure error) error {
	r.result = r.report()
	r.result.Failure = failure.Error()
	err := errors.Join(r.failures, r.tape.salvage(r.session, failure))
	for _, s := range r.streams {
		err = errors.Join(err, s.salvage(r.session))
	}
	return errors.Join(err, r.profileOutputs().salvage(r.session), r.deliverReport())
}

func (r *run) deliverReport() error {
	if r.deliver != nil {
		return r.deliver(r.result)
	}
	return r.show(r.session, r.result)
}

// close lets go of what neither finish nor salvage has, as after a refusal or a panic.
func (r *run) close() {
	r.sampler.close()
	r.tape.close(r.began)
	for _, s := range r.streams {
		s.close(r.began)
	}
}

func (r *run) stateOutputs(reached progress) outputs {
	dump := func(w io.Writer) error { return r.stage.WriteTable(w, r.Dump, r.Columns...) }
	snapshot := func(w io.Writer) error { return reached.write(w, r.stage) }
	screenshot := func(w io.Writer) error { return r.shoot(w, r.stage.App, png.DefaultCompression) }
	return outputs{
		{flag: "--dump", name: r.Dump, write: dump},
		{flag: "--snapshot", name: r.Snapshot, write: snapshot},
		{flag: "--screenshot", name: r.Screenshot, write: screenshot},
	}
}

func (r *run) profileOutputs() outputs {
	return append(r.outputs(func() *report.Report { return r.result }),
		output{flag: "--capture", name: r.Capture, write: func(w io.Writer) error { return r.result.WriteCapture(w) }},
		output{flag: "--pprof", name: within(r.folder, sampleFile(r.PProf)), write: r.sampler.write})
}

// within moves a file, which may be none, to a folder, which may be none.
func within(folder, name string) string {
	if folder == "" || name == "" {
		return name
	}
	return filepath.Join(folder, filepath.Base(name))
}

func (r *run) allOutputs() outputs {
	all := append(r.profileOutputs(), r.stateOutputs(progress{})...)
	return append(all,
		output{flag: "--checkpoint", name: r.Checkpoint},
		output{flag: recordFlag, name: r.Record},
		output{flag: seriesFlag, name: r.Series},
		output{flag: trajectoryFlag, name: r.Trajectory})
}

// prepare makes every check that it can before it touches a file.
func (r *run) prepare() error {
	if err := r.check(); err != nil {
		return err
	}
	err := r.allOutputs().check(
		output{flag: "--load", name: r.Load},
		output{flag: "--resume", name: r.Resume},
		output{flag: "--replay", name: r.Replay})
	if err != nil {
		return err
	}
	if err := r.spareCheckpoint(); err != nil {
		return err
	}
	log := r.newLog()
	log.holdsInfo = r.Live != nil // the page's URL must be the first line
	if err := r.startStage(log); err != nil {
		return err
	}
	err = cmp.Or(
		r.allOutputs().spare(r.sources()),
		r.checkDump(),
		r.checkUntil(),
		r.Budget.validate(r.stage.App, r.Profiler == "on"),
		r.setUpColors(r.stage.App),
		r.planStreams(),
		r.movie.plan(r.Movie, r.earlier.Movie))
	if err != nil {
		return err
	}
	if r.Movie != "" {
		r.stage.HoldView(&r.movie.View)
	}
	if r.window != nil {
		if err := r.stage.OpenWindow(*r.window); err != nil {
			return command.AsBad(err)
		}
	}
	liveURL, err := r.serveLive()
	if err != nil {
		return err
	}
	if err := r.openStreams(); err != nil {
		return err
	}
	r.announceLive(liveURL)
	log.release()
	return r.sampler.start(r.PProf)
}

func (r *run) startStage(log logHandler) error {
	saved, err := r.tape.open(r.runCommand)
	defer r.tape.closeSource() // some systems cannot replace a file that is open
	if err != nil {
		return err
	}
	if r.Resume != "" {
		if r.earlier, err = progressOf(r.Resume, saved); err != nil {
			return err
		}
	}
	config := r.config()
	config.Log = log
	if r.stage, err = r.start(r.session, config, saved, nil); err != nil {
		return err
	}
	r.workers = r.stage.Pool().Workers()
	r.lastStep = r.stage.Schedule().Steps() + uint64(max(0, r.steps()))
	if r.apart || private.Of(r.stage).Branched() { // averages and replays have one seed, and one set of settings
		r.earlier.Sums = nil
		delete(r.earlier.Streams, recordFlag)
	}
	r.metrics.start(r.stage, r.AverageFrom, r.earlier, r.noteFailure)
	if r.AverageFrom != nil && uint64(*r.AverageFrom) > r.lastStep && r.window == nil {
		r.stage.Log().Warn(fmt.Sprintf("--average-from is %d, and the run ends at step %d", *r.AverageFrom, r.lastStep))
	}
	return nil
}

// sources returns the files that the world was made from.
func (r *run) sources() (files []string) {
	if r.builtIn(r.Target) == nil {
		files = append(files, r.Target)
	}
	assets := r.stage.Assets()
	for _, path := range private.Of(assets).AllSources() {
		file := filepath.Join(assets.Root(), filepath.FromSlash(path))
		files = append(files, file, file+".meta")
	}
	return append(files, assets.Root()) // which may be an archive
}

func (r *run) checkDump() error {
	if r.Dump == "" {
		return nil
	}
	kind := tablefile.KindOf(r.Dump)
	export, err := tabular.NewExport(r.stage.Schedule(), tabular.Choice{Names: r.Columns})
	switch {
	case r.Columns == nil && !r.stage.CanDump():
		return command.Bad("--dump: the scenario %q has no state to write by default; "+
			"name its components with --columns, or give --columns all", r.Target)
	case r.Columns == nil: // the scenario may have columns of its own
		err = kind.Check()
	case err != nil:
		return command.Bad("--columns: %w", err)
	default:
		_, err = kind.Format(export.Columns())
	}
	if err != nil {
		return command.Bad("--dump: %w", err)
	}
	return nil
}

func (r *run) checkUntil() error {
	if at := r.stage.Schedule().Steps(); r.Until != nil && uint64(*r.Until) < at {
		return command.Bad("--until is %d, and the run is at step %d already", *r.Until, at)
	}
	return r.tape.checkLength(r.steps())
}

// steps returns how many are to run, before any has.
func (r *run) steps() int {
	switch {
	case r.Until != nil:
		return int(*r.Until) - int(r.stage.Schedule().Steps())
	case r.Steps == nil && r.tape.playing != nil:
		return r.tape.playing.Steps()
	}
	return int(valueOr(r.Steps, defaultSteps))
}

func (r *run) loop() error {
	ctx, stop := context.WithCancelCause(r.ctx)
	defer stop(nil)
	r.stop = stop
	loop := skein.Loop{Steps: r.steps(), FPS: valueOr(r.FPS, 0), Realtime: r.Realtime, Lockstep: r.Lockstep}
	if err := r.beginOutputs(); err != nil || loop.Steps == 0 {
		return err
	}
	if r.tape.playing != nil {
		loop.BeforeStep = func() error { return command.AsBad(r.tape.playing.BeforeStep(r.stage.App)) }
	}
	if r.watchesSteps() {
		loop.AfterStep = r.afterStep
	}

	var bar *command.Progress
	if r.window == nil {
		bar = command.NewProgress(r.stderr, r.Target, loop.Steps)
	} else if r.Steps == nil && r.Until == nil && r.Replay == "" {
		loop.Steps = 0
	}
	first := r.stage.Schedule().Steps()
	defer r.stage.Profiler().Aside(bar.Clear)
	loop.AfterFrame = func() error {
		if bar.Due() {
			r.stage.Profiler().Aside(func() { bar.Set(int(r.stage.Schedule().Steps() - first)) })
		}
		return nil
	}

	err := r.stage.Run(ctx, loop)
	if cause := context.Cause(ctx); errors.Is(cause, ErrUnmet) && (err == nil || errors.Is(err, context.Canceled)) {
		return cause
	}
	return err
}

// watchesSteps reports whether anything happens between steps, which costs a little.
func (r *run) watchesSteps() bool {
	return cmp.Or(r.Replay, r.Record, r.Series, r.Trajectory, r.Movie, r.Checkpoint) != "" || r.AverageFrom != nil
}

// beginOutputs gives the start of the run to those that do not continue an earlier one.
func (r *run) beginOutputs() error {
	for _, s := range r.streams {
		if !s.continues {
			r.noteFailure(s.sample())
		}
	}
	if r.Movie != "" && r.movie.Frames == 0 {
		if err := r.film(); err != nil {
			return err
		}
	}
	r.beginCheckpoints()
	return nil
}

func (r *run) afterStep() error {
	if difference := r.tape.compare(r.stage.App); difference != "" {
		r.stop(unmetError(difference))
	}
	r.noteFailure(r.tape.recordStep())
	r.metrics.afterStep()
	if r.stage.Schedule().Steps()%uint64(r.Every) == 0 {
		for _, s := range r.streams {
			r.noteFailure(s.sample())
		}
		if err := r.film(); err != nil {
			return err
		}
	}
	r.checkpointIfDue()
	return nil
}

// noteFailure takes the error of an output that has given up, or nil. The run goes on for the sake of the others.
// With a checkpoint it stops instead, since resuming from that will lose nothing.
func (r *run) noteFailure(err error) {
	if err == nil {
		return
	}
	r.failures = errors.Join(r.failures, err)
	if r.Checkpoint != "" && r.stop != nil {
		r.stop(nil)
	} else {
		r.stage.Log().Warn(fmt.Sprintf("going on without one output: %v", err))
	}
}

// report leaves out what a stopped App cannot tell.
func (r *run) report() *report.Report {
	capture, run := r.stage.Profiler().Capture(), report.ThisRun(r.Target)
	run.Entities = private.Of(r.stage).ReportedEntities()
	run.Workers = r.workers
	run.Seed = r.stage.Schedule().Seed()
	run.Settings = r.stage.Settings()
	run.Dt = r.stage.Schedule().Dt()
	run.World = report.WorldOf(r.stage.World())
	run.ProcessorCounters = r.countersState()
	run.Averages = r.metrics.averages()
	if running := r.stage.Pool() != nil; running {
		run.StateHash = fmt.Sprintf("%016x", r.stage.Hash())
		run.Metrics = map[string]float64{}
		for _, m := range r.metrics.current() {
			run.Metrics[m.Name] = m.Value
		}
	}
	return report.New(run, capture)
}
