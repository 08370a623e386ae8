package systems_test

import (
	"bytes"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

// addRelay adds a system that publishes a number in each step, and returns what an inbox
// and a listener get of it, in turn.
func addRelay(s *systems.Schedule, number int) *[]int {
	event := systems.NewEvent[int](s, "number")
	got := collect(event)

	sending := s.World().NewAccess()
	publisher := event.Publisher(sending)
	s.Run("send", sending, func(systems.Context) error {
		publisher.Publish(number)
		return nil
	})
	reading := s.World().NewAccess()
	inbox := event.Inbox(reading, nil)
	s.Run("read", reading, func(systems.Context) error {
		*got = append(*got, inbox.All()...)
		return nil
	})
	return got
}

func TestQueuesOutlastResetsAndSnapshots(t *testing.T) {
	sim, other := simtest.New(t, 2), simtest.New(t, 1)
	world := sim.World()
	var beforeEvent, own, foreign soa.Snapshot
	world.Save(&beforeEvent)
	got := addRelay(sim.Schedule, 1)
	world.Save(&own)

	addRelay(other.Schedule, 2)
	other.World().Save(&foreign)
	var file bytes.Buffer
	_, err := foreign.WriteTo(&file)
	simtest.Must(t, err)
	fromFile, err := world.ReadSnapshot(&file)
	simtest.Must(t, err)

	world.Reset()
	sim.Advance(1)
	for _, snapshot := range []*soa.Snapshot{&beforeEvent, &own, fromFile} {
		world.Restore(snapshot)
		sim.Advance(1)
	}
	simtest.Equal(t, "events", *got, []int{1, 1, 1, 1, 1, 1, 1, 1})
}

func TestSchedulesOnOneWorldKeepTheirOwnQueues(t *testing.T) {
	world := soa.NewWorld()
	first := systems.NewSchedule(world, systems.Config{})
	second := systems.NewSchedule(world, systems.Config{})
	ones, twos := addRelay(first, 1), addRelay(second, 2)
	simtest.Must(t, second.Step(nil))
	simtest.Must(t, first.Step(nil))
	simtest.Equal(t, "events", [][]int{*ones, *twos}, [][]int{{1, 1}, {2, 2}})
}
