package systems_test

import (
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

func TestHashAndSaveLeaveObservedChangesAsTheyAre(t *testing.T) {
	var state systems.State
	for name, look := range map[string]func(sim *simtest.Sim){
		"nothing": func(*simtest.Sim) {},
		"Hash":    func(sim *simtest.Sim) { sim.Hash() },
		"Save":    func(sim *simtest.Sim) { sim.Save(&state) },
		"Save and Restore": func(sim *simtest.Sim) {
			sim.Save(&state)
			sim.Restore(&state)
		},
	} {
		sim := simtest.New(t, 1)
		w := sim.World()
		burning := soa.Tag(w, "burning")
		lit := collect(systems.Observe(sim.Schedule, "lit", soa.Added(burning)))

		w.Spawn(burning.Zero())
		look(sim)
		w.Reset()
		sim.Advance(1)
		simtest.Equal(t, "events after "+name+" and a Reset", len(*lit), 0)

		first := w.Spawn(burning.Zero())
		look(sim)
		second := w.Spawn(burning.Zero())
		sim.Advance(1)
		simtest.Equal(t, "events after "+name, *lit, []soa.Entity{first, second})
	}
}
