package edit

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/scene"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// Place adds an entity that shows a scene or a model, given its path from the asset root. If that fails, the document
// is as it was.
func (d *Document) Place(file string, at vec.Vec3) (soa.Entity, error) {
	holder := d.Scenes.Prefab.Schema
	if strings.EqualFold(path.Ext(file), ".model") { // it has no nodes to make entities of
		holder = d.Model.Schema
	}
	id, err := d.loadAsset(holder, holder.Root(), file)
	if err != nil {
		return soa.Entity{}, err
	}
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	e := d.Create(name, d.Position.With(at), d.Rotation.Default(), d.Scale.Default(), holder.Default())
	holder.Root().SetUUID(e, id)
	return e, nil
}

// leadsTo reports whether a prefab is a certain file, or holds that at any depth. It passes over those in seen.
func (d *Document) leadsTo(prefab asset.Ref[scene.Scene], file os.FileInfo, seen map[asset.UUID]bool) bool {
	if seen[prefab.ID()] {
		return false
	}
	seen[prefab.ID()] = true
	store := d.Schedule.Assets()
	sources := store.Sources(prefab.ID())
	if len(sources) != 1 || !isSceneName(sources[0]) { // it is missing, or a model
		return false
	}
	if own, err := os.Stat(filepath.Join(store.Root(), sources[0])); err == nil && os.SameFile(own, file) {
		return true
	}
	for _, inner := range d.prefabsIn(prefab) {
		if d.leadsTo(inner, file, seen) {
			return true
		}
	}
	return false
}

// prefabsIn spawns a scene for a moment, as only a world can read its components.
func (d *Document) prefabsIn(prefab asset.Ref[scene.Scene]) (inner []asset.Ref[scene.Scene]) {
	entities, _ := d.Scenes.Instantiate(prefab, soa.Entity{}) // A faulty one is reported when it is expanded.
	defer d.world.DespawnBatch(entities)
	for _, e := range entities {
		if ref, ok := d.Scenes.Prefab.Get(e); ok {
			inner = append(inner, ref)
		}
	}
	return inner
}

// checkPrefab refuses a prefab that would put the scene inside itself.
func (d *Document) checkPrefab(id asset.UUID, text string) error {
	own, err := os.Stat(d.File)
	if err == nil && d.leadsTo(asset.RefTo[scene.Scene](id), own, map[asset.UUID]bool{}) {
		return fmt.Errorf("cannot place %s, as that would put %s inside itself", text, d.Title())
	}
	return nil
}

// checkNewName refuses to save the scene over one that it holds.
func (d *Document) checkNewName(name string) error {
	replaced, err := os.Stat(name)
	if err != nil || name == d.File {
		return nil //nolint:nilerr // a file that does not exist is in no scene
	}
	seen := map[asset.UUID]bool{}
	for _, e := range d.Entities() {
		if prefab, ok := d.Scenes.Prefab.Get(e); ok && d.leadsTo(prefab, replaced, seen) {
			holder, _ := d.Scenes.Name.Get(e)
			return fmt.Errorf("the entity %q holds %s, which would then be inside itself; choose another name",
				holder, filepath.Base(name))
		}
	}
	return nil
}
