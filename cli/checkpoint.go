package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/platform/safefile"
	"github.com/skein/skein/internal/private"
	"github.com/skein/skein/internal/tool/command"
)

// A checkpoint first puts every stream on the disk, and then replaces its snapshot, which says how long they were.
// Whenever the process is killed, the streams are thus at least as long as the snapshot on disk says. Resuming cuts
// them back to that, and the same steps write the same rows again.

const progressVersion = 1

// progress is what a snapshot records of a run's outputs.
type progress struct {
	Version    int                   `json:"version"`
	Checkpoint bool                  `json:"checkpoint,omitempty"` // it is from --checkpoint, and not --snapshot
	Unfinished bool                  `json:"unfinished,omitempty"` // the run had steps left
	Streams    map[string]streamMark `json:"streams,omitempty"`    // by flag
	Movie      movie                 `json:"movie,omitzero"`
	Metrics    []savedMetric         `json:"metrics,omitempty"`
	Sums       *timeSums             `json:"sums,omitempty"`
}

// A streamMark says how much of a stream is on disk.
type streamMark struct {
	safefile.Mark
	Name    string   `json:"name"`
	Columns []string `json:"columns,omitempty"`
	Footer  []byte   `json:"footer,omitempty"` // see table.Position
}

func progressOf(name string, saved *skein.SavedRun) (p progress, err error) {
	record := *private.Of(saved)
	if record == nil {
		return p, nil
	}
	// A record that is not the command's says nothing of its outputs, and the snapshot is good without it.
	if json.Unmarshal(record, &p) != nil || p.Version < 1 {
		return progress{}, nil //nolint:nilerr // as above
	}
	if p.Version > progressVersion {
		return p, command.Bad(
			"%s records its outputs in version %d, and this program reads version %d; use a newer build",
			name, p.Version, progressVersion)
	}
	return p, nil
}

func (p progress) write(w io.Writer, stage *skein.Stage) error {
	record, err := json.Marshal(p)
	if err != nil {
		return err
	}
	return private.Of(stage).WriteCheckpoint(w, record)
}

// progress puts the streams on the disk, if any snapshot is to record them.
func (r *run) progress() progress {
	if r.Checkpoint == "" && r.Snapshot == "" {
		return progress{}
	}
	p := progress{
		Version: progressVersion,
		Streams: map[string]streamMark{},
		Movie:   r.movie,
		Metrics: r.metrics.saved(),
		Sums:    r.metrics.sums,
	}
	note := func(flag string, mark streamMark, err error) {
		r.noteFailure(err)
		if err == nil && mark.Size > 0 {
			p.Streams[flag] = mark
		}
	}
	for _, s := range r.streams {
		mark, err := s.mark()
		note(s.flag, mark, err)
	}
	mark, err := r.tape.mark()
	note(recordFlag, mark, err)
	return p
}

// An interval is a time, or else a number of steps.
type interval struct {
	duration time.Duration
	steps    command.Count
}

func (i *interval) UnmarshalText(text []byte) error {
	if i.steps.UnmarshalText(text) != nil {
		i.duration, _ = time.ParseDuration(string(text)) // what is no time stays 0
	}
	if i.steps <= 0 && i.duration <= 0 {
		return fmt.Errorf("%q is no interval; give a number of steps, or a time such as 90s, 10m or 2h", text)
	}
	return nil
}

// checkpointer is the state of --checkpoint.
type checkpointer struct {
	every   interval
	written time.Time // when the last ended
}

// resumesCheckpoint reports whether the run goes on from the file that it is to keep up to date.
func (r *run) resumesCheckpoint() bool {
	return r.Resume != "" && safefile.Resolve(r.Resume) == safefile.Resolve(r.Checkpoint)
}

// spareCheckpoint refuses to start over a run that is waiting to be resumed.
func (r *run) spareCheckpoint() error {
	if !safefile.Taken(r.Checkpoint) || r.resumesCheckpoint() {
		return nil
	}
	saved, err := headerOf(r.Checkpoint)
	if err != nil {
		return nil //nolint:nilerr // it is any file, and is replaced like any output
	}
	if p, _ := progressOf(r.Checkpoint, saved); p.Unfinished && saved.Steps() > 0 {
		return command.Bad("%s is from a run that stopped early, at step %d; go on with --resume %[1]s, "+
			"or remove it to start again", r.Checkpoint, saved.Steps())
	}
	return nil
}

// headerOf reads no more of a snapshot than that.
func headerOf(name string) (*skein.SavedRun, error) {
	file, err := open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return skein.OpenSnapshot(name, file)
}

// beginCheckpoints writes one at once, so that however early the run is killed, the file is its own.
func (r *run) beginCheckpoints() {
	r.saver = checkpointer{every: valueOr(r.CheckpointEvery, interval{duration: 10 * time.Minute}), written: time.Now()}
	if r.Checkpoint != "" && (!r.resumesCheckpoint() || private.Of(r.stage).Branched()) {
		r.checkpoint()
	}
}

func (r *run) checkpointIfDue() {
	every := r.saver.every
	switch {
	case r.Checkpoint == "":
	case every.steps > 0 && r.stage.Schedule().Steps()%uint64(every.steps) == 0,
		every.duration > 0 && time.Since(r.saver.written) >= every.duration:
		r.checkpoint()
	}
}

// checkpoint only warns if it fails, as the next may well succeed.
func (r *run) checkpoint() {
	reached := r.progress()
	if r.failures != nil {
		return // a stream has fallen behind the state
	}
	if err := r.writeCheckpoint(reached); err != nil {
		r.stage.Log().Warn(fmt.Sprintf("the checkpoint stays as it was: %v", err))
	}
	r.saver.written = time.Now()
}

func (r *run) writeCheckpoint(reached progress) error {
	reached.Checkpoint = true
	reached.Unfinished = r.stage.Schedule().Steps() < r.lastStep
	return writeFile(r.Checkpoint, func(w io.Writer) error { return reached.write(w, r.stage) })
}
