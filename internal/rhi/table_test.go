package rhi_test

import (
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/rhi"
)

func TestReleasedResourcesOutliveTheirFrameAndGoInOrder(t *testing.T) {
	var table rhi.Table[string]
	var freed []string
	free := func(name *string) { freed = append(freed, *name) }
	mesh, texture := table.Add(new("mesh")), table.Add(new("texture"))
	table.Add(new("kept"))
	table.Release(texture)
	table.Release(mesh)
	table.Add(new("newer"))
	simtest.Equal(t, "during the frame", *table.Get(texture), "texture")
	table.Collect(free)
	simtest.Equal(t, "freed after it", freed, []string{"texture", "mesh"})
	simtest.Panics(t, "was freed", func() { table.Get(mesh) })
	simtest.Equal(t, "leaks", table.Close(free), 2)
}
