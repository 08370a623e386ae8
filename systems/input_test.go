package systems_test

import (
	"fmt"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// watch notes, for each step, whether a key was pressed, is down and was released.
func watch(sim *simtest.Sim, key systems.Key) func() string {
	var seen string
	sim.Run("watch", nil, func(ctx systems.Context) error {
		in := ctx.Input()
		for i, holds := range []bool{in.Pressed(key), in.Down(key), in.Released(key), true} {
			if holds {
				seen += "PDR;"[i : i+1]
			}
		}
		return nil
	})
	return func() string {
		defer func() { seen = "" }()
		return seen
	}
}

func TestEachPressIsSeenByOneStep(t *testing.T) {
	sim := simtest.New(t, 1)
	device, seen := sim.Device(), watch(sim, systems.KeyW)
	device.Press(systems.KeyW)
	device.Release(systems.KeyW)
	sim.Tick(0, 0)
	sim.Tick(2, 0)
	simtest.Equal(t, "a tap in a frame with no step", seen(), "PR;;")

	device.Press(systems.KeyW)
	sim.Tick(3, 0)
	device.Press(systems.KeyW)
	sim.Tick(1, 0)
	simtest.Equal(t, "a press before three steps, and a repeat", seen(), "PD;D;D;D;")

	sim.Sample()
	device.LoseFocus()
	sim.Advance(1)
	sim.Tick(2, 0)
	simtest.Equal(t, "a loss of focus after sampling", seen(), "D;R;;")
}

func TestActionIsDownWhileAnyOfItsKeysIs(t *testing.T) {
	sim := simtest.New(t, 1)
	device := sim.Device()
	seen := watch(sim, device.Action("jump", systems.KeySpace, systems.MouseLeft))
	for _, event := range []func(){
		func() { device.Press(systems.KeySpace) }, func() { device.Press(systems.MouseLeft) },
		func() { device.Release(systems.KeySpace) }, func() { device.Release(systems.MouseLeft) },
		func() { device.Press(device.Action("jump")) }, device.LoseFocus,
	} {
		event()
		sim.Tick(1, 0)
	}
	simtest.Equal(t, "steps", seen(), "PD;D;D;R;PD;R;")
}

func TestMouseAddsUpForStepsAndIsFreshForFrames(t *testing.T) {
	sim := simtest.New(t, 1)
	seen := map[systems.Phase]string{}
	for _, phase := range []systems.Phase{systems.Fixed, systems.Frame} {
		sim.Run(phase.String(), nil, func(ctx systems.Context) error {
			seen[phase] += fmt.Sprint(ctx.Input().Pointer().X, ctx.Input().Motion().X, ctx.Input().Wheel().Y, ";")
			return nil
		}).In(phase)
	}
	for i, steps := range []int{0, 0, 2} {
		sim.Device().Move(vec.Vec2{X: float32(10 + 3*i)})
		sim.Device().Scroll(vec.Vec2{Y: 1})
		sim.Tick(steps, 0)
	}
	simtest.Equal(t, "input", fmt.Sprint(seen), "map[fixed:16 6 3;16 0 0; frame:10 0 1;13 3 1;16 3 1;]")
}

type goTo struct {
	Urgent bool
	Where  vec.Vec2
}

func TestOrdersArriveByStepAndPlayer(t *testing.T) {
	sim := simtest.New(t, 1)
	orders := systems.NewOrders[goTo](sim.Schedule, "go to")
	var seen string
	sim.Run("obey", nil, func(systems.Context) error {
		for _, order := range orders.Current() {
			seen += fmt.Sprint(order)
		}
		return nil
	})
	sent, err := orders.Decode(orders.Encode(nil, goTo{true, vec.Vec2{X: 4}}))
	simtest.Must(t, err)
	for _, o := range []systems.Order[goTo]{{2, 1, sent}, {2, 0, goTo{}}, {0, 5, goTo{}}, {2, 1, goTo{}}} {
		simtest.Must(t, orders.Submit(o.Step, o.Player, o.Value))
	}
	sim.Advance(systems.InputWindow + 10)
	simtest.Equal(t, "orders", seen, "{0 5 {false {0 0}}}{2 0 {false {0 0}}}{2 1 {true {4 0}}}{2 1 {false {0 0}}}")

	simtest.Fails(t, orders.Submit(3, 0, sent), "comes 1031 steps late")
	_, err = orders.Decode([]byte{1})
	simtest.Fails(t, err, "takes 9 bytes, not 1")
	simtest.Panics(t, "has type string, which is not flat", func() { systems.NewOrders[string](sim.Schedule, "chat") })
}
