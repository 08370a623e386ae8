package systems

// The keys and mouse travel as deltas, so that nothing is lost or seen twice when a frame
// has no step or several:
//
//	Device ──Sample──┬─▶ frameInput
//	                 └─▶ unconsumed ──Step──▶ deviceLog ──Step or Rerun──▶ stepInput
//	                                              ▲
//	                              ReplaceInput ───┘

import "github.com/skein/skein/vec"

// Input is the keys and mouse as one step, or one frame, sees them. Each press and each
// movement is seen by exactly one step, however many steps a frame has.
type Input struct {
	held     heldInput // what lasts beyond this step or frame
	pressed  keySet    // the keys that have gone down since the last one
	released keySet    // those that have gone up
	motion   vec.Vec2  // how far the mouse has moved
	wheel    vec.Vec2  // how far the wheel has turned
}

// heldInput is the part of the input that lasts from step to step. Snapshots store it.
type heldInput struct {
	Down    keySet   // the keys that are down
	Pointer vec.Vec2 // where the mouse is
}

// Down reports whether the key is held.
func (in *Input) Down(k Key) bool { return in.held.Down.has(k) }

// Pressed reports whether the key has gone down since the last step or frame, even if
// it is up again.
func (in *Input) Pressed(k Key) bool { return in.pressed.has(k) }

// Released is like [Input.Pressed] for going up.
func (in *Input) Released(k Key) bool { return in.released.has(k) }

// Pointer returns where the mouse is, in the units that [Device.Move] was given.
func (in *Input) Pointer() vec.Vec2 { return in.held.Pointer }

// Motion returns how far the mouse has moved since the last step or frame.
func (in *Input) Motion() vec.Vec2 { return in.motion }

// Wheel returns how far the wheel has turned since the last step or frame.
func (in *Input) Wheel() vec.Vec2 { return in.wheel }

// An inputDelta is what has happened to the device over some time. Replays store it, so
// the names and the order of its fields never change.
type inputDelta struct {
	Touched  keySet   // the keys whose state was set
	Down     keySet   // those among them that ended up down
	Pressed  keySet   // those that went down at some time
	Released keySet   // those that went up at some time
	Moved    bool     // the mouse was put somewhere
	Pointer  vec.Vec2 // where it ended up, if so
	Motion   vec.Vec2 // how far it went
	Wheel    vec.Vec2 // how far the wheel turned
}

// add extends d by the delta that follows it.
func (d *inputDelta) add(later *inputDelta) {
	for i, touched := range later.Touched {
		d.Touched[i] |= touched
		d.Down[i] = (d.Down[i] &^ touched) | later.Down[i]
		d.Pressed[i] |= later.Pressed[i]
		d.Released[i] |= later.Released[i]
	}
	if later.Moved {
		d.Moved = true
		d.Pointer = later.Pointer
	}
	d.Motion = d.Motion.Add(later.Motion)
	d.Wheel = d.Wheel.Add(later.Wheel)
}

// apply moves the input on to the next step or frame.
func (in *Input) apply(d *inputDelta) {
	for i, wasDown := range in.held.Down {
		isDown := (wasDown &^ d.Touched[i]) | d.Down[i]
		in.held.Down[i] = isDown
		// After a restore a key can be held here that the device never saw go down.
		in.released[i] = d.Released[i] | (wasDown &^ isDown)
	}
	if d.Moved {
		in.held.Pointer = d.Pointer
	}
	in.pressed = d.Pressed
	in.motion = d.Motion
	in.wheel = d.Wheel
}

// Sample takes what has happened to the [Device], once, at the top of a frame. The
// frame sees it at once, and so does the next step, in this frame or a later one.
func (s *Schedule) Sample() {
	s.mustBeIdle("sampling input")
	sampled := s.device.take()
	s.frameInput.apply(&sampled)
	s.unconsumed.add(&sampled)
}

// logFrameInput makes what the frames have gathered since the last step the input of the next: the keys and mouse,
// and requests to turn systems on or off.
func (s *Schedule) logFrameInput() {
	toggles := s.takeRequests()
	if !s.inputReplaced { // or else the logs have the step's input already, and the device is ignored
		// Whatever happened at this step before a rollback is void.
		s.toggleLog.erase(s.step)
		s.deviceLog.erase(s.step)
		for _, request := range toggles {
			s.toggleLog.add(s.step, request)
		}
		if s.unconsumed != (inputDelta{}) {
			s.deviceLog.add(s.step, s.unconsumed)
		}
	}
	s.unconsumed = inputDelta{}
	s.inputReplaced = false
}

// loadStepInput shows systems all the input that is logged for the step that is about to run.
func (s *Schedule) loadStepInput() {
	for _, in := range s.inputs {
		in.beginStep(s.step)
	}
	var delta inputDelta
	if logged := s.deviceLog.Current(); len(logged) > 0 {
		delta = logged[len(logged)-1].Value
	}
	s.stepInput.apply(&delta)
	s.applyToggles()
}

// ReadsInput reports whether any system has called [Context.Input] yet. Until one has, a
// window keeps the keys and mouse for its viewer, and so out of the state.
func (s *Schedule) ReadsInput() bool { return s.readsInput.Load() }
