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
	"github.com/skein/skein/internal/format/codec"
	"github.com/skein/skein/internal/platform/safefile"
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

// relative returns the path of a folder from another, with slashes.
func relative(from, to string) string {
	from, _ = filepath.Abs(from) // on failure Rel fails too
	absolute, _ := filepath.Abs(to)
	if path, err := filepath.Rel(from, absolute); err == nil {
		return filepath.ToSlash(path)
	}
	return absolute
}

// Write writes every entity that is not transient, in the order of their ids, and changes
// nothing. References to other entities become null. Materials that the program has added by
// name go into the file too.
func (m *Manager) Write(w io.Writer) error { return m.write(w, "") }

// speller is a store that remembers its answers, and notes the materials that have names.
type speller struct {
	*asset.Store
	texts     map[asset.UUID]string
	materials map[string]bool
}

func (s speller) Spell(ref reflect.Type, id asset.UUID) string {
	text, ok := s.texts[id]
	if !ok {
		text = s.Store.Spell(ref, id)
		if s.texts[id] = text; gfx.Materials.Named(text).ID() == id && text != "missing" {
			s.materials[text] = true
		}
	}
	return text
}

type numbered struct {
	soa.Entity
	id uint64
}

// number gives the entities that lack an id, or have another's, the lowest that are free
// above the rest.
func (m *Manager) number() (all []numbered) {
	for _, e := range m.world.NewAccess().Query().Without(m.Transient).AppendEntities(nil) {
		id, _ := m.ID.Get(e)
		all = append(all, numbered{e, id})
	}
	order := func(a, b numbered) int { return cmp.Or(cmp.Compare(a.id, b.id), cmp.Compare(a.ID(), b.ID())) }
	slices.SortFunc(all, order)
	taken, next := map[uint64]bool{0: true}, uint64(0)
	for i, n := range all {
		if taken[n.id] {
			all[i].id = 0
		}
		taken[n.id], next = true, n.id
	}
	for i := range all {
		for ; all[i].id == 0; next++ {
			if !taken[next] {
				all[i].id = next
			}
		}
	}
	slices.SortFunc(all, order)
	return all
}

func (m *Manager) write(out io.Writer, assetRoot string) error {
	assets, all := speller{m.store, map[asset.UUID]string{}, maps.Clone(m.embedded)}, m.number()
	w, ids := newWriter(out, assets, assetRoot), make(map[soa.Entity]uint64, len(all))
	for _, n := range all {
		ids[n.Entity] = n.id
	}
	w.Link = func(e soa.Entity) uint64 { return ids[e] }
	schemas := slices.DeleteFunc(m.world.Schemas(), func(s soa.Schema) bool { return !m.saved(s) })
	slices.SortFunc(schemas, func(a, b soa.Schema) int { return strings.Compare(a.Name(), b.Name()) })
	m.writeSettings(w, schemas)
	if err := m.writeEntities(w, all, slices.DeleteFunc(schemas, func(s soa.Schema) bool { return s.Storage() == soa.InSingleton })); err != nil {
		return err
	}
	w.section("materials", '{')
	for _, name := range slices.Sorted(maps.Keys(assets.materials)) {
		if material := gfx.Materials.Find(m.store, gfx.Materials.Named(name)); material != nil {
			put(w, name, *material)
		}
	}
	w.close()
	w.close()
	return w.Err
}

func (m *Manager) writeSettings(w *writer, schemas []soa.Schema) {
	written := map[string]bool{}
	keep := func(object func(in *Instance) []byte) {
		for _, in := range m.instances {
			w.unknown("{"+string(object(in))+"}", func(key string) (taken bool) {
				taken, written[key] = written[key], true
				return taken
			})
		}
		clear(written)
		w.close()
	}
	w.Full = true
	w.section("modules", '{')
	for _, module := range m.Listed() {
		fields, _ := module.Settings(m.schedule)
		w.member(module.Name(), codec.New(fields), soa.Entity{})
		written[module.Name()] = true
	}
	keep(func(in *Instance) []byte { return in.modules })
	w.section("singletons", '{')
	for _, s := range schemas {
		if node := codec.New(s.Root()); s.Storage() == soa.InSingleton && string(w.Append(nil, node, soa.Entity{})) != m.defaults[s] {
			w.member(s.Name(), node, soa.Entity{})
			written[s.Name()] = true
		}
	}
	keep(func(in *Instance) []byte { return in.singletons })
	w.Full = false
}

func (m *Manager) writeEntities(w *writer, all []numbered, schemas []soa.Schema) error {
	nodes := make([]*codec.Node, len(schemas))
	for i, s := range schemas {
		nodes[i] = codec.New(s.Root())
	}
	w.section("entities", '[')
	for _, n := range all {
		name, _ := m.Name.Get(n.Entity)
		parent, _ := m.poses.Parent.Get(n.Entity)
		w.beginEntity(n.id, name, w.Link(parent))
		for i, s := range schemas {
			if !s.Has(n.Entity) {
				continue
			}
			if w.member(s.Name(), nodes[i], n.Entity); w.Err != nil {
				return fmt.Errorf("cannot save the %s of %v (%.60q): %w", s.Name(), n.Entity, name, w.Err)
			}
		}
		if kept, ok := m.Unknown.Get(n.Entity); ok {
			w.unknown(kept, func(key string) bool {
				s, known := m.world.Schema(key)
				return known && s.Has(n.Entity)
			})
		}
		w.endEntity()
	}
	w.close()
	return w.Err
}
