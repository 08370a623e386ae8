package systems

import (
	"fmt"
	"slices"
	"sync"

	"github.com/skein/skein/vec"
)

// Device is where a window, a test or a bot puts keys and mouse movements. Any
// goroutine may call its methods.
type Device struct {
	mu      sync.Mutex // guards the rest
	actions []action   // the key of each is firstAction plus its index
	down    keySet     // the keys and actions that are down
	pointer vec.Vec2   // where the mouse is
	placed  bool       // the mouse has been somewhere, so a move counts as motion
	pending inputDelta // what has happened since the last Schedule.Sample
}

// An action is a name for some keys.
type action struct {
	name string
	keys []Key
}

// Device returns the schedule's device.
func (s *Schedule) Device() *Device { return &s.device }

// Action returns a key that stands for a named action, such as "jump", and is down
// while any of the given keys is. Calling it again returns the same key, and binds it
// anew if keys are given. There can be 64 actions.
func (d *Device) Action(name string, keys ...Key) Key {
	d.mu.Lock()
	defer d.mu.Unlock()
	i := d.actionIndex(name)
	if i < 0 {
		i = len(d.actions)
		if i == maxActions {
			panic(fmt.Sprintf("systems: the action %q is one more than the %d allowed; use Orders for the rest",
				name, maxActions))
		}
		d.actions = append(d.actions, action{name: name})
	}
	if len(keys) > 0 {
		d.actions[i].keys = slices.Clone(keys)
		d.updateAction(i)
	}
	return Key(firstAction + i)
}

// Key returns the action with a name, or else the key, such as "w", "left_shift" or "mouse_left".
func (d *Device) Key(name string) (Key, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if i := d.actionIndex(name); i >= 0 {
		return Key(firstAction + i), true
	}
	if i := slices.Index(keyNames, name); i > 0 {
		return Key(i), true
	}
	return 0, false
}

// actionIndex returns the index of the action with a name, or -1. The caller holds the lock.
func (d *Device) actionIndex(name string) int {
	return slices.IndexFunc(d.actions, func(a action) bool { return a.name == name })
}

// Press puts a key or an action down. Repeats are ignored.
func (d *Device) Press(k Key) { d.set(k, true) }

// Release lets a key or an action up.
func (d *Device) Release(k Key) { d.set(k, false) }

// set puts a key up or down, and with it the actions that it is bound to.
func (d *Device) set(k Key, down bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.record(k, down)
	for i, a := range d.actions {
		if slices.Contains(a.keys, k) {
			d.updateAction(i)
		}
	}
}

// updateAction makes an action agree with its keys. The caller holds the lock.
func (d *Device) updateAction(i int) {
	k := Key(firstAction + i)
	down := slices.ContainsFunc(d.actions[i].keys, d.down.has)
	if down != d.down.has(k) {
		d.record(k, down)
	}
}

// record notes the state of one key. The caller holds the lock.
func (d *Device) record(k Key, down bool) {
	wasDown := d.down.has(k)
	switch {
	case down && !wasDown:
		d.pending.Pressed.set(k, true)
	case wasDown && !down:
		d.pending.Released.set(k, true)
	}
	d.down.set(k, down)
	d.pending.Touched.set(k, true)
	d.pending.Down.set(k, down)
}

// LoseFocus releases every key, since a window hears nothing of them from then on.
func (d *Device) LoseFocus() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for k := range keyCount {
		d.record(Key(k), false)
	}
	d.placed = false
}

// Move puts the mouse at a place. The first place counts as no motion.
func (d *Device) Move(to vec.Vec2) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.placed {
		d.pending.Motion = d.pending.Motion.Add(to.Sub(d.pointer))
	}
	d.pointer = to
	d.placed = true
	d.pending.Pointer = to
	d.pending.Moved = true
}

// Scroll turns the wheel.
func (d *Device) Scroll(by vec.Vec2) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.pending.Wheel = d.pending.Wheel.Add(by)
}

// take returns and forgets what has happened since the last call.
func (d *Device) take() inputDelta {
	d.mu.Lock()
	defer d.mu.Unlock()
	taken := d.pending
	d.pending = inputDelta{}
	return taken
}
