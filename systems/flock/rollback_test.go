package flock_test

import (
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/flock"
)

func TestSteeringWithoutGridUsesNoStaleIndex(t *testing.T) {
	usual, gridless := simtest.New(t, 2), simtest.New(t, 2)
	flock.Module.Use(usual.Schedule).Spawn(3000)
	flock.Module.Use(gridless.Schedule).Spawn(3000)
	usual.Advance(8)

	gridless.Advance(3)
	var world soa.Snapshot
	var state systems.State
	gridless.World().Save(&world)
	gridless.Save(&state)
	for range 2 {
		gridless.System(flock.Grid).SetEnabled(false)
		gridless.Advance(5)
		simtest.Equal(t, "hash", gridless.World().Hash(), usual.World().Hash())
		gridless.World().Restore(&world)
		gridless.Restore(&state)
	}
}
