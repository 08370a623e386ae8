package systems

import "github.com/skein/skein/vec"

// Input is the keys and mouse as one step, or one frame, sees them. Each press and each
// movement is seen by exactly one step, however many steps a frame has.
type Input struct {
	held              heldInput
	pressed, released keySet
	motion, wheel     vec.Vec2
}

// heldInput is the part of the input that lasts from step to step.
type heldInput struct {
	Down    keySet
	Pointer vec.Vec2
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

// A change is what has happened to the device over some time. Replays store it.
type change struct {
	Touched, Down          keySet // Down says where the touched keys ended up
	Pressed, Released      keySet
	Moved                  bool
	Pointer, Motion, Wheel vec.Vec2
}

func (c *change) add(later *change) {
	for i, touched := range later.Touched {
		c.Touched[i] |= touched
		c.Down[i] = c.Down[i]&^touched | later.Down[i]
		c.Pressed[i] |= later.Pressed[i]
		c.Released[i] |= later.Released[i]
	}
	if later.Moved {
		c.Moved, c.Pointer = true, later.Pointer
	}
	c.Motion, c.Wheel = c.Motion.Add(later.Motion), c.Wheel.Add(later.Wheel)
}

func (in *Input) apply(c *change) {
	for i, was := range in.held.Down {
		in.held.Down[i] = was&^c.Touched[i] | c.Down[i]
		in.released[i] = c.Released[i] | was&^in.held.Down[i]
	}
	if c.Moved {
		in.held.Pointer = c.Pointer
	}
	in.pressed, in.motion, in.wheel = c.Pressed, c.Motion, c.Wheel
}

// Sample takes what has happened to the [Device], once, at the top of a frame. The
// frame sees it at once, and so does the next step, in this frame or a later one.
func (s *Schedule) Sample() {
	s.mustBeIdle("sampling input")
	sampled := s.device.take()
	s.frameInput.apply(&sampled)
	s.unconsumed.add(&sampled)
}

// ReadsInput reports whether any system has called [Context.Input] yet. Until one has, a
// window keeps the keys and mouse for its viewer, and so out of the state.
func (s *Schedule) ReadsInput() bool { return s.readsInput.Load() }
