package scene_test

import (
	"fmt"
	"image/color"
	"path/filepath"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/scene"
	"github.com/skein/skein/soa"
)

func holder(name, prefab string) string {
	return fmt.Sprintf(`{"name": %q, "components": {"prefab": %q}}`, name, prefab)
}

func TestSceneInsideItselfOpensAndNamesTheEntity(t *testing.T) {
	for _, c := range []struct {
		level, room string
		entities    int
		warning     string
	}{
		{holder("Loop", "level.json"), "", 1, `level.json: the entity "Loop" would put`},
		{holder("Room", "room.json"), holder("Door", "level.json"), 2, `room.json: the entity "Door" would put`},
		{holder("Room", "room.json"), holder("Mirror", "room.json"), 2, `room.json: the entity "Mirror" would put`},
	} {
		for _, fromStore := range []bool{true, false} {
			r := newRig(t, simtest.NewFolder(t, "level.json", wrap(c.level), "room.json", wrap(c.room)))
			if fromStore {
				simtest.Must(t, r.Follow("level.json", nil))
			} else {
				parsed, err := scene.Parse(filepath.Join(r.Dir, "level.json"), []byte(wrap(c.level)))
				simtest.Must(t, err)
				_, err = r.Load(parsed)
				simtest.Must(t, err)
			}
			simtest.Must(t, r.schedule.Step(nil))
			simtest.Equal(t, "entities", r.world.Len(), c.entities)
			r.Logged(c.warning)
		}
	}
}

func TestSceneThatWasRefusedLoadsOnceItsModelIsMended(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t, "level.json", wrap(""), "gate.gltf", "{"))
	simtest.Must(t, r.Follow("level.json", nil))
	r.Put("level.json", wrap(holder("Gate", "gate.gltf")))
	r.Refresh()
	r.Refresh()
	r.Logged("keeping the world as it is")
	r.Put("gate.gltf", `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{}]}`)
	r.Refresh()
	simtest.Equal(t, "entities", r.world.Len(), 2)
}

func TestHiddenAndTintReachThePartsOfAPlacedModel(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t, "gate.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "wall.json", wrap(`
		{"components": {"prefab": "gate.obj", "tint": [255, 128, 255]}},
		{"components": {"position": [0, 0, 0], "renderable": {"mesh": "cube"}, "hidden": {}}}`)))
	wall := r.load(wrap(`{"components": {"prefab": "wall.json", "tint": [100, 100, 0], "hidden": {}}}`))[0]
	drawn := func() (tints []color.NRGBA) {
		for _, e := range new(soa.Query).With(r.Renderable).Without(r.Hidden).AppendEntities(nil) {
			tints = append(tints, simtest.Get(t, r.Tint, e))
		}
		return tints
	}
	step := func() { simtest.Must(t, r.schedule.Step(nil)) }
	simtest.Equal(t, "drawn as loaded", len(drawn()), 0)
	var hidden soa.Snapshot
	r.world.Save(&hidden)

	r.Hidden.Remove(wall)
	step()
	simtest.Equal(t, "drawn once shown", drawn(), []color.NRGBA{{R: 100, G: 50, A: 255}})
	if !debug.Enabled {
		simtest.Equal(t, "allocations", testing.AllocsPerRun(5, step), 0)
	}
	r.Tint.Remove(wall)
	step()
	simtest.Equal(t, "drawn with no tint", drawn(), []color.NRGBA{{R: 255, G: 128, B: 255, A: 255}})

	r.world.Restore(&hidden)
	step()
	simtest.Equal(t, "drawn after a rollback", len(drawn()), 0)
}
