package edit

import (
	"bytes"
	"cmp"
	"time"

	"github.com/skein/skein/profiler"
	"github.com/skein/skein/soa"
)

// Playing reports whether the scene is running, or paused in a run.
func (d *Document) Playing() bool { return d.game != nil }

// Play starts the scene in a new App, or ends a pause. If it fails, editing goes on.
func (d *Document) Play() error {
	if d.Playing() {
		d.Clock.SetPaused(false)
		return nil
	}
	d.Commit()
	if err := d.Autosave(); err != nil {
		d.Log.Warn("cannot autosave: " + err.Error())
	}

	var text bytes.Buffer
	if err := d.Scenes.Write(&text); err != nil {
		return err
	}
	game := d.newRunner()
	played, err := d.load(game.Schedule(), cmp.Or(d.File, d.Title()), text.Bytes(), d.Schedule.Assets().Root())
	if err != nil {
		return err
	}
	if err := played.Scenes.Expand(1); err != nil {
		return err
	}
	if err := game.start(); err != nil {
		return err
	}

	d.counterparts = map[soa.Entity]soa.Entity{}
	for i, e := range d.Entities() { // both lists are in the order of the file
		d.counterparts[e] = played.loaded[i]
	}
	d.game = game
	d.profiler = game.Profiler()
	d.makeCurrent(played, game)
	return nil
}

// Stop runs the game's stop phase, and goes back to the edited world, which is as Play left it.
func (d *Document) Stop() {
	if !d.Playing() {
		return
	}
	d.logError(d.game.Stop())
	d.game = nil
	d.counterparts = nil
	d.makeCurrent(d.edited, d.editing)
}

func (d *Document) makeCurrent(s *loadedScene, r *runner) {
	d.loadedScene = s
	d.Clock = r.Clock()
	d.Revision++
}

// Counterpart returns, during play, the entity that an edited one has become, or none.
func (d *Document) Counterpart(edited soa.Entity) soa.Entity { return d.counterparts[edited] }

// Profiler returns that of the latest play, even if it has stopped, or before the first that of editing.
func (d *Document) Profiler() *profiler.Profiler { return d.profiler }

// Frame runs one frame, given the time since the last, and at its end calls draw, which may be nil.
//
// It returns the failure of any system. In play that stops the game, and the frame is not drawn. Outside play the
// next frame tries again, as an edit or an undo may have removed the cause.
func (d *Document) Frame(elapsed time.Duration, draw DrawFunc) error {
	if !d.Playing() {
		d.editing.prepare(float32(elapsed.Seconds()), draw)
		err := d.editing.EditFrame(elapsed)
		return cmp.Or(err, d.editing.previewFailure)
	}
	d.game.prepare(float32(elapsed.Seconds()), draw)
	err := d.gameFrame(elapsed)
	if err != nil {
		d.Stop()
	}
	return err
}

func (d *Document) gameFrame(elapsed time.Duration) error {
	if !d.Clock.Paused() {
		return d.game.Frame(elapsed)
	}
	// App.Frame would go on blending two steps. A pause shows the last step itself, so that the picture agrees with
	// the gizmo and the inspector.
	singleSteps := d.Clock.Advance(elapsed).Steps
	for range singleSteps {
		if err := d.game.Step(); err != nil {
			return err
		}
	}
	return d.game.Present(elapsed, 1)
}
