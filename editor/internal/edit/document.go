package edit

import (
	"log/slog"

	"github.com/skein/skein/profiler"
	"github.com/skein/skein/scene"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/visibility"
)

// Config says what to edit.
type Config struct {
	File    string              // the scene, which need not exist yet; empty for a scene with no name
	Assets  string              // the asset root; the default is the scene's own
	Modules []systems.AnyModule // those that the scene can use
	Log     *slog.Logger        // gets warnings, and failures that no call can return
	Recover bool                // start from the autosave
	Watch   bool                // reload assets when their files change
}

// Document is one scene. Its components and edits are those of the played world during play, and of the edited
// world otherwise, so handles and values must not be kept across [Document.Play] and [Document.Stop].
type Document struct {
	Config
	*loadedScene // the current one: edited, or the game's
	history

	// Clock pauses and single-steps the game. Outside play it has no effect.
	Clock *systems.Clock

	// Revision grows whenever the list of entities, their names or their parents may have changed.
	Revision int

	edited  *loadedScene // what the history and the file are about
	editing *runner      // gives the edited world its frames
	game    *runner      // nil outside play

	profiler     *profiler.Profiler        // see [Document.Profiler]
	counterparts map[soa.Entity]soa.Entity // from edited entities to played ones, during play
	original     []byte                    // the file as it was read, or nil once the document has another name
}

// A loadedScene is a scene in a world of its own.
type loadedScene struct {
	*visibility.Visibility
	Scenes   *scene.Manager
	Schedule *systems.Schedule

	world   *soa.World
	loaded  []soa.Entity                      // the entities that came from the file, in its order
	deleted soa.Component[struct{}, struct{}] // marks an entity that is kept only for undo
	lastID  uint64                            // the highest id that an entity of the scene has had
}

// seed keys the random numbers of every play.
const seed = 1

// Open returns a document, which the caller must close.
func Open(c Config) (*Document, error) {
	text, root, err := c.read()
	if err != nil {
		return nil, err
	}
	editing := c.newRunner()
	config := systems.Config{Seed: seed, Assets: editing.Assets(), Profiler: editing.Profiler()}
	edited, err := c.load(systems.NewSchedule(soa.NewWorld(), config), c.source(), text, root)
	if err != nil {
		return nil, err
	}
	editing.preview(edited.Schedule)
	if err := editing.start(); err != nil {
		return nil, err
	}

	d := &Document{
		Config:      c,
		loadedScene: edited,
		Clock:       editing.Clock(),
		edited:      edited,
		editing:     editing,
		profiler:    editing.Profiler(),
	}
	if c.Recover {
		d.saved = never
	} else if string(text) != emptyScene {
		d.original = text
	}
	return d, nil
}

// load puts a scene into the empty world of a schedule. Errors in the text begin with name.
func (c *Config) load(schedule *systems.Schedule, name string, text []byte, assetRoot string) (*loadedScene, error) {
	s := &loadedScene{Schedule: schedule, world: schedule.World()}
	s.Scenes = scene.Module.Use(schedule)
	s.Visibility = visibility.Module.Use(schedule)
	s.deleted = soa.Tag(s.world, "deleted", soa.Hidden, soa.Presentation)
	s.Scenes.Offer(c.Modules...)

	parsed, err := scene.Parse(name, text)
	if err != nil {
		return nil, err
	}
	if err := schedule.Assets().Open(assetRoot); err != nil {
		return nil, err
	}
	instance, err := s.Scenes.Load(parsed)
	if err != nil {
		return nil, err
	}
	s.loaded = instance.Entities
	for _, e := range s.loaded {
		id, _ := s.Scenes.ID.Get(e)
		s.lastID = max(s.lastID, id)
	}
	schedule.Assets().OnRefresh(s.collapsePrefabs)
	return s, nil
}

// collapsePrefabs makes the next frame or step instantiate every prefab again, from its file as it is then.
func (s *loadedScene) collapsePrefabs() {
	for _, e := range new(soa.Query).With(s.Scenes.Prefab).AppendEntities(nil) {
		s.Scenes.Collapse(e)
	}
}

// Close ends any play, and stops the workers.
func (d *Document) Close() {
	d.Stop()
	d.logError(d.editing.Stop())
}

func (d *Document) logError(err error) {
	if err != nil {
		d.Log.Error(err.Error())
	}
}
