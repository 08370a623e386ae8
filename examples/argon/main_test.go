package main

import (
	"math"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/dev/stagetest"
)

func TestEnergyIsConserved(t *testing.T) {
	stage := stagetest.Start(t, scenario, 512)
	first := stage.After(1)
	var last map[string]float64
	for range simtest.Size(100, 5) {
		last = stage.After(20)
		if drift := last["energy"] - first["energy"]; !(math.Abs(drift) < 0.003) {
			t.Fatalf("the energy of an atom has gone from %v to %v", first["energy"], last["energy"])
		}
	}
	// As the lattice melts, energy changes its form. So the sum is not steady merely because nothing happens.
	if change := 1.5 * (last["temperature"] - first["temperature"]); math.Abs(change) < 0.05 {
		t.Errorf("the kinetic energy has changed by only %v", change)
	}
	t.Log(first, last)
}
