package cli

import (
	"bufio"
	"cmp"
	"errors"
	"os"

	"github.com/skein/skein"
	"github.com/skein/skein/cli/internal/replay"
	"github.com/skein/skein/internal/platform/safefile"
	"github.com/skein/skein/internal/tool/command"
	"github.com/skein/skein/systems"
)

// tape is a run's --resume, --replay and --record.
type tape struct {
	source  *os.File
	playing *replay.Replay

	name      string         // of the recording
	recording *safefile.File // nil unless that is open
	recorder  *replay.Recorder
	continues bool // it has the steps of an earlier run
}

// open returns the saved start of the run, if it has one.
func (t *tape) open(c *runCommand) (saved *skein.SavedRun, err error) {
	name := c.Resume + c.Replay // at most one is set
	if name == "" {
		return nil, nil
	}
	if t.source, err = open(name); err != nil {
		return nil, err
	}
	if c.Resume != "" {
		saved, err = skein.OpenSnapshot(name, bufio.NewReader(t.source))
		return saved, command.AsBad(err)
	}
	if t.playing, err = replay.Read(name, t.source); err != nil {
		return nil, command.AsBad(err)
	}
	return t.playing.Start, nil
}

func (t *tape) closeSource() {
	if t.source != nil {
		_ = t.source.Close() // it was only read
	}
}

func (t *tape) checkLength(steps int) error {
	if t.playing != nil && steps > t.playing.Steps() {
		return command.Bad("%d steps were asked for, and %s has only %d", steps, t.source.Name(), t.playing.Steps())
	}
	return nil
}

// compare returns how the step that has just run differs from any replay, or "".
func (t *tape) compare(app *skein.App) (difference string) {
	if t.playing == nil {
		return ""
	}
	return t.playing.AfterStep(app)
}

// record starts a recording, if it has a name, or continues one from a mark.
func (t *tape) record(name string, from safefile.Mark, stage *skein.Stage) (err error) {
	if name == "" {
		return nil
	}
	if t.recording, err = safefile.Continue(name, from); err != nil {
		return command.Bad("%s: %w", recordFlag, err)
	}
	t.name = name
	t.continues = from.Size > 0
	if t.continues {
		t.recorder, err = replay.Continue(t.recording, t.recording.Written(from), stage)
	} else {
		t.recorder, err = replay.Record(t.recording, stage)
	}
	return err
}

// recordStep records the one that has just run. A recording that fails says so once, and then does nothing.
func (t *tape) recordStep() error {
	if t.recording == nil {
		return nil
	}
	return t.giveUpIf(t.recorder.AfterStep())
}

func (t *tape) giveUpIf(err error) error {
	if err == nil {
		return nil
	}
	return t.take().Leave(err)
}

// take hands over the recording's file.
func (t *tape) take() *safefile.File {
	file := t.recording
	t.recording = nil
	return file
}

func (t *tape) mark() (streamMark, error) {
	if t.recording == nil {
		return streamMark{}, nil
	}
	if err := t.giveUpIf(t.recorder.Flush()); err != nil {
		return streamMark{}, err
	}
	mark, err := t.recording.Mark()
	return streamMark{Mark: mark, Name: t.name}, err
}

func (t *tape) finish() error {
	if t.recording == nil {
		return nil
	}
	if err := t.giveUpIf(t.recorder.Finish()); err != nil {
		return err
	}
	return t.take().Commit(nil)
}

// salvage ends the recording with the input of the step that has failed, so that it reproduces the failure.
func (t *tape) salvage(log *session, failure error) error {
	if t.recording == nil {
		return nil
	}
	var err error
	if failed, ok := errors.AsType[*systems.Error](failure); ok && failed.Phase == systems.Fixed {
		err = t.recorder.AfterFailure(failed)
	}
	if err := t.giveUpIf(cmp.Or(err, t.recorder.Finish())); err != nil {
		return err
	}
	return log.salvage(t.name, t.take())
}

func (t *tape) close(began bool) {
	if t.recording != nil {
		release(t.take(), began || t.continues)
	}
}
