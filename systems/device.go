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
	mu      sync.Mutex
	actions []action
	down    keySet
	pointer vec.Vec2
	placed  bool // the pointer has been somewhere
	pending change
}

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
	i := slices.IndexFunc(d.actions, func(a action) bool { return a.name == name })
	if i < 0 {
		if i = len(d.actions); i == maxActions {
			panic(fmt.Sprintf("systems: the action %q is one more than the %d allowed; use Orders for the rest", name, maxActions))
		}
		d.actions = append(d.actions, action{name: name})
	}
	if len(keys) > 0 {
		d.actions[i].keys = slices.Clone(keys)
		d.follow(i)
	}
	return Key(firstAction + i)
}

// Press puts a key or an action down. Repeats are ignored.
func (d *Device) Press(k Key) { d.set(k, true) }

// Release lets a key or an action up.
func (d *Device) Release(k Key) { d.set(k, false) }

func (d *Device) set(k Key, down bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.record(k, down)
	for i, a := range d.actions {
		if slices.Contains(a.keys, k) {
			d.follow(i)
		}
	}
}

// follow makes an action agree with its keys.
func (d *Device) follow(i int) {
	if k, down := Key(firstAction+i), slices.ContainsFunc(d.actions[i].keys, d.down.has); down != d.down.has(k) {
		d.record(k, down)
	}
}

func (d *Device) record(k Key, down bool) {
	if was := d.down.has(k); down && !was {
		d.pending.Pressed.set(k, true)
	} else if was && !down {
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
	for k := range 256 {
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
	d.pointer, d.placed, d.pending.Pointer, d.pending.Moved = to, true, to, true
}

// Scroll turns the wheel.
func (d *Device) Scroll(by vec.Vec2) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.pending.Wheel = d.pending.Wheel.Add(by)
}

func (d *Device) take() (taken change) {
	d.mu.Lock()
	defer d.mu.Unlock()
	taken, d.pending = d.pending, change{}
	return taken
}
