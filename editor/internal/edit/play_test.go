package edit_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/skein/skein"
	"github.com/skein/skein/editor/internal/edit"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/tool/scenario"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// A probe has a system in each phase, which notes its calls and can be made to fail.
type probe struct {
	calls []string
	fail  map[systems.Phase]func() error
}

// openProbed opens the level, and adds a probe to it.
func openProbed(t *testing.T, f *simtest.Folder) (*edit.Document, *probe) {
	p := &probe{fail: map[systems.Phase]func() error{}}
	module := systems.NewModule("probe", struct{}{}, func(s *systems.Schedule, _ struct{}) (struct{}, error) {
		for _, phase := range []systems.Phase{systems.Start, systems.Fixed, systems.Edit, systems.Frame, systems.Stop} {
			s.Run("probe "+phase.String(), nil, func(systems.Context) error {
				p.calls = append(p.calls, phase.String())
				if fail := p.fail[phase]; fail != nil {
					return fail()
				}
				return nil
			}).In(phase)
		}
		return struct{}{}, nil
	})
	c := config(f)
	c.Modules = append(c.Modules, module)
	c.Watch = true
	d := open(t, c)
	simtest.Must(t, d.Use(module))
	d.Commit()
	return d, p
}

func (p *probe) draw(_ *jobs.Worker, failed bool) {
	if failed {
		p.calls = append(p.calls, "draw nothing")
	} else {
		p.calls = append(p.calls, "draw")
	}
}

// take returns the calls since it was last asked.
func (p *probe) take() string {
	calls := strings.Join(p.calls, ", ")
	p.calls = nil
	return calls
}

func TestEachPlayRunsThePhasesInOrderAndCanPause(t *testing.T) {
	d, p := openProbed(t, newFolder(t))
	frame := func() string {
		simtest.Must(t, d.Frame(time.Second/30, p.draw))
		return p.take()
	}
	for range 2 {
		simtest.Equal(t, "editing", frame(), "edit, frame, draw")
		simtest.Must(t, d.Play())
		simtest.Equal(t, "playing", frame(), "start, fixed, fixed, frame, draw")
		d.Clock.SetPaused(true)
		simtest.Equal(t, "paused", frame(), "frame, draw")
		simtest.Must(t, d.Play())
		simtest.Equal(t, "resumed", frame(), "fixed, fixed, frame, draw")
		d.Clock.StepOnce()
		simtest.Equal(t, "a single step", frame(), "fixed, frame, draw")
		simtest.Equal(t, "after it", frame(), "frame, draw")
		d.Stop()
		simtest.Equal(t, "stopping", p.take(), "stop")
		simtest.Equal(t, "steps in the profile", d.Profiler().Capture().Steps, 5)
	}
	d.Close()
	simtest.Equal(t, "closing", p.take(), "")
}

func TestPlayEndsAsARunOfTheSavedFileDoes(t *testing.T) {
	f := newFolder(t)
	d := open(t, config(f))
	defer d.Close()
	d.Duplicate(d.Entities()[2])
	d.Delete(d.Entities()[0])
	simtest.Must(t, d.Save(d.File))
	simtest.Must(t, d.Play())
	frames(t, d, 30)

	saved, err := skein.FromFile(d.File, scenario.Modules()...)
	simtest.Must(t, err)
	stage, err := saved.Start(skein.New(skein.Config{Seed: 1, Log: f.Log().Handler()}), skein.Options{})
	simtest.Must(t, err)
	simtest.Must(t, stage.Run(t.Context(), skein.Loop{Steps: 30}))
	simtest.Equal(t, "hash", d.Schedule.Hash(), stage.Hash())
	simtest.Must(t, stage.Stop())
}

func TestNoFailureLosesEditsOrHistory(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	failures := map[string]func() error{
		"an error": func() error { return errors.New("out of luck") },
		"a panic":  func() error { panic("out of luck") },
	}
	// Each of these makes the phase run.
	provoke := map[systems.Phase]func(d *edit.Document) error{
		systems.Start: (*edit.Document).Play,
		systems.Edit:  func(d *edit.Document) error { return d.Frame(time.Second/60, nil) },
		systems.Fixed: playOneFrame,
		systems.Frame: playOneFrame,
	}
	for name, failure := range failures {
		for phase, run := range provoke {
			t.Run(name+" in "+phase.String(), func(t *testing.T) {
				d, p := openProbed(t, newFolder(t))
				defer d.Close()
				e, first := d.Entities()[2], written(t, d)
				d.Touch(e)
				d.Position.Set(e, vec.Vec3{X: 7})
				edited := written(t, d)

				p.fail[phase] = failure
				simtest.Fails(t, run(d), "out of luck")
				simtest.Equal(t, "playing", d.Playing(), false)
				simtest.Equal(t, "the scene", written(t, d), edited)

				clear(p.fail)
				frames(t, d, 1)
				d.Undo()
				simtest.Equal(t, "the scene after an undo", written(t, d), first)
				simtest.Must(t, playOneFrame(d))
			})
		}
	}
}

func playOneFrame(d *edit.Document) error {
	if err := d.Play(); err != nil {
		return err
	}
	return d.Frame(time.Second/60, nil)
}

func TestFailureWhileEditingIsDrawnAndOneWhileStoppingIsLogged(t *testing.T) {
	f := newFolder(t)
	d, p := openProbed(t, f)
	defer d.Close()
	p.fail[systems.Frame] = func() error { panic("out of luck") }
	simtest.Fails(t, d.Frame(time.Second/60, p.draw), "out of luck")
	simtest.Equal(t, "calls", p.take(), "edit, frame, draw nothing")

	p.fail[systems.Stop] = p.fail[systems.Frame]
	simtest.Must(t, d.Play())
	d.Stop()
	simtest.Equal(t, "playing", d.Playing(), false)
	f.Logged("novel", "novel", "out of luck")
}

func TestFaultyScriptIsLoggedAndPlayGoesOn(t *testing.T) {
	f := simtest.NewFolder(t, "a.lua", `return {step = function() error("out of luck") end}`, "a.json",
		`{"format": "skein scene", "version": 1, "modules": {"script": {}}, "entities": [
		{"components": {"script": "a.lua"}}]}`)
	c := config(f)
	c.Watch = true
	d := open(t, c)
	defer d.Close()
	simtest.Must(t, d.Play())
	frames(t, d, 3)
	simtest.Equal(t, "playing", d.Playing(), true)
	f.Logged("out of luck")
}
