package visibility_test

import (
	"testing"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/visibility"
)

func TestTargetOutlastsResetsAndRestores(t *testing.T) {
	sim := simtest.New(t, 2)
	v := visibility.Module.Use(sim.Schedule)
	var list gfx.DrawList
	var gotList []bool
	v.Draw("note", nil, func(_ systems.Context, got *gfx.DrawList) { gotList = append(gotList, got == &list) })

	var beforeTarget soa.Snapshot
	sim.World().Save(&beforeTarget)
	sim.Tick(0, 0) // with no list, nothing draws
	v.SetTarget(visibility.Target{List: &list})
	sim.World().Restore(&beforeTarget)
	sim.Tick(0, 0)
	sim.World().Reset()
	sim.Tick(0, 0)
	simtest.Equal(t, "whether each call got the list", gotList, []bool{true, true})
}
