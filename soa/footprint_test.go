package soa_test

import (
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

func TestFootprintsCountWhatEachHolds(t *testing.T) {
	w := soa.NewWorld()
	position := soa.Split[vec.Vec3, vec.Vec3s](w, "position")
	path, rare := soa.List[int16](w, "path"), soa.Sparse[float64](w, "rare")
	soa.Whole[int](w, "unused")
	w.SpawnBatch(1000, position.Zero())
	w.SpawnBatch(10, position.Zero(), path.With([]int16{1, 2, 3}), rare.Zero())

	components, archetypes := w.Footprints()
	used, reserved := map[string][2]int{}, 0
	for _, f := range append(components, archetypes...) {
		used[f.Name] = [2]int{f.Entities, used[f.Name][1] + f.Used}
		simtest.Equal(t, "whether "+f.Name+" fits its room", f.Used <= f.Reserved, true)
	}
	for _, f := range components {
		reserved += f.Reserved
	}
	const handle, slot, slice = 8, 8, 24
	simtest.Equal(t, "entities and bytes", used, map[string][2]int{
		"(entities)":     {1010, 1010 * (handle + slot)},
		"position":       {1000, 1010*12 + 1000*(handle+12)}, // the component, and the archetype of that name
		"path":           {10, 10 * (slice + 3*2)},
		"rare":           {10, 10 * (handle + 8)},
		"position, path": {10, 10 * (handle + 12 + slice)},
	})
	if all := w.Stats().Bytes; reserved > all || reserved < all*9/10 {
		t.Errorf("the components reserve %d bytes, and the world %d", reserved, all)
	}
}
