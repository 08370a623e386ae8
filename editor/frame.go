//go:build editor

package editor

import (
	"errors"
	"image"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/display/viewer"
	"github.com/skein/skein/internal/platform/window"
	"github.com/skein/skein/internal/rhi/paint"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
)

const autosaveEvery = 20 * time.Second

// frame handles some events, and draws a window of size pixels, with scale of them to a unit of the panels. An
// error means that the editor cannot go on; the scene's own failures go to the log.
//
// The panels come first, outside the App's frame, because they use the world directly.
func (e *editor) frame(events []window.Event, elapsed time.Duration, size image.Point, scale float32) error {
	if err := e.openScreen(); err != nil {
		return err
	}
	for _, event := range events {
		e.handle(event)
	}
	e.gui.begin(size, scale, elapsed)
	e.layOut(float32(elapsed.Seconds()))
	imgui.Render()

	e.aimScreen(size, scale)
	wasPlaying := e.doc.Playing()
	var drawErr error
	failure := e.doc.Frame(elapsed, func(w *jobs.Worker, failed bool) {
		e.completeList(failed, size, scale)
		drawErr = e.present(w)
	})
	if errors.Is(failure, skein.ErrStopped) { // the App that edits has ended, which no scene can cause
		return failure
	}
	if failure != nil && (wasPlaying || failure.Error() != e.lastFailure) {
		e.lastFailure = failure.Error()
		e.report(failure)
	}
	e.betweenFrames(elapsed)
	return drawErr
}

func (e *editor) handle(event window.Event) {
	if event.Kind == window.Close {
		e.unlessUnsaved(func() { e.quit = true })
	}
	e.gui.feed(event)
	e.viewport.feed(e, event)
}

// aimScreen makes the frame systems draw into the viewport, through the editor's camera or the scene's.
func (e *editor) aimScreen(size image.Point, scale float32) {
	e.screen.Target.View = &e.viewport.camera.View
	if e.viewport.showsGame(e) || !e.viewport.aimed {
		e.screen.Target.View = nil
	}
	e.screen.Aim(size, scale)
	list := &e.screen.List
	list.Viewport = e.viewport.pixels(scale)
	list.Identify = !e.viewport.showsGame(e) // for picking
	list.Live = e.doc.Playing() && e.window != nil
	paint.Of(&list.Canvas).Confine(list.Viewport)
}

// completeList adds the ground and the panels to what the frame systems have drawn.
func (e *editor) completeList(failed bool, size image.Point, scale float32) {
	e.screen.Gather()
	list := &e.screen.List
	if !e.viewport.aimed {
		e.viewport.aim(list)
	}
	if failed || list.View.Camera.Check() != nil {
		list.Runs = nil
		list.View = e.viewport.camera.View
	}
	canvas := paint.Of(&list.Canvas)
	if !e.viewport.showsGame(e) {
		canvas.Reset(size, scale) // the game's own interface would be in the way
		viewer.Ground(list)
	}
	e.gui.paint(canvas, e.doc.Schedule.Assets(), scale)
}

// present draws the list, and shows it in the window.
func (e *editor) present(w *jobs.Worker) error {
	if !e.blind {
		if err := e.screen.Draw(w); err != nil {
			return err
		}
	}
	if e.window != nil {
		display := e.doc.Schedule.Profiler().NewZone(profiler.ZoneInfo{Name: "(display)", Kind: profiler.Waiting})
		display.Begin(w.Index())
		defer display.End(w.Index())
		return e.window.Swap()
	}
	return nil
}

// betweenFrames ends the edit under way, autosaves, and runs the commands that the panels have queued.
func (e *editor) betweenFrames(elapsed time.Duration) {
	e.followPlay() // a failure ends play
	if !imgui.IsAnyItemActive() {
		e.doc.Commit() // so a whole drag, or a whole name, is one edit
		e.sinceAutosave += elapsed
		if e.sinceAutosave > autosaveEvery && !e.dialog.active() {
			e.sinceAutosave = 0
			e.report(e.doc.Autosave())
		}
	}
	for len(e.later) > 0 { // a command may queue more
		command := e.later[0]
		e.later = e.later[1:]
		command()
		e.followPlay()
	}
}
