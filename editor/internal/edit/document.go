// Package edit is a scene that is being edited: its changes, their undoing, its file, and
// playing it. It has no user interface.
package edit

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/internal/platform/safefile"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/scene"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/visibility"
)

// Config says what to edit.
type Config struct {
	File    string // which need not exist yet; empty for a scene with no name
	Assets  string // the default is the scene's own root
	Modules []systems.AnyModule
	Log     *slog.Logger
	Recover bool // start from the autosave
}

// Document is one scene, in a world of its own.
type Document struct {
	Config
	*visibility.Visibility
	Scenes   *scene.Manager
	Schedule *systems.Schedule
	Pool     *jobs.Pool
	Clock    *systems.Clock

	// Revision grows whenever the list of entities, their names or their parents may have changed.
	Revision int

	world    *soa.World
	deleted  soa.Component[struct{}, struct{}]
	instance *scene.Instance
	original []byte // the file, while no change that still stands has been made to it
	lastID   uint64
	history
	play
}

const emptyScene = `{"format": "skein scene", "version": 1}`

// Open returns a document, which the caller must close.
func Open(c Config) (*Document, error) {
	text, root, err := c.read()
	if err != nil {
		return nil, err
	}
	workers, w, store := min(runtime.GOMAXPROCS(0), jobs.MaxWorkers), soa.NewWorld(), asset.NewStore(c.Log)
	s := systems.NewSchedule(w, systems.Config{Seed: 1, Assets: store, Profiler: profiler.New(profiler.Config{Lanes: workers})})
	d := &Document{Config: c, Scenes: scene.Module.Use(s), Visibility: visibility.Module.Use(s), Schedule: s, world: w, deleted: soa.Tag(w, "deleted", soa.Hidden, soa.Presentation)}
	d.Scenes.Offer(c.Modules...)
	parsed, err := scene.Parse(c.source(), text)
	if err = cmp.Or(err, store.Open(root)); err == nil {
		d.instance, err = d.Scenes.Load(parsed)
	}
	if err != nil {
		return nil, err
	}
	for _, e := range d.instance.Entities {
		id, _ := d.Scenes.ID.Get(e)
		d.lastID = max(d.lastID, id)
	}
	if c.Recover {
		d.saved = never
	} else if string(text) != emptyScene {
		d.original = text
	}
	store.OnRefresh(d.refreshPrefabs)
	d.Pool, d.Clock = jobs.NewPool(jobs.Config{Workers: workers}), systems.NewClock(systems.ClockConfig{})
	return d, nil
}

func (c *Config) source() string {
	if c.Recover {
		return c.autosaveName()
	}
	return c.File
}

func (c *Config) read() (text []byte, root string, err error) {
	if c.File != "" && !strings.EqualFold(filepath.Ext(c.File), ".json") {
		return nil, "", fmt.Errorf("%s is no scene, whose name ends in .json; scene import makes one from a model", c.File)
	}
	if _, err := os.Stat(c.source()); c.source() == "" || errors.Is(err, fs.ErrNotExist) {
		return []byte(emptyScene), cmp.Or(c.Assets, filepath.Dir(c.File)), nil
	}
	if root, _, err = scene.Locate(c.source(), c.Assets); err == nil {
		text, err = os.ReadFile(c.source())
	}
	return text, root, err
}

// Close stops the workers.
func (d *Document) Close() {
	d.Stop()
	d.Pool.Close()
}

// Title returns the name of the file.
func (d *Document) Title() string {
	if d.File == "" {
		return "untitled"
	}
	return filepath.Base(d.File)
}

// Save writes the scene, which from then on has that name. If it fails, any old file stays.
func (d *Document) Save(name string) (err error) {
	switch d.Commit(); {
	case d.Playing():
		return errors.New("stop playing first, as play changes the scene")
	case !strings.EqualFold(filepath.Ext(name), ".json"):
		return fmt.Errorf("%q is no name for a scene; end it in .json", name)
	case len(d.done) == 0 && d.original != nil && name == d.File: // so that a file written by hand keeps its layout
		err = safefile.Write(name, func(w io.Writer) error {
			_, err := w.Write(d.original)
			return err
		})
	default:
		err = d.Scenes.Save(name)
	}
	if err != nil {
		return err
	}
	if d.DropAutosave(); name != d.File {
		d.File, d.original = name, nil
	}
	d.saved = d.state()
	return nil
}

// The name starts with a dot, so that it is no asset.
func (c *Config) autosaveName() string {
	return filepath.Join(filepath.Dir(c.File), "."+strings.TrimPrefix(filepath.Base(c.File), ".")+".autosave.json")
}

// Autosave keeps unsaved work beside the file.
func (d *Document) Autosave() error {
	if d.Playing() || d.state() == d.autosaved {
		return nil
	}
	if d.autosaved = d.state(); !d.Dirty() {
		d.DropAutosave()
		return nil
	}
	return d.Scenes.Save(d.autosaveName())
}

// HasAutosave reports whether unsaved work has been left behind.
func (d *Document) HasAutosave() bool {
	_, err := os.Stat(d.autosaveName())
	return err == nil
}

// DropAutosave removes that work.
func (d *Document) DropAutosave() { _ = os.Remove(d.autosaveName()) }

func (d *Document) refreshPrefabs() {
	for _, e := range new(soa.Query).With(d.Scenes.Prefab).AppendEntities(nil) {
		d.Scenes.Collapse(e)
	}
}
