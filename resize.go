package skein

import (
	"fmt"

	"github.com/skein/skein/internal/platform/machine"
	"github.com/skein/skein/systems"
)

// OnResize says how to spawn or despawn entities until there are n. Call it once, at set-up.
// The function runs at the top of a step, and may use the whole world.
func (s *Stage) OnResize(resize func(n int) error) {
	s.resizes = systems.NewOrders[int64](s.schedule, "resize")
	access := s.world.NewAccess()
	access.Exclusive()
	apply := func(systems.Context) error {
		orders := s.resizes.Current()
		n := int(orders[len(orders)-1].Value)    // the last one wins
		if err := s.checkResize(n); err != nil { // a replay can ask for anything
			return err
		}
		s.entities = n
		return resize(n)
	}
	ordered := func(systems.Context) bool { return len(s.resizes.Current()) > 0 }
	s.schedule.Run("resize", access, apply).Early().If(ordered)
}

// Resize asks for another number of entities from the next step on. That is input, so
// replays record it.
func (s *Stage) Resize(n int) error {
	if s.resizes == nil {
		return fmt.Errorf("the scenario %q cannot be resized", s.scenario.name)
	}
	if err := s.checkResize(n); err != nil {
		return err
	}
	return s.resizes.Submit(s.schedule.Steps(), 0, int64(n))
}

func (s *Stage) resizeBy(factor float64) error {
	return s.Resize(max(1, int(float64(s.entities)*factor)))
}

// checkResize returns an error unless there is room for n entities in all.
func (s *Stage) checkResize(n int) error {
	capacity := s.scenario.capacity()
	capacity.Most += s.entities // these have their memory already
	return checkCount(n, capacity)
}

// capacity returns how many more of the scenario's entities this machine has room for.
func (s *Scenario) capacity() machine.Capacity {
	return machine.CapacityFor(s.bytesPerEntity, MaxEntities)
}

func checkCount(n int, capacity machine.Capacity) error {
	switch {
	case n < 0 || n > MaxEntities:
		return fmt.Errorf("there cannot be %d entities; ask for 0 to %d", n, MaxEntities)
	case n > capacity.Most:
		return fmt.Errorf("%d entities are more than %d, %s", n, capacity.Most, capacity.Why)
	}
	return nil
}
