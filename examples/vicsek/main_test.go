package main

import (
	"math"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/dev/stagetest"
)

// The values are those of a brute force in float64, for 400 particles in a square of side 10.
func TestOrderFallsWithNoise(t *testing.T) {
	samples, tolerance := simtest.Size(1000, 40), simtest.Size(0.02, 0.1)
	for noise, want := range map[string]float64{"1": 0.946, "2": 0.787, "3": 0.550} {
		stage := stagetest.Start(t, scenario, 400, "noise="+noise)
		stage.After(simtest.Size(2000, 400))
		mean := 0.0
		for range samples {
			mean += stage.After(10)["order"] / float64(samples)
		}
		if !(math.Abs(mean-want) < tolerance) {
			t.Errorf("at a noise of %s the order is %.3f, want %.3f", noise, mean, want)
		}
		t.Logf("noise %s: order %.3f", noise, mean)
	}
}
