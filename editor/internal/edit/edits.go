package edit

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
)

// Has reports whether e is part of the scene.
func (d *Document) Has(e soa.Entity) bool { return d.world.Alive(e) && !d.Scenes.Transient.Has(e) }

// Entities returns those of the scene, in the order of the file.
func (d *Document) Entities() []soa.Entity {
	type numbered struct {
		soa.Entity
		id uint64
	}
	entities := d.world.NewAccess().Query().Without(d.Scenes.Transient).AppendEntities(nil)
	all := make([]numbered, len(entities))
	for i, e := range entities {
		id, _ := d.Scenes.ID.Get(e)
		all[i] = numbered{Entity: e, id: id}
	}
	slices.SortFunc(all, func(a, b numbered) int {
		// Subtracting 1 wraps an id of 0 round, so that entities with no id come last, as they do when saved.
		return cmp.Or(cmp.Compare(a.id-1, b.id-1), cmp.Compare(a.ID(), b.ID()))
	})
	for i := range all {
		entities[i] = all[i].Entity
	}
	return entities
}

// Create adds an entity.
func (d *Document) Create(name string, values ...soa.Value) soa.Entity {
	// The entity starts out deleted, which is the state that undo goes back to.
	e := d.world.Spawn(d.Scenes.Transient.Zero(), d.deleted.Zero())
	d.Touch(e)
	d.empty(e)
	d.world.Add(e, values...)
	d.lastID++
	d.world.Add(e, d.Scenes.ID.With(d.lastID))
	d.Rename(e, name)
	d.complete(e)
	return e
}

// complete gives an entity what loading it would.
func (d *Document) complete(e soa.Entity) {
	if !d.Rotation.Has(e) && !d.Scale.Has(e) && !d.Parent.Has(e) {
		d.world.Remove(e, d.Matrix, d.DrawnPose)
		return
	}
	d.world.Add(e, d.Position.With(d.Local(e).Position), d.Matrix.With(d.World(e)), d.DrawnPose.Zero())
}

// Rename sets an entity's name.
func (d *Document) Rename(e soa.Entity, name string) {
	d.Touch(e)
	d.Scenes.Name.Add(e, strings.ToValidUTF8(name, "\ufffd"))
	d.Revision++
}

// family returns an entity and all its descendants, each after its parent.
func (d *Document) family(root soa.Entity) []soa.Entity {
	children := map[soa.Entity][]soa.Entity{}
	for _, e := range new(soa.Query).With(d.Parent).Without(d.Scenes.Transient).AppendEntities(nil) {
		parent, _ := d.Parent.Get(e)
		children[parent] = append(children[parent], e)
	}
	all := []soa.Entity{root}
	for i := 0; i < len(all); i++ {
		all = append(all, children[all[i]]...)
	}
	return all
}

// Delete removes an entity and its descendants. References to them are saved as none.
func (d *Document) Delete(e soa.Entity) {
	for _, member := range d.family(e) {
		d.Touch(member)
		d.empty(member)
		d.world.Add(member, d.Scenes.Transient.Zero(), d.deleted.Zero())
	}
	d.Revision++
}

// Duplicate copies an entity and its descendants. References among them go to the copies.
func (d *Document) Duplicate(e soa.Entity) soa.Entity {
	family := d.family(e)
	copies := map[soa.Entity]soa.Entity{}
	for _, member := range family {
		name, _ := d.Scenes.Name.Get(member)
		if member == e {
			name = strings.TrimSpace(name + " copy")
		}
		copies[member] = d.Create(name, d.values(member)...)
	}
	for _, member := range family {
		d.Scenes.Collapse(copies[member])
		for _, s := range d.world.Edit(member).Components() {
			relink(s.Root(), copies[member], copies)
		}
	}
	return copies[e]
}

// relink makes each reference within a field of e point at the copy of its entity, if there is one.
func relink(f soa.Field, e soa.Entity, copies map[soa.Entity]soa.Entity) {
	if f.Kind() == soa.EntityRef {
		f.SetEntity(e, cmp.Or(copies[f.Entity(e)], f.Entity(e)))
	}
	if f.Kind() == soa.Slice {
		for i := range f.Len(e) {
			relink(f.Element(i), e, copies)
		}
	}
	for _, part := range f.Fields() {
		relink(part, e, copies)
	}
}

// Reparent puts an entity under another, or under none, and keeps it where it is in the world.
func (d *Document) Reparent(child, parent soa.Entity) error {
	if old, _ := d.Parent.Get(child); old == parent {
		return nil
	}
	if slices.Contains(d.family(child), parent) {
		return transform.ErrCycle
	}
	inverse, invertible := d.World(parent).Inverse()
	_, _, _, exact := inverse.Mul(d.World(child)).Decompose()
	if !invertible || !exact {
		return transform.ErrShear
	}
	if parent != (soa.Entity{}) && !d.Position.Has(parent) {
		d.AddComponent(parent, d.Position.Schema)
	}
	d.Touch(child)
	d.Position.Add(child, d.Local(child).Position)
	err := d.Poses.Reparent(child, parent)
	d.complete(child)
	d.Revision++
	return err
}

// SetPose places an entity within its parent. It adds only the components that it needs.
func (d *Document) SetPose(e soa.Entity, pose transform.Pose) {
	old := d.Local(e)
	d.Touch(e)
	d.Position.Add(e, pose.Position)
	if pose.Rotation != old.Rotation {
		d.Rotation.Add(e, pose.Rotation)
	}
	if pose.Scale != old.Scale {
		d.Scale.Add(e, pose.Scale)
	}
	d.complete(e)
}

// Offered reports whether a component or singleton is one that people see and edit.
func (d *Document) Offered(s soa.Schema) bool {
	return !s.Is(soa.Hidden) && !s.Is(soa.Presentation) && s != d.Scenes.Name.Schema && s != d.Parent.Schema
}

// AddComponent gives an entity a component, with its default value.
func (d *Document) AddComponent(e soa.Entity, s soa.Schema) {
	d.Touch(e)
	d.world.Add(e, s.Default())
	d.complete(e)
}

// RemoveComponent takes one away.
func (d *Document) RemoveComponent(e soa.Entity, s soa.Schema) error {
	if s == d.Position.Schema && (d.Matrix.Has(e) || len(d.family(e)) > 1) {
		return errors.New("an entity with a rotation, a scale, a parent or children needs its position")
	}
	d.Touch(e)
	s.Remove(e)
	d.complete(e)
	d.Scenes.Collapse(e)
	return nil
}

// SetAsset makes a field of an entity, or of a singleton, refer to an asset, and loads that.
func (d *Document) SetAsset(e soa.Entity, s soa.Schema, f soa.Field, text string) error {
	id, err := d.loadAsset(s, f, text)
	if err != nil {
		return err
	}
	d.TouchField(e, s)
	f.SetUUID(e, id)
	d.Scenes.Collapse(e)
	return nil
}

// loadAsset loads what a field is about to refer to. A file gets its .meta first, so that the reference survives
// a move.
func (d *Document) loadAsset(s soa.Schema, f soa.Field, text string) (asset.UUID, error) {
	store := d.Schedule.Assets()
	id, err := store.Resolve(f.Type(), text)
	if err != nil {
		return id, err
	}
	lacksMeta := func(file asset.Entry) bool { return file.Path == text && !file.Imported }
	if slices.ContainsFunc(store.Files(), lacksMeta) {
		if _, err := store.Import(text); err != nil {
			d.Log.Warn(err.Error())
		}
		id, err = store.Resolve(f.Type(), text)
		if err != nil {
			return id, err
		}
	}
	if _, err := store.Load(id); err != nil { // it stays loaded, as an undo may want it again
		return id, err
	}
	if s == d.Scenes.Prefab.Schema {
		return id, d.checkPrefab(id, text)
	}
	return id, nil
}

// Use adds a module to the scene. Undoing that leaves it installed, but out of the file.
func (d *Document) Use(module systems.AnyModule) error {
	if d.Playing() {
		return errors.New("stop playing first")
	}
	d.record(target{}, func() restoreFunc {
		listed := d.Scenes.Listed()
		return func() { _ = d.Scenes.List(listed...) } // they are installed
	})
	return d.Scenes.List(append(d.Scenes.Listed(), module)...)
}
