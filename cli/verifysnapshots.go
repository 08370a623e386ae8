package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/kernel"
)

// checkSnapshots compares a run that rolls back, and one that resumes from a file, with an unbroken one. Only they
// show state that a scenario keeps outside its world.
func (c *verifyCommand) checkSnapshots(s *session, v variant, want trail) error {
	if err := kernel.Use(v.kernel); err != nil {
		return err
	}
	runs := []struct {
		name  string
		trace func(s *session, t *tracer) error
	}{
		{name: "rolling back each step", trace: c.traceRollingBack},
		{name: fmt.Sprintf("resuming from a snapshot at step %d", c.Steps/2), trace: c.traceResuming},
	}
	for _, run := range runs {
		var t tracer
		if err := run.trace(s, &t); err != nil {
			return fmt.Errorf("%s: %w", run.name, err)
		}
		err := s.compare(run.name, trail{Digests: t.done}, want)
		if errors.Is(err, ErrUnmet) {
			return fmt.Errorf("%w; keep all that later steps depend on in components and singletons, "+
				"as snapshots miss Go variables", err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// traceRollingBack runs each step twice, and traces the second.
func (c *verifyCommand) traceRollingBack(s *session, t *tracer) error {
	stage, err := c.start(s, skein.Config{Workers: 2, Log: s.newLog()}, nil, t.attach)
	if err != nil {
		return err
	}
	var before skein.Snapshot
	stepTwice := func() error {
		stage.Save(&before)
		if err := stage.Step(); err != nil {
			return err
		}
		t.pending = nil
		stage.Restore(&before)
		return stage.Rerun()
	}
	return cmp.Or(t.endStep(), t.follow(s, int(c.Steps), stepTwice), stage.Stop())
}

// traceResuming runs half of the steps, and the rest in another App.
func (c *verifyCommand) traceResuming(s *session, t *tracer) error {
	half := int(c.Steps) / 2
	saved, err := c.traceAndSave(s, t, half)
	if err != nil {
		return err
	}
	traced := len(t.done)
	resumed := startFlags{Target: c.Target, assetsFlag: c.assetsFlag}
	stage, err := resumed.start(s, skein.Config{Workers: 2, Log: s.newLog()}, saved, t.attach)
	if err != nil {
		return err
	}
	// The snapshot has replaced what the second set-up made.
	t.done = t.done[:traced]
	t.pending = nil
	return cmp.Or(t.follow(s, int(c.Steps)-half, stage.Step), stage.Stop())
}

func (c *verifyCommand) traceAndSave(s *session, t *tracer, steps int) (*skein.SavedRun, error) {
	stage, err := c.start(s, skein.Config{Workers: 2, Log: s.newLog()}, nil, t.attach)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = cmp.Or(t.endStep(), t.follow(s, steps, stage.Step))
	if err == nil {
		err = stage.WriteSnapshot(&file)
	}
	if err := cmp.Or(err, stage.Stop()); err != nil {
		return nil, err
	}
	return skein.OpenSnapshot("the snapshot", &file)
}
