package main

import (
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/dev/stagetest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

func TestOnlyCoupledFirefliesStayInUnison(t *testing.T) {
	alone := stagetest.Start(t, scenario, 500, "coupling=0").After(300)["unison"]
	coupled := stagetest.Start(t, scenario, 500).After(300)["unison"]
	if !(alone < 0.3 && coupled > 0.9) {
		t.Errorf("the unison is %.2f with no coupling, and %.2f with it", alone, coupled)
	}
}

func TestTheLoopAndTheRuleGiveTheSameBits(t *testing.T) {
	hashes := func(addNudging func(swarm, *systems.Schedule, *settings)) (before, after uint64) {
		sim := simtest.New(t, 2)
		world := sim.World()
		flies := swarm{position: transform.MotionOf(world).Position, phase: soa.Whole[float32](world, "phase")}
		random := vec.NewRand(1, 0, 0, 0)
		for range 800 {
			at := vec.Vec3{X: random.Range(0, 10), Y: random.Range(0, 10)}
			world.Spawn(flies.position.With(at), flies.phase.With(random.Range(0, cycle)))
		}
		addNudging(flies, sim.Schedule, &settings{Coupling: 4})
		before = world.Hash()
		sim.Advance(10)
		return before, world.Hash()
	}
	before, byLoop := hashes(swarm.nudgeByLoop)
	_, byRule := hashes(swarm.nudgeByRule)
	if byLoop == before || byLoop != byRule {
		t.Errorf("from %x, the loop gives %x and the rule %x", before, byLoop, byRule)
	}
}
