package systems

import "github.com/zeebo/xxh3"

// Which fixed systems are on is part of the state. Frames come at no fixed step and never come again, so what a frame
// asks for is input, like a key: it is logged for the next step, and rollbacks and replays repeat it from the log.

// A toggle is the logged form of such a request.
type toggle struct {
	System  uint64 // the hash of its name, which unlike its place stays the same as a program grows
	Enabled bool
}

// SetEnabled turns the system on or off, from the next phase on. Snapshots and the hash include the setting.
//
// Systems may call it; two that set the same one must be ordered. A call from the [Frame] phase, as from a menu,
// counts as input of the next step, so replays and rollbacks repeat it. Replays do not record calls from outside.
func (sys *System) SetEnabled(enabled bool) *System {
	if s := sys.schedule; sys.phase == Fixed && s.presenting.Load() {
		sys.request.Store(requestFor(enabled))
		return sys
	}
	sys.disabled.Store(!enabled)
	if !sys.schedule.simulating.Load() {
		sys.request.Store(noRequest)
	}
	return sys
}

// Enabled reports whether the system is turned on, or will be once the next step has taken a frame's request.
func (sys *System) Enabled() bool {
	if request := sys.request.Load(); request != noRequest && !sys.schedule.simulating.Load() {
		return request == requestOn
	}
	return !sys.disabled.Load()
}

// The values of System.request.
const (
	noRequest uint32 = iota
	requestOn
	requestOff
)

func requestFor(enabled bool) uint32 {
	if enabled {
		return requestOn
	}
	return requestOff
}

// takeRequests clears what frames have asked for since the last step, and returns it. That includes a request that
// changes nothing now, since it may when the step is run again after a rollback.
func (s *Schedule) takeRequests() []toggle {
	s.toggles = s.toggles[:0]
	for _, sys := range s.systems {
		if sys.request.Load() == noRequest {
			continue
		}
		enabled := sys.request.Swap(noRequest) == requestOn
		s.toggles = append(s.toggles, toggle{System: xxh3.HashString(sys.name), Enabled: enabled})
	}
	return s.toggles
}

// applyToggles carries out those that are logged for the step that is about to run.
func (s *Schedule) applyToggles() {
	for _, order := range s.toggleLog.Current() {
		for _, sys := range s.systems {
			if xxh3.HashString(sys.name) == order.Value.System {
				sys.disabled.Store(!order.Value.Enabled)
			}
		}
	}
}
