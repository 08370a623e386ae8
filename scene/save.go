package scene

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/schemajson"
	"github.com/skein/skein/internal/platform/safefile"
	"github.com/skein/skein/internal/private"
	"github.com/skein/skein/soa"
)

// Save replaces a file with what [Manager.Write] gives, or if that fails leaves it as it was.
func (m *Manager) Save(name string) error {
	root := ""
	if m.store.Root() != "" {
		root = relative(filepath.Dir(name), m.store.Root())
	}
	return safefile.Write(name, func(w io.Writer) error { return m.write(w, root) })
}

// Write writes every entity that is not transient, in the order of their ids, and changes
// nothing. References to other entities become null. Materials that the program has added by
// name go into the file too.
func (m *Manager) Write(w io.Writer) error { return m.write(w, "") }

// speller is a store that remembers how it has spelt each asset, and notes the materials that have names.
type speller struct {
	*asset.Store
	texts     map[asset.UUID]string
	materials map[string]bool // the names of those that go into the file
}

func (s speller) Spell(ref reflect.Type, id asset.UUID) string {
	if text, ok := s.texts[id]; ok {
		return text
	}
	text := s.Store.Spell(ref, id)
	s.texts[id] = text
	if gfx.Materials.Named(text).ID() == id && text != "missing" {
		s.materials[text] = true
	}
	return text
}

// A savedEntity is an entity with the id that it has in the file.
type savedEntity struct {
	entity soa.Entity
	id     uint64
}

func compareSaved(a, b savedEntity) int {
	return cmp.Or(cmp.Compare(a.id, b.id), cmp.Compare(a.entity.ID(), b.entity.ID()))
}

// savedEntities returns the entities that go into a file, in the order of their ids. Those that lack an id, or have
// another's, get the lowest that are free above the rest.
func (m *Manager) savedEntities() (all []savedEntity) {
	for _, e := range m.world.NewAccess().Query().Without(m.Transient).AppendEntities(nil) {
		id, _ := m.ID.Get(e)
		all = append(all, savedEntity{entity: e, id: id})
	}
	slices.SortFunc(all, compareSaved)

	taken := map[uint64]bool{0: true}
	var next uint64 // It starts at the highest id, and wraps round if that is the highest possible.
	for i, saved := range all {
		if taken[saved.id] {
			all[i].id = 0
		}
		taken[saved.id] = true
		next = saved.id
	}
	for i := range all {
		if all[i].id != 0 {
			continue
		}
		for taken[next] {
			next++
		}
		all[i].id = next
		next++
	}
	slices.SortFunc(all, compareSaved)
	return all
}

// savedSchemas returns the singletons and the components that go into a file, each in the order of their names.
func (m *Manager) savedSchemas() (singletons, components []soa.Schema) {
	schemas := m.world.Schemas()
	slices.SortFunc(schemas, func(a, b soa.Schema) int { return strings.Compare(a.Name(), b.Name()) })
	for _, s := range schemas {
		switch {
		case !m.saved(s):
		case s.Storage() == soa.InSingleton:
			singletons = append(singletons, s)
		default:
			components = append(components, s)
		}
	}
	return singletons, components
}

func (m *Manager) write(out io.Writer, assetRoot string) error {
	entities := m.savedEntities()
	ids := make(map[soa.Entity]uint64, len(entities))
	for _, saved := range entities {
		ids[saved.entity] = saved.id
	}
	singletons, components := m.savedSchemas()
	assets := speller{Store: m.store, texts: map[asset.UUID]string{}, materials: maps.Clone(m.embedded)}
	w := newWriter(out, assets, assetRoot)
	w.Link = func(e soa.Entity) (uint64, bool) { return ids[e], ids[e] != 0 }

	// A setting that a file leaves out keeps its default, which need not be zero, so these have every field.
	w.Full = true
	m.writeModules(w)
	m.writeSingletons(w, singletons)
	w.Full = false

	if err := m.writeEntities(w, entities, components); err != nil {
		return err
	}
	// The materials come last, when the speller has seen every reference to one.
	w.openObject("materials")
	for _, name := range slices.Sorted(maps.Keys(assets.materials)) {
		if material := gfx.Materials.Find(m.store, gfx.Materials.Named(name)); material != nil {
			put(w, name, *material)
		}
	}
	w.close() // the materials
	w.close() // the file
	return w.Err
}

func (m *Manager) writeModules(w *writer) {
	written := keySet{}
	w.openObject("modules")
	for _, module := range m.Listed() {
		fields, edited := private.Of[private.Saving[soa.Field]](m).Settings[module.Name()]
		if !edited {
			fields, _ = module.Settings(m.schedule)
		}
		w.member(module.Name(), schemajson.New(fields), soa.Entity{})
		written.add(module.Name())
	}
	for _, in := range m.instances {
		w.writeUnknown("{"+string(in.unknownModules)+"}", written.add)
	}
	w.close()
}

func (m *Manager) writeSingletons(w *writer, singletons []soa.Schema) {
	written := keySet{}
	w.openObject("singletons")
	for _, s := range singletons {
		node := schemajson.New(s.Root())
		if string(w.Append(nil, node, soa.Entity{})) != m.defaults[s] {
			w.member(s.Name(), node, soa.Entity{})
			written.add(s.Name())
		}
	}
	for _, in := range m.instances {
		w.writeUnknown("{"+string(in.unknownSingletons)+"}", written.add)
	}
	w.close()
}

// A keySet is the keys of one object, which must not repeat even if several scenes have kept the same one.
type keySet map[string]bool

// add reports whether the key is new.
func (s keySet) add(key string) bool {
	isNew := !s[key]
	s[key] = true
	return isNew
}

func (m *Manager) writeEntities(w *writer, entities []savedEntity, components []soa.Schema) error {
	nodes := make([]*schemajson.Node, len(components))
	for i, s := range components {
		nodes[i] = schemajson.New(s.Root())
	}
	w.openArray("entities")
	for _, saved := range entities {
		e := saved.entity
		name, _ := m.Name.Get(e)
		parent, _ := m.poses.Parent.Get(e)
		parentID, _ := w.Link(parent) // 0 stands for none
		w.beginEntity(saved.id, name, parentID)
		for i, s := range components {
			if !s.Has(e) {
				continue
			}
			w.member(s.Name(), nodes[i], e)
			if w.Err != nil {
				return fmt.Errorf("cannot save the %s of %v (%.60q): %w", s.Name(), e, name, w.Err)
			}
		}
		if kept, ok := m.Unknown.Get(e); ok {
			// The component may have been registered and added since the scene was loaded. Then that value counts.
			w.writeUnknown(kept, func(key string) bool {
				s, known := m.world.Schema(key)
				return !known || !s.Has(e)
			})
		}
		w.endEntity()
	}
	w.close()
	return w.Err
}
