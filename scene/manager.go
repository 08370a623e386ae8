package scene

import (
	"cmp"
	"slices"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/internal/private"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
)

// Module installs a manager, and teaches the schedule's store the types of file that come
// with the engine.
var Module = systems.NewModule("scene", struct{}{}, install)

// Manager moves scenes in and out of one world. Its methods use the world directly, so they
// belong to set-up or to the time between steps.
type Manager struct {
	savingPart

	Name soa.Component[string, []string]
	ID   soa.Component[uint64, []uint64] // what files call the entity; saving gives one to those that lack it

	// Prefab gives its entity the entities of a scene or a model as children, by the end of the
	// step. They go when it does, are hidden while it is, and have their tints multiplied by its tint.
	// A prefab that would lie inside itself is left out, with a warning.
	Prefab soa.Component[asset.Ref[Scene], []asset.Ref[Scene]]
	Copies soa.Component[Copies, []Copies]

	Transient soa.Component[struct{}, struct{}] // the entity is not saved
	Unknown   soa.Component[string, struct{}]   // components that this program lacks, as a JSON object

	// Loaded is emitted once a scene is in the world.
	Loaded *systems.Signal[*Instance]

	schedule *systems.Schedule
	world    *soa.World
	store    *asset.Store
	poses    transform.Poses
	static   soa.Schema                      // the tag of entities that never move
	member   soa.Component[uint32, []uint32] // the number of the instance that an entity came with
	expander expander

	modules   []systems.AnyModule            // those that files can list, in the order of their installation
	unlisted  []systems.AnyModule            // those that are installed, but left out of a saved file
	defaults  map[soa.Schema]string          // each singleton as its module left it, in JSON
	embedded  map[string]bool                // the names of materials that came in files
	instances []*Instance                    // the scenes that are in the world
	serial    uint32                         // the number of the newest instance
	prefabs   map[asset.Ref[Scene]]*template // those that have been instantiated
}

// savingPart is what the editor reaches. The alias keeps the embedded field unexported.
type savingPart = private.Part[private.Saving[soa.Field]]

// Instance is a scene that is in a world.
type Instance struct {
	Scene    *Scene
	Entities []soa.Entity // in the order of the file

	number uint32        // its entities have this as their member component
	handle *asset.Handle // keeps its assets loaded

	// What the file has and this program lacks, each as a JSON object without its braces.
	unknownModules, unknownSingletons []byte
}

func install(s *systems.Schedule, _ struct{}) (*Manager, error) {
	w := s.World()
	visible := visibility.Module.Use(s)
	m := &Manager{
		savingPart: private.Share(&private.Saving[soa.Field]{Settings: map[string]soa.Field{}}),

		Name:      soa.Whole[string](w, "name"),
		ID:        soa.Whole[uint64](w, "scene id", soa.Hidden),
		Prefab:    soa.Whole[asset.Ref[Scene]](w, "prefab"),
		Copies:    soa.Whole[Copies](w, "copies"),
		Transient: soa.Tag(w, "transient", soa.Hidden),
		Unknown:   soa.Sparse[string](w, "unknown", soa.Hidden),
		Loaded:    systems.NewSignal[*Instance](s, "scene.loaded"),

		schedule: s,
		world:    w,
		store:    s.Assets(),
		poses:    visible.Poses,
		static:   visible.Static.Schema,
		member:   soa.Whole[uint32](w, "scene member", soa.Hidden),

		modules:  []systems.AnyModule{transform.Placing, visibility.Module, transform.Moving},
		defaults: map[soa.Schema]string{},
		embedded: map[string]bool{},
		prefabs:  map[asset.Ref[Scene]]*template{},
	}
	AddFormats(m.store)
	m.expander.init(m)
	m.noteDefaults()
	return m, nil
}

// Offer adds to the modules that files can list. They are installed in this order, after
// "transform", "visibility" and "motion".
func (m *Manager) Offer(modules ...systems.AnyModule) {
	for _, module := range modules {
		if !slices.Contains(m.modules, module) {
			m.modules = append(m.modules, module)
		}
	}
}

// Offered returns the modules that files can list.
func (m *Manager) Offered() []systems.AnyModule { return slices.Clone(m.modules) }

// Listed returns those of them that saving would list: all that are installed, unless
// [Manager.List] has left them out.
func (m *Manager) Listed() []systems.AnyModule {
	return slices.DeleteFunc(m.Offered(), func(module systems.AnyModule) bool {
		_, installed := module.Settings(m.schedule)
		return !installed || slices.Contains(m.unlisted, module)
	})
}

// List installs some modules, and makes saving list only those and what they newly bring along.
func (m *Manager) List(modules ...systems.AnyModule) (err error) {
	wanted := func(module systems.AnyModule) bool { return slices.Contains(modules, module) }
	m.unlisted = slices.DeleteFunc(slices.Concat(m.unlisted, m.Listed()), wanted)
	for i := 0; i < len(modules) && err == nil; i++ {
		err = modules[i].Require(m.schedule)
	}
	m.noteDefaults()
	return err
}

// saved reports whether files list a schema among their components or singletons. The others are made
// again on loading, or have keys of their own.
func (m *Manager) saved(s soa.Schema) bool {
	return !s.Is(soa.Presentation) && !s.Is(soa.Derived) && !slices.Contains([]soa.Schema{
		m.Name.Schema, m.ID.Schema, m.Transient.Schema, m.Unknown.Schema, m.member.Schema,
		m.poses.Parent.Schema, m.poses.Matrix.Schema,
		m.expander.expanded.Schema, m.expander.copied.Schema, m.expander.depth.Schema,
		m.expander.inheritor.inheritance.Schema,
	}, s)
}

// Load replaces all loaded scenes with one, and sets the singletons as that does. If the scene
// or one of its assets is faulty, the entities and singletons stay as they were.
func (m *Manager) Load(s *Scene) (*Instance, error) { return m.load(s, true) }

// Add is like [Manager.Load], but keeps what is there and leaves the singletons alone.
func (m *Manager) Add(s *Scene) (*Instance, error) { return m.load(s, false) }

func (m *Manager) load(s *Scene, replace bool) (*Instance, error) {
	c := m.newCompiler(s)
	in := &Instance{Scene: s}
	in.unknownModules = c.readModules()
	materials := c.readMaterials()
	in.unknownSingletons = c.checkSingletons()
	if err := c.finish(); err != nil {
		return nil, err
	}

	// The file and its assets are sound, so the entities and singletons can change.
	if replace {
		for len(m.instances) > 0 {
			m.Unload(m.instances[0])
		}
		clear(m.embedded)
		m.restoreDefaults()
	}
	m.addMaterials(materials)
	m.serial++
	in.number = m.serial
	in.handle = c.handle
	m.instances = append(m.instances, in)
	in.Entities = c.spawn(m, func(values []soa.Value, rec *record) []soa.Value {
		return append(values, m.member.With(in.number), m.ID.With(rec.id))
	})
	if replace {
		c.setSingletons(in.Entities)
	}
	expandErr := m.expander.expand()
	listenerErr := m.Loaded.Emit(in)
	return in, cmp.Or(expandErr, listenerErr)
}

// Unload despawns a scene's entities, with their prefabs and copies, and releases its assets.
func (m *Manager) Unload(in *Instance) {
	var q soa.Query
	member := soa.Read(&q, m.member)
	var entities []soa.Entity
	for row := range q.Rows() {
		if member.Get(row) == in.number {
			entities = append(entities, row.Entity())
		}
	}
	m.world.DespawnBatch(entities)
	m.expander.dropOrphans()
	in.handle.Release()
	m.instances = slices.DeleteFunc(m.instances, func(other *Instance) bool { return other == in })
	if len(m.instances) == 0 {
		m.releasePrefabs()
	}
}

// Follow loads a scene from the store's folder, and again whenever the store refreshes that
// file or one of its prefabs. If the new version is faulty, it logs why and keeps the old world.
// After each load it calls then, unless that is nil.
func (m *Manager) Follow(path string, then func(in *Instance) error) error {
	ref, _, err := Scenes.Load(m.store, path) // It stays loaded for as long as the store lives.
	if err != nil {
		return err
	}
	var (
		current *Scene
		refused bool // it is not in the world; the fault may lie in another file, so every refresh tries again
		logged  string
	)
	load := func() error {
		current = Scenes.Find(m.store, ref)
		in, err := m.Load(current)
		refused = in == nil
		if err == nil && then != nil {
			err = then(in)
		}
		return err
	}
	m.store.OnRefresh(func() {
		saved := Scenes.Find(m.store, ref) != current
		if !saved && !refused && !m.prefabsChanged() {
			return
		}
		err := load()
		if err == nil {
			logged = ""
		} else if saved || err.Error() != logged {
			logged = err.Error()
			m.store.Log().Error(logged + "; keeping the world as it is")
		}
	})
	return load()
}
