package transform_test

import (
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

func TestChildStaysWhereItWasWhenItsParentDies(t *testing.T) {
	sim, p := setUp(t)
	parent := p.Spawn(
		transform.Pose{Position: vec.Vec3{X: 5}, Rotation: vec.AxisAngle(yAxis, 1), Scale: vec.Vec3{X: 2, Y: 2, Z: 2}},
	)
	child := sim.World().Spawn(p.Position.With(vec.Vec3{Z: 3}), p.DrawnPose.Zero())
	grandchild := p.Spawn(atX(1))
	simtest.Must(t, errors.Join(p.Attach(child, parent), p.Attach(grandchild, child)))
	sim.Tick(2, 0.5)
	want, wantBelow := p.World(child), p.World(grandchild)

	sim.World().Despawn(parent)
	for steps := range 3 {
		sim.Tick(min(steps, 1), 0.5)
		wantNear(t, "its matrix", simtest.Get(t, p.Matrix, child), want)
		wantNear(t, "where it is drawn", simtest.Get(t, p.DrawnPose, child).Matrix, want)
		wantNear(t, "its own child", p.World(grandchild), wantBelow)
	}
	simtest.Equal(t, "its parent", simtest.Get(t, p.Parent, child), soa.Entity{})
}

func TestChildrenFollowParentAndCanDieWithIt(t *testing.T) {
	sim, p := setUp(t)
	root, a, b := p.Spawn(atX(0)), p.Spawn(atX(1)), p.Spawn(atX(2))
	simtest.Must(t, errors.Join(p.Attach(b, root), p.Attach(a, root)))
	simtest.Equal(t, "children", slices.Collect(p.Children.Sources(root)), []soa.Entity{a, b})
	p.Parent.Set(b, a)
	simtest.Equal(t, "counts", []int{p.Children.Count(root), p.Children.Count(a)}, []int{1, 1})
	p.Children.SetPolicy(soa.DespawnSource)
	sim.World().Despawn(root)
	simtest.Equal(t, "survivors", sim.World().Len(), 0)
}

func TestChildKeepsItsLocalPoseUnderRemoveLink(t *testing.T) {
	sim, p := setUp(t)
	p.Children.SetPolicy(soa.RemoveLink)
	parent, child := p.Spawn(atX(10)), p.Spawn(atX(1))
	simtest.Must(t, p.Attach(child, parent))
	sim.Advance(1)
	local := simtest.Get(t, p.Position, child)
	sim.World().Despawn(parent)
	sim.Advance(1)
	simtest.Equal(t, "its position", simtest.Get(t, p.Position, child), local)
	wantNear(t, "its matrix", simtest.Get(t, p.Matrix, child), p.World(p.Spawn(transform.At(local))))
}

// At a quadratic cost, these chains would take a quarter of an hour each.
func TestLongChainsAreBuiltFromEitherEnd(t *testing.T) {
	for _, upwards := range []bool{false, true} {
		sim, p := setUp(t)
		chain := make([]soa.Entity, simtest.Size(100_000, 2000))
		for i := range chain {
			chain[i] = p.Spawn(atX(1))
		}
		for i := 1; i < len(chain); i++ {
			child := i
			if upwards {
				child = len(chain) - i
			}
			simtest.Must(t, p.Attach(chain[child], chain[child-1]))
		}
		tip := chain[len(chain)-1]
		simtest.Fails(t, p.Attach(chain[0], tip), transform.ErrCycle.Error())
		sim.Advance(1)
		simtest.Equal(t, "x of the tip", simtest.Get(t, p.Matrix, tip).Origin.X, float32(len(chain)))
		simtest.Equal(t, "despawned", p.DespawnTree(chain[10], chain[20], chain[10]), len(chain)-10)
	}
}

func TestAttachRefusesExactlyTheCycles(t *testing.T) {
	rapid.Check(t, func(g *rapid.T) {
		p := transform.PosesOf(soa.NewWorld())
		entities, parents := make([]soa.Entity, 150), map[soa.Entity]soa.Entity{}
		for i := range entities {
			entities[i] = p.Spawn(atX(1))
			if i > 0 {
				parents[entities[i]] = entities[i-1]
				simtest.Must(t, p.Attach(entities[i], entities[i-1]))
			}
		}
		for range 20 {
			child, parent := rapid.SampledFrom(entities).Draw(g, "child"), rapid.SampledFrom(entities).Draw(g, "parent")
			above := parent
			for above != child && above != (soa.Entity{}) {
				above = parents[above]
			}
			err := p.Attach(child, parent)
			if cyclic := above == child; errors.Is(err, transform.ErrCycle) != cyclic {
				g.Fatalf("%v under %v gave %v", child, parent, err)
			}
			if err == nil {
				parents[child] = parent
			}
		}
	})
}
