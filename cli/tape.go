package cli

import (
	"bufio"
	"context"
	"os"

	"github.com/skein/skein"
	"github.com/skein/skein/cli/internal/replay"
	"github.com/skein/skein/internal/platform/safefile"
	"github.com/skein/skein/internal/tool/command"
)

// tape is a run's --resume, --replay and --record.
type tape struct {
	source    *os.File
	playing   *replay.Replay
	recording *safefile.File
	recorder  *replay.Recorder
	stop      context.CancelCauseFunc // ends the loop, leaving the App running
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
	if steps := t.steps(c.Steps); steps > t.playing.Steps() {
		return nil, command.Bad("--steps is %d, and %s has only %d", steps, name, t.playing.Steps())
	}
	return t.playing.Start, nil
}

func (t *tape) steps(flag *command.Count) int {
	if flag == nil && t.playing != nil {
		return t.playing.Steps()
	}
	return int(valueOr(flag, 600))
}

func (t *tape) record(name string, stage *skein.Stage) (err error) {
	if t.source != nil {
		_ = t.source.Close() // some systems cannot replace a file that is open
	}
	if name == "" {
		return nil
	}
	if t.recording, err = safefile.Create(name); err == nil {
		t.recorder, err = replay.Record(t.recording, stage)
	}
	return err
}

func (t *tape) attach(loop *skein.Loop, app *skein.App) {
	if t.playing != nil {
		loop.BeforeStep = func() error { return command.AsBad(t.playing.BeforeStep(app)) }
	}
	if t.playing == nil && t.recorder == nil {
		return
	}
	loop.AfterStep = func() error {
		if t.playing != nil {
			if difference := t.playing.AfterStep(app); difference != "" {
				t.stop(unmetError(difference))
			}
		}
		if t.recorder != nil {
			return t.recorder.AfterStep()
		}
		return nil
	}
}

func (t *tape) finish() error {
	if t.recorder == nil {
		return nil
	}
	return t.recording.Commit(t.recorder.Finish())
}

func (t *tape) close() {
	if t.source != nil {
		_ = t.source.Close()
	}
	if t.recording != nil {
		t.recording.Abort()
	}
}
