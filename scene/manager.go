package scene

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/internal/format/codec"
	"github.com/skein/skein/internal/format/strict"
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
	Name soa.Component[string, []string]
	ID   soa.Component[uint64, []uint64] // what files call the entity; saving gives one to those that lack it

	// Prefab gives its entity the entities of a scene or a model as children, by the end of the
	// step. They go when it does.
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
	static   soa.Schema
	member   soa.Component[uint32, []uint32]
	expander expander

	modules   []systems.AnyModule
	unlisted  []systems.AnyModule
	defaults  map[soa.Schema]string
	embedded  map[string]bool // the names of materials that came in files
	instances []*Instance
	serial    uint32
	prefabs   map[asset.Ref[Scene]]*template
}

// Instance is a scene that is in a world.
type Instance struct {
	Scene    *Scene
	Entities []soa.Entity // in the order of the file

	number              uint32
	handle              *asset.Handle
	modules, singletons []byte // those that are unknown, as the inside of an object
}

func install(s *systems.Schedule, _ struct{}) (*Manager, error) {
	w, v := s.World(), visibility.Module.Use(s)
	m := &Manager{
		Name: soa.Whole[string](w, "name"), ID: soa.Whole[uint64](w, "scene id", soa.Hidden),
		Prefab: soa.Whole[asset.Ref[Scene]](w, "prefab"), Copies: soa.Whole[Copies](w, "copies"),
		Transient: soa.Tag(w, "transient", soa.Hidden), Unknown: soa.Sparse[string](w, "unknown", soa.Hidden),
		Loaded:   systems.NewSignal[*Instance](s, "scene.loaded"),
		schedule: s, world: w, store: s.Assets(), poses: v.Poses, static: v.Static.Schema, member: soa.Whole[uint32](w, "scene member", soa.Hidden),
		modules:  []systems.AnyModule{transform.Placing, visibility.Module, transform.Moving},
		defaults: map[soa.Schema]string{}, embedded: map[string]bool{}, prefabs: map[asset.Ref[Scene]]*template{},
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
	m.unlisted = slices.DeleteFunc(slices.Concat(m.unlisted, m.Listed()), func(module systems.AnyModule) bool { return slices.Contains(modules, module) })
	for i := 0; i < len(modules) && err == nil; i++ {
		err = modules[i].Require(m.schedule)
	}
	m.noteDefaults()
	return err
}

// saved reports whether a file lists it among components or singletons. The others are made
// again on loading, or have keys of their own.
func (m *Manager) saved(s soa.Schema) bool {
	return !s.Is(soa.Presentation) && !slices.Contains([]soa.Schema{
		m.Name.Schema, m.ID.Schema, m.Transient.Schema, m.Unknown.Schema, m.member.Schema, m.poses.Parent.Schema, m.poses.Matrix.Schema,
		m.expander.expanded.Schema, m.expander.copied.Schema, m.expander.depth.Schema,
	}, s)
}

// Load replaces all loaded scenes with one, and sets the singletons as that does. If the scene
// or one of its assets is faulty, the entities and singletons stay as they were.
func (m *Manager) Load(s *Scene) (*Instance, error) { return m.load(s, true) }

// Add is like [Manager.Load], but keeps what is there and leaves the singletons alone.
func (m *Manager) Add(s *Scene) (*Instance, error) { return m.load(s, false) }

func (m *Manager) load(s *Scene, replace bool) (*Instance, error) {
	c, in := m.newCompiler(s), &Instance{Scene: s}
	in.modules = c.readModules()
	addMaterials := c.readMaterials()
	in.singletons = c.readSingletons(nil)
	if err := c.finish(); err != nil {
		return nil, err
	}
	if replace {
		for len(m.instances) > 0 {
			m.Unload(m.instances[0])
		}
		clear(m.embedded)
		for s, text := range m.defaults {
			(&codec.Decoder{Reader: strict.NewReader(s.Name(), []byte(text)), Assets: m.store}).Decode(codec.New(s.Root()))
		}
	}
	addMaterials()
	m.serial++
	in.number, in.handle, m.instances = m.serial, c.handle, append(m.instances, in)
	in.Entities = c.spawn(m, func(values []soa.Value, rec *record) []soa.Value {
		return append(values, m.member.With(in.number), m.ID.With(rec.id))
	})
	if replace {
		c.readSingletons(append(in.Entities, soa.Entity{})) // never nil
	}
	return in, cmp.Or(m.expander.expand(), m.Loaded.Emit(in))
}

// finish reads the entities, and loads all that they need.
func (c *compiler) finish() (err error) {
	if c.readEntities(); c.Err() != nil {
		return c.Err()
	}
	c.handle, err = c.needs.load()
	return err
}

// Unload despawns a scene's entities, with their prefabs and copies, and releases its assets.
func (m *Manager) Unload(in *Instance) {
	var q soa.Query
	member, doomed := soa.Read(&q, m.member), []soa.Entity(nil)
	for row := range q.Rows() {
		if member.Get(row) == in.number {
			doomed = append(doomed, row.Entity())
		}
	}
	m.world.DespawnBatch(doomed)
	m.expander.dropOrphans()
	in.handle.Release()
	if m.instances = slices.DeleteFunc(m.instances, func(other *Instance) bool { return other == in }); len(m.instances) == 0 {
		for _, t := range m.prefabs {
			t.handle.Release()
		}
		clear(m.prefabs)
	}
}

// Instantiate spawns a scene's entities, and returns them in the order of the file. Its roots
// go under parent, unless that is none. Exclusive systems may call it too; others add a
// [Manager.Prefab]. The scene's modules must be installed already.
func (m *Manager) Instantiate(prefab asset.Ref[Scene], parent soa.Entity) ([]soa.Entity, error) {
	return m.instantiate(prefab, parent)
}

func (m *Manager) instantiate(prefab asset.Ref[Scene], parent soa.Entity, extra ...soa.Value) ([]soa.Entity, error) {
	t, err := m.template(prefab)
	if err != nil {
		return nil, err
	}
	entities := t.spawn(m, func(values []soa.Value, _ *record) []soa.Value { return append(values, extra...) })
	for i, e := range entities {
		if t.records[i].parent < 0 && m.poses.Position.Has(parent) {
			if !m.poses.Position.Has(e) {
				m.poses.Position.Add(e, transform.Pose{}.Position)
			}
			if !m.static.Has(e) {
				m.world.Add(e, m.poses.DrawnPose.Zero())
			}
			if err := m.poses.Attach(e, parent); err != nil {
				return nil, err
			}
		}
	}
	return entities, nil
}

// template keeps a prefab and its assets until the last scene is unloaded, or its file changes.
func (m *Manager) template(ref asset.Ref[Scene]) (*template, error) {
	old := m.prefabs[ref]
	if old != nil && old.Scene == cmp.Or(Scenes.Find(m.store, ref), missingScene()) {
		return old, nil
	}
	own, err := m.store.Load(ref.ID())
	if err != nil {
		return nil, err
	}
	defer own.Release()
	c := m.newCompiler(cmp.Or(Scenes.Find(m.store, ref), missingScene()))
	c.needs.ids[ref.ID()] = true
	addMaterials := c.readMaterials()
	if err := c.finish(); err != nil {
		return nil, err
	}
	addMaterials()
	if m.prefabs[ref] = c.template; old != nil {
		old.handle.Release()
	}
	return c.template, nil
}

// Follow loads a scene from the store's folder, and again whenever the store refreshes that
// file or one of its prefabs. If the new version is faulty, it logs why and keeps the old world.
// After each load it calls then, unless that is nil.
func (m *Manager) Follow(path string, then func(in *Instance) error) error {
	ref, _, err := Scenes.Load(m.store, path) // it stays loaded for as long as the store
	if err != nil {
		return err
	}
	var current *Scene
	load := func() error {
		current = Scenes.Find(m.store, ref)
		in, err := m.Load(current)
		if err == nil && then != nil {
			err = then(in)
		}
		return err
	}
	m.store.OnRefresh(func() {
		stale := slices.ContainsFunc(slices.Collect(maps.Keys(m.prefabs)), func(ref asset.Ref[Scene]) bool {
			return m.prefabs[ref].Scene != cmp.Or(Scenes.Find(m.store, ref), missingScene())
		})
		if stale || Scenes.Find(m.store, ref) != current {
			if err := load(); err != nil {
				m.store.Log().Error(fmt.Sprintf("%v; keeping the world as it is", err))
			}
		}
	})
	return load()
}
