//go:build editor

package editor

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/skein/skein/editor/internal/edit"
	"github.com/skein/skein/internal/display/screen"
	"github.com/skein/skein/internal/platform/window"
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

// shortestFrame paces the loop where the display does not.
const shortestFrame = 4 * time.Millisecond

// Run opens the editor, and returns when it is closed. If ctx ends first, unsaved work is left
// in the autosave. On macOS it must be called from the main goroutine.
func Run(ctx context.Context, config Config) error {
	e, err := start(config, &window.Config{Title: "Skein editor", Width: 1280, Height: 720, VSync: true})
	if err != nil {
		return err
	}
	err = e.loop(ctx)
	if !e.quit { // the user has not been asked about unsaved work
		e.doc.Stop()
		e.doc.Commit()
		e.report(e.doc.Autosave())
	}
	return cmp.Or(err, e.close())
}

func (e *editor) loop(ctx context.Context) error {
	last := time.Now()
	for !e.quit {
		time.Sleep(shortestFrame - time.Since(last))
		elapsed := time.Since(last)
		last = last.Add(elapsed)
		size, scale := e.window.Size()
		shown := e.shown
		if err := e.frame(e.window.Poll(), elapsed, size, scale); err != nil {
			return err
		}
		if e.shown != shown {
			last = time.Now() // a game should not have to catch up on the time that it took to load
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// editor is the window and its panels, over one document at a time.
type editor struct {
	config Config
	window *window.Window // nil in tests
	gui    gui
	log    *slog.Logger
	lines  *logLines // the log's handler, and its panel
	doc    *edit.Document

	screen   *screen.Screen    // draws with the assets of one world; nil until the next frame opens it
	shown    *systems.Schedule // that of the world which the screen and the entities below belong to
	selected soa.Entity
	carried  *cargo     // what is being dragged, or nil
	parked   editedView // during play, what Stop brings back

	viewport  viewport
	hierarchy hierarchy
	inspector inspector
	assets    assets
	profile   profile
	dialog    dialog

	later         []func() // what must wait for the end of the frame, such as opening a file
	sinceAutosave time.Duration
	lastFailure   string // so that a system that fails in every frame is logged once
	quit          bool   // the user has asked to, and has settled any unsaved work
	blind         bool   // frames are not drawn, which makes tests faster
}

// editedView is the state of the panels that refers to entities of the edited world.
type editedView struct {
	selected soa.Entity
	expanded map[soa.Entity]bool // the open branches of the hierarchy
}

// start returns an editor in a window of some shape, or if that is nil in none.
func start(config Config, shape *window.Config) (*editor, error) {
	lines := &logLines{next: cmp.Or(config.Log, slog.Default().Handler())}
	e := &editor{config: config, lines: lines, log: slog.New(lines)}
	doc, err := edit.Open(e.options(config.File))
	if err != nil {
		return nil, err
	}
	if shape != nil {
		e.window, err = window.Open(*shape)
		if err != nil {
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
	return edit.Config{File: file, Assets: e.config.Assets, Modules: e.config.Modules, Log: e.log, Watch: true}
}

// adopt replaces the document, and all that depends on it.
func (e *editor) adopt(doc *edit.Document) error {
	e.report(e.closeScreen())
	if e.doc != nil {
		e.doc.Close()
	}
	e.doc = doc
	e.shown = doc.Schedule
	e.selected = soa.Entity{}
	e.hierarchy = hierarchy{revision: -1}
	e.assets = assets{}
	e.inspector = inspector{}
	e.profile = profile{}
	e.viewport.aimed = false
	e.followAssets()
	if doc.HasAutosave() && !doc.Recover {
		e.offerRecovery()
	}
	return e.openScreen()
}

// followAssets keeps the assets panel up to date with the store of the document's world.
func (e *editor) followAssets() {
	e.doc.Schedule.Assets().OnRefresh(func() { e.assets.files = nil })
}

// followPlay moves the panels over to the document's world, if Play or Stop has changed that.
func (e *editor) followPlay() {
	if e.shown == e.doc.Schedule {
		return
	}
	e.shown = e.doc.Schedule
	e.report(e.closeScreen())

	// These hold entities and components of the other world.
	e.later = nil
	e.carried = nil
	e.viewport.gizmo.axis = 0

	if !e.doc.Playing() {
		e.selected = e.parked.selected
		e.hierarchy.open = e.parked.expanded
		return
	}
	e.parked = editedView{selected: e.selected, expanded: e.hierarchy.open}
	e.selected = e.doc.Counterpart(e.selected)
	e.hierarchy.open = map[soa.Entity]bool{}
	for entity, open := range e.parked.expanded {
		e.hierarchy.open[e.doc.Counterpart(entity)] = open
	}
	e.profile = profile{}
	e.followAssets()
}

// openScreen opens a screen on the document's world, unless there is one.
func (e *editor) openScreen() error {
	if e.screen != nil {
		return nil
	}
	opened, err := screen.On(e.window, e.doc.Schedule)
	if err != nil {
		return err
	}
	e.screen = opened
	clear(e.gui.uploaded) // this world's store may lack the glyphs, or have old ones
	return nil
}

// closeScreen leaves the window open.
func (e *editor) closeScreen() error {
	if e.screen == nil {
		return nil
	}
	err := e.screen.Renderer.Close()
	e.screen = nil
	return err
}

func (e *editor) close() error {
	e.dialog.wait()
	err := e.closeScreen()
	e.doc.Close()
	e.gui.close()
	if e.window != nil {
		e.window.Close()
	}
	return err
}

// report logs an error, if there is one, and brings the log to the front.
func (e *editor) report(err error) {
	if err != nil {
		e.log.Error(err.Error())
		e.gui.reveal = "Log"
	}
}
