package edit

import (
	"cmp"

	"github.com/skein/skein"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/systems"
)

// DrawEvent is the name that profiles give to the call of a [DrawFunc].
const DrawEvent = "editor.draw"

// DrawFunc draws a frame once its systems have run. If failed is true one of them failed, and the draw list is
// incomplete. It runs on the goroutine that called [Document.Frame], and must not use the world.
type DrawFunc func(w *jobs.Worker, failed bool)

// afterLastStep is the alpha of a frame that shows the world as the last step left it.
const afterLastStep = 1 - 0x1p-24

// A runner is an App that lets the editor draw at the end of each frame.
//
// Drawing has to be inside the frame to be in its profile, and on the caller's goroutine for OpenGL. A system may
// run on any worker, but events are delivered on the caller's, so a listener draws.
type runner struct {
	*skein.App
	drawEvent *systems.Event[struct{}]

	// These belong to the frame under way.
	draw           DrawFunc // may be nil
	seconds        float32  // since the frame before
	previewFailure error    // see preview
}

// newRunner returns a runner that has yet to start.
func (c *Config) newRunner() *runner {
	r := &runner{App: skein.New(skein.Config{Seed: seed, Log: c.Log.Handler()})}
	if c.Watch {
		r.Add(assetWatcher())
	}
	return r
}

// assetWatcher lets the App go on without watching, as the operating system may be out of watches.
func assetWatcher() skein.Subsystem {
	var unwatch func()
	return skein.Subsystem{
		Name: "assets",
		Start: func(app *skein.App) error {
			var err error
			unwatch, err = app.Assets().Watch()
			if err != nil {
				app.Log().Warn(err.Error() + ", so assets will not reload")
			}
			return nil
		},
		Stop: func(*skein.App) error {
			if unwatch != nil {
				unwatch()
			}
			return nil
		},
	}
}

// preview makes each edit frame run the edit and frame phases of another schedule. A failure there goes to
// previewFailure, and does not stop the App.
func (r *runner) preview(edited *systems.Schedule) {
	r.Schedule().Run("editor.preview", nil, func(ctx systems.Context) error {
		editErr := edited.Edit(ctx.Worker())
		frameErr := edited.Frame(ctx.Worker(), r.seconds, afterLastStep)
		r.previewFailure = cmp.Or(editErr, frameErr)
		return nil
	}).In(systems.Edit)
}

// start starts the App. It must come after the scene is loaded, because events are delivered in the order in which
// they were added, and the scene's own listeners should run before the drawing.
func (r *runner) start() error {
	r.drawEvent = systems.NewEvent[struct{}](r.Schedule(), DrawEvent)
	r.drawEvent.Listen(DrawEvent, nil, func(ctx systems.Context, _ []struct{}) error {
		if r.draw != nil {
			r.draw(ctx.Worker(), r.previewFailure != nil)
		}
		return nil
	})
	return r.Start()
}

// prepare must come before each frame, which lasts the given seconds.
func (r *runner) prepare(seconds float32, draw DrawFunc) {
	r.seconds = seconds
	r.draw = draw
	r.drawEvent.Publish(struct{}{})
}
