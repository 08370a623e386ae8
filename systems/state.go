package systems

import (
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/skein/skein/internal/schema/flat"
	"github.com/skein/skein/jobs"
)

// State is all that a schedule adds to its world's state. With a snapshot of the world,
// it decides every later step. It is plain data, which encoding/json can store.
type State struct {
	Step     uint64         `json:"step"`
	Seed     uint64         `json:"seed"`
	Rate     int            `json:"rate"`
	Dt       float64        `json:"dt,omitempty"`       // as in the [Config]
	Held     []byte         `json:"held"`               // the keys that are down, and the pointer
	Disabled []string       `json:"disabled,omitempty"` // systems, but for those of the frame phase
	Pending  []PendingState `json:"pending,omitempty"`
}

// PendingState is the events of one type that wait for the next step.
type PendingState struct {
	Event  string `json:"event"`
	Shape  string `json:"shape"` // the layout of each event in Values
	Values []byte `json:"values"`
}

// heldCodec encodes State.Held. The type is flat, so there is no error.
var heldCodec, _ = flat.New[heldInput]()

// Save copies the schedule's state into state, reusing its memory.
func (s *Schedule) Save(state *State) {
	s.mustBeIdle("saving")
	state.Step = s.step
	state.Seed = s.config.Seed
	state.Rate = s.config.Rate
	state.Dt = s.config.Dt
	state.Held = heldCodec.Append(state.Held[:0], &s.stepInput.held)
	state.Disabled = state.Disabled[:0]
	for _, sys := range s.systems {
		if sys.phase != Frame && sys.disabled.Load() {
			state.Disabled = append(state.Disabled, sys.name)
		}
	}
	state.Pending = slices.Grow(state.Pending[:0], len(s.events))[:len(s.events)]
	for i, event := range s.events {
		p := &state.Pending[i]
		p.Event = event.base().name
		p.Shape, _ = event.shape()
		p.Values = event.appendPending(p.Values[:0])
	}
}

// Check reports whether [Schedule.Restore] can take a state that came from a file.
func (s *Schedule) Check(state *State) error {
	if state.Rate != s.config.Rate {
		return fmt.Errorf("it was made at %d steps a second, and this run has %d", state.Rate, s.config.Rate)
	}
	if err := checkDt(state.Dt); err != nil {
		return err
	}
	if len(state.Held) != heldCodec.Size() {
		return fmt.Errorf("its held input has %d bytes, not %d", len(state.Held), heldCodec.Size())
	}
	for _, p := range state.Pending {
		if len(p.Values) == 0 {
			continue
		}
		event := s.eventNamed(p.Event)
		if event == nil {
			return fmt.Errorf("it holds events of type %q, which this program lacks", p.Event)
		}
		if shape, size := event.shape(); shape != p.Shape || len(p.Values)%size != 0 {
			return fmt.Errorf("its events of type %q have the layout %s, and this program's have %s",
				p.Event, p.Shape, shape)
		}
	}
	return nil
}

// Restore takes the schedule back to a state. It panics if [Schedule.Check] fails.
func (s *Schedule) Restore(state *State) {
	s.mustBeIdle("restoring")
	if err := s.Check(state); err != nil {
		panic(fmt.Sprintf("systems: the state does not fit the schedule: %v; call Check first", err))
	}
	s.step = state.Step
	s.config.Seed = state.Seed
	s.config.Dt = state.Dt
	s.stepInput = Input{held: heldCodec.Decode(state.Held)}
	for _, sys := range s.systems {
		if sys.phase != Frame {
			sys.disabled.Store(slices.Contains(state.Disabled, sys.name))
		}
	}
	for _, event := range s.events {
		event.setPending(state.pendingValues(event.base().name))
	}
}

// pendingValues returns the encoded events of one type, or nil if the state has none.
func (state *State) pendingValues(event string) []byte {
	for _, p := range state.Pending {
		if p.Event == event {
			return p.Values
		}
	}
	return nil
}

// Hash returns the state hash: a digest of the world, the held input, the pending events, and
// which fixed systems are off.
func (s *Schedule) Hash() uint64 { return s.HashOn(nil) }

// HashOn returns the same as [Schedule.Hash], and computes it in parallel on a worker's pool. The worker is that of the
// calling job; with nil, all the work is done on the calling goroutine.
func (s *Schedule) HashOn(w *jobs.Worker) uint64 {
	s.mustBeIdle("hashing")
	b := heldCodec.Append(s.hashBuffer[:0], &s.stepInput.held)
	for _, event := range s.events {
		before := len(b)
		b = event.appendPending(b)
		// An empty queue adds nothing, so merely registering an event leaves the hash as it is.
		if len(b) > before {
			b = append(b, event.base().name...)
		}
	}
	for _, sys := range s.systems {
		if sys.phase == Fixed && sys.disabled.Load() {
			b = append(append(b, sys.name...), 0)
		}
	}
	s.hashBuffer = b
	return xxh3.HashSeed(b, s.world.HashOn(w))
}
