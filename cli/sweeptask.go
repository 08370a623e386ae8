package cli

import (
	"cmp"
	"errors"

	"github.com/skein/skein/internal/platform/safefile"
	"github.com/skein/skein/internal/tool/command"
	"github.com/skein/skein/profiler/report"
)

// runTask does one of a sweep's runs, and stores its report once all its other outputs are whole.
func (sw *sweeper) runTask(number int) error {
	if number < 0 || number >= sw.store.Len() {
		return command.Bad("the sweep has no run %d", number)
	}
	claim, err := sw.store.Claim(sw.ctx, number)
	if err != nil {
		return err
	}
	defer claim.Close()
	if sw.store.Finished(number) { // by another process, meanwhile
		return nil
	}

	c, folder := sw.commandOf(number), sw.store.FolderOf(number)
	c.Workers = cmp.Or(c.Workers, &sw.TaskWorkers)
	c.Report = ""
	for _, name := range c.runOutputs() {
		*name = within(folder, *name)
	}
	if err := c.resumeOrRestart(); err != nil {
		return err
	}

	r := &run{runCommand: c, session: sw.session, folder: folder, deliver: func(*report.Report) error { return nil }}
	r.apart = !r.resumesCheckpoint()
	ended := r.execute()
	if ended != nil && !errors.Is(ended, ErrUnmet) {
		return ended
	}
	return cmp.Or(sw.store.Finish(number, r.result.WriteJSON), ended)
}

// resumeOrRestart prepares a run of a sweep, which an earlier try may have left unfinished.
func (c *runCommand) resumeOrRestart() error {
	if !safefile.Taken(c.Checkpoint) {
		if c.Movie != "" {
			return removeFrames(c.Movie)
		}
		return nil
	}
	if c.Until == nil {
		c.Until = new(valueOr(c.Steps, defaultSteps))
		if c.Resume != "" {
			base, err := headerOf(c.Resume)
			if err != nil {
				return err
			}
			*c.Until += command.Count(base.Steps())
		}
		c.Steps = nil
	}
	c.Resume = c.Checkpoint
	c.Load = ""
	c.Column = nil
	c.LoadFrame = ""
	return nil
}
