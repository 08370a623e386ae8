package scene

import (
	"cmp"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// Instantiate spawns a scene's entities, and returns them in the order of the file. Its roots
// go under parent, unless that is none. Exclusive systems may call it too; others add a
// [Manager.Prefab]. The scene's modules must be installed already.
func (m *Manager) Instantiate(prefab asset.Ref[Scene], parent soa.Entity) ([]soa.Entity, error) {
	t, err := m.template(prefab)
	if err != nil {
		return nil, err
	}
	return m.instantiate(t, parent)
}

// instantiate also gives every entity the extra values.
func (m *Manager) instantiate(t *template, parent soa.Entity, extra ...soa.Value) ([]soa.Entity, error) {
	entities := t.spawn(m, func(values []soa.Value, _ *record) []soa.Value { return append(values, extra...) })
	for i, e := range entities {
		if t.records[i].parent == noParent && m.poses.Position.Has(parent) {
			if err := m.attachRoot(e, parent); err != nil {
				return nil, err
			}
		}
	}
	return entities, nil
}

// attachRoot first gives a root what it would have got from having a parent in its file.
func (m *Manager) attachRoot(root, parent soa.Entity) error {
	if !m.poses.Position.Has(root) {
		m.poses.Position.Add(root, vec.Vec3{})
	}
	if !m.static.Has(root) {
		m.world.Add(root, m.poses.DrawnPose.Zero())
	}
	return m.poses.Attach(root, parent)
}

// template returns a prefab's template. That and its assets are kept until the last scene is unloaded, or until the
// prefab's file changes.
func (m *Manager) template(ref asset.Ref[Scene]) (*template, error) {
	old := m.prefabs[ref]
	if old != nil && old.Scene == m.prefabScene(ref) {
		return old, nil
	}
	// This handle holds the prefab's file only until the template's own handle does.
	handle, err := m.store.Load(ref.ID())
	if err != nil {
		return nil, err
	}
	defer handle.Release()

	c := m.newCompiler(m.prefabScene(ref))
	c.assets.ids[ref.ID()] = true
	materials := c.readMaterials()
	if err := c.finish(); err != nil {
		return nil, err
	}
	m.addMaterials(materials)
	m.prefabs[ref] = c.template
	if old != nil {
		old.handle.Release()
	}
	return c.template, nil
}

// prefabScene returns the store's newest version of a prefab, or a placeholder.
func (m *Manager) prefabScene(ref asset.Ref[Scene]) *Scene {
	return cmp.Or(Scenes.Find(m.store, ref), missingScene())
}

// prefabsChanged reports whether any template was made from a scene that the store has since replaced.
func (m *Manager) prefabsChanged() bool {
	for ref, t := range m.prefabs {
		if t.Scene != m.prefabScene(ref) {
			return true
		}
	}
	return false
}

func (m *Manager) releasePrefabs() {
	for _, t := range m.prefabs {
		t.handle.Release()
	}
	clear(m.prefabs)
}
