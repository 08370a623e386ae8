package main

import (
	"slices"
	"testing"
)

func TestLatePeersAgreeWithAnOnTimeRun(t *testing.T) {
	const steps = 200
	onTime, err := play(steps, 0)
	if err != nil {
		t.Fatal(err)
	}
	if p := onTime[0]; p.rollbacks != 0 || p.app.World().Len() == 0 {
		t.Fatalf("on time: %d rollbacks and %d ships", p.rollbacks, p.app.World().Len())
	}
	for _, delay := range []uint64{1, 8, 50} {
		late, err := play(steps, delay)
		if err != nil {
			t.Fatal(err)
		}
		for i, p := range late {
			if p.rollbacks == 0 {
				t.Errorf("delay %d: peer %d never rolled back", delay, i)
			}
			if !slices.Equal(p.hashes, onTime[0].hashes) {
				t.Errorf("delay %d: peer %d is out of sync", delay, i)
			}
		}
	}
}
