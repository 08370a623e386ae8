//go:build editor

package editor

import (
	"cmp"
	"context"
	"image"
	"log/slog"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/skein/skein/editor/internal/edit"
	"github.com/skein/skein/internal/display/screen"
	"github.com/skein/skein/internal/display/viewer"
	"github.com/skein/skein/internal/platform/window"
	"github.com/skein/skein/internal/rhi/paint"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

// Config says what to edit. Zero fields mean defaults.
type Config struct {
	File    string              // a scene, which need not exist yet
	Assets  string              // the asset root; the default is the scene's own
	Modules []systems.AnyModule // those that the scene can use
	Log     slog.Handler        // gets what the log panel shows
}

const autosaveEvery = 20 * time.Second

// Run opens the editor, and returns when it is closed. If ctx ends first, unsaved work is left
// in the autosave. On macOS it must be called from the main goroutine.
func Run(ctx context.Context, config Config) error {
	e, err := start(config, &window.Config{Title: "Skein editor", Width: 1280, Height: 720, VSync: true})
	if err != nil {
		return err
	}
	for last := time.Now(); err == nil && !e.quit; {
		time.Sleep(4*time.Millisecond - time.Since(last)) // in case the display does not set the pace
		elapsed := time.Since(last)
		last = last.Add(elapsed)
		size, scale := e.window.Size()
		err = cmp.Or(e.frame(e.window.Poll(), elapsed, size, scale), ctx.Err())
	}
	if !e.quit {
		e.doc.Stop()
		e.doc.Commit()
		e.report(e.doc.Autosave())
	}
	return cmp.Or(err, e.close())
}

type editor struct {
	config   Config
	window   *window.Window // nil in tests
	log      *slog.Logger
	lines    *logLines
	doc      *edit.Document
	screen   *screen.Screen
	unwatch  func()
	gui      gui
	selected soa.Entity
	carried  *cargo

	viewport  viewport
	hierarchy hierarchy
	inspector inspector
	assets    assets
	profile   profile
	dialog    dialog

	later         []func() // what must wait for the end of the frame, such as opening a file
	sinceAutosave time.Duration
	lastFailure   string
	quit          bool
	blind         bool // frames are not drawn
}

func start(config Config, shape *window.Config) (*editor, error) {
	e := &editor{config: config, lines: &logLines{next: cmp.Or(config.Log, slog.Default().Handler())}}
	e.log = slog.New(e.lines)
	doc, err := edit.Open(e.options(config.File))
	if err != nil {
		return nil, err
	}
	if shape != nil {
		if e.window, err = window.Open(*shape); err != nil {
			doc.Close()
			return nil, err
		}
	}
	e.gui.open(e.window)
	if err := e.adopt(doc); err != nil {
		_ = e.close() // the first error is the one to report
		return nil, err
	}
	return e, nil
}

func (e *editor) options(file string) edit.Config {
	return edit.Config{File: file, Assets: e.config.Assets, Modules: e.config.Modules, Log: e.log}
}

// adopt replaces the document, and all that depends on it.
func (e *editor) adopt(doc *edit.Document) (err error) {
	e.report(e.drop())
	e.doc, e.selected, e.hierarchy, e.assets, e.inspector, e.viewport.aimed = doc, soa.Entity{}, hierarchy{revision: -1}, assets{}, inspector{}, false
	if e.screen, err = screen.On(e.window, doc.Schedule); err != nil {
		return err
	}
	doc.Schedule.Assets().OnRefresh(func() { e.assets.files = nil })
	if e.unwatch, err = doc.Schedule.Assets().Watch(); err != nil {
		e.log.Warn(err.Error() + ", so assets will not reload")
	}
	if clear(e.gui.uploaded); doc.HasAutosave() && !doc.Recover {
		e.offerRecovery()
	}
	return nil
}

func (e *editor) drop() (err error) {
	if e.unwatch != nil {
		e.unwatch()
	}
	if e.screen != nil {
		err = e.screen.Renderer.Close()
	}
	if e.doc != nil {
		e.doc.Close()
	}
	return err
}

func (e *editor) close() error {
	e.dialog.wait()
	err := e.drop()
	if e.gui.close(); e.window != nil {
		e.window.Close()
	}
	return err
}

func (e *editor) report(err error) {
	if err != nil {
		e.log.Error(err.Error())
		e.gui.reveal = "Log"
	}
}

func (e *editor) frame(events []window.Event, elapsed time.Duration, size image.Point, scale float32) (err error) {
	p := e.doc.Schedule.Profiler()
	e.doc.Schedule.Assets().Poll()
	p.BeginFrame()
	for _, event := range events {
		e.handle(event)
	}
	panels, display := p.NewZone(profiler.ZoneInfo{Name: "editor", Kind: profiler.System, Group: "editor"}), p.NewZone(profiler.ZoneInfo{Name: "(display)", Kind: profiler.Waiting})
	panels.Begin(0)
	e.gui.begin(size, scale, elapsed)
	e.layOut(float32(elapsed.Seconds()))
	imgui.Render()
	panels.End(0)

	var tick systems.Tick
	var failure error
	e.doc.Pool.Do(func(w *jobs.Worker) {
		if tick, failure = e.fill(w, elapsed, size, scale); !e.blind {
			err = e.screen.Draw(w)
		}
	})
	if e.window != nil {
		display.Begin(0)
		e.window.Swap()
		display.End(0)
	}
	p.EndFrame(profiler.Outcome{Dropped: tick.Dropped})
	e.tidy(failure, elapsed)
	return err
}

func (e *editor) handle(event window.Event) {
	if event.Kind == window.Close {
		e.unlessUnsaved(func() { e.quit = true })
	}
	e.gui.feed(event)
	e.viewport.feed(e, event)
}

// fill runs the scene, and makes the draw list of the whole window.
func (e *editor) fill(w *jobs.Worker, elapsed time.Duration, size image.Point, scale float32) (systems.Tick, error) {
	list, canvas := &e.screen.List, (*paint.List)(&e.screen.List.Canvas)
	if e.screen.Target.View = &e.viewport.camera.View; e.viewport.showsGame(e) || !e.viewport.aimed {
		e.screen.Target.View = nil
	}
	e.screen.Aim(size, scale)
	list.Viewport, list.Live = e.viewport.pixels(scale), e.doc.Playing() && e.window != nil
	canvas.Confine(list.Viewport)
	tick, err := e.doc.Advance(w, elapsed)
	if e.screen.Gather(); !e.viewport.aimed {
		e.viewport.aim(list)
	}
	if err != nil || list.View.Camera.Check() != nil {
		list.Runs, list.View = nil, e.viewport.camera.View
	}
	if !e.viewport.showsGame(e) {
		canvas.Reset(size, scale)
		viewer.Ground(list)
	}
	e.gui.paint(canvas, e.doc.Schedule.Assets(), scale)
	return tick, err
}

// tidy is what happens between frames.
func (e *editor) tidy(failure error, elapsed time.Duration) {
	if failure != nil && (e.doc.Playing() || failure.Error() != e.lastFailure) {
		e.lastFailure = failure.Error()
		e.report(failure)
		e.doc.Stop()
	}
	if !imgui.IsAnyItemActive() {
		e.doc.Commit() // so a whole drag, or a whole name, is one edit
		if e.sinceAutosave += elapsed; e.sinceAutosave > autosaveEvery && !e.dialog.active() {
			e.sinceAutosave = 0
			e.report(e.doc.Autosave())
		}
	}
	for ; len(e.later) > 0; e.later = e.later[1:] {
		e.later[0]()
	}
}
