package main

import (
	"math"
	"testing"
)

const count, frames = 10_000, 50

func TestSwingingKeepsEnergy(t *testing.T) {
	r := run(count, frames, 2)
	if energy := r.Metrics["energy"]; !(math.Abs(energy-0.5) < 0.005) {
		t.Errorf("energy = %v, want 0.5", energy)
	}
	if r.StateHash == run(count, 1, 2).StateHash {
		t.Error("nothing moved")
	}
}

func TestWorkersDoNotChangeTheBits(t *testing.T) {
	one, four := run(count, frames, 1), run(count, frames, 4)
	if one.StateHash != four.StateHash || one.Metrics["energy"] != four.Metrics["energy"] {
		t.Errorf("1 worker: %s %v; 4 workers: %s %v", one.StateHash, one.Metrics, four.StateHash, four.Metrics)
	}
}

func TestEachZoneIsCalledOnceAFrame(t *testing.T) {
	zones := run(count, frames, 2).Zones
	if len(zones) != 2 {
		t.Fatalf("%d zones, want 2", len(zones))
	}
	for _, z := range zones {
		if z.Calls != frames {
			t.Errorf("%s: %d calls, want %d", z.Name, z.Calls, frames)
		}
	}
}
