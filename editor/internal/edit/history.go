package edit

import (
	"slices"

	"github.com/skein/skein/soa"
)

// history records each edit as the states of what it touched, before and after. Entities are
// never despawned, only emptied, so every handle and every reference to one stays good.
type history struct {
	done, undone     []*step
	open             *step
	steps            int
	saved, autosaved int // the number of the last step that they hold
}

const never = -1

type step struct {
	number  int
	touched map[key]bool
	capture []func() (restore func())
	before  []func()
	after   []func()
}

// A key is an entity or a singleton.
type key struct {
	soa.Entity
	soa.Schema
}

func (h *history) state() int {
	if len(h.done) == 0 {
		return 0
	}
	return h.done[len(h.done)-1].number
}

// Dirty reports whether there is unsaved work.
func (h *history) Dirty() bool { return h.open != nil || h.state() != h.saved }

// record notes how something is, unless the open edit has touched it before. What is done in
// play is not recorded, as stopping takes it all back.
func (d *Document) record(k key, capture func() (restore func())) {
	if d.Playing() {
		return
	}
	if d.open == nil {
		d.open = &step{touched: map[key]bool{}}
	}
	if s := d.open; !s.touched[k] || k == (key{}) {
		s.touched[k], s.capture, s.before = true, append(s.capture, capture), append(s.before, capture())
	}
}

// Touch must come before any change to an entity.
func (d *Document) Touch(e soa.Entity) {
	d.record(key{Entity: e}, func() func() {
		values := d.values(e)
		return func() {
			d.empty(e)
			d.world.Add(e, values...)
			d.Scenes.Collapse(e)
		}
	})
}

func (d *Document) values(e soa.Entity) (values []soa.Value) {
	for _, s := range d.world.Edit(e).Components() {
		values = append(values, s.Copy(e))
	}
	return values
}

func (d *Document) empty(e soa.Entity) {
	var all []soa.AnyComponent
	for _, s := range d.world.Edit(e).Components() {
		all = append(all, s)
	}
	d.world.Remove(e, all...)
}

// TouchSingleton is like Touch.
func (d *Document) TouchSingleton(s soa.Schema) {
	d.record(key{Schema: s}, func() func() {
		value := s.Copy(soa.Entity{})
		return func() { d.world.SetSingleton(value) }
	})
}

// Commit ends an edit: all changes since the last call are undone as one.
func (d *Document) Commit() {
	s := d.open
	if s == nil {
		return
	}
	for _, capture := range s.capture {
		s.after = append(s.after, capture())
	}
	d.steps++
	s.number, s.touched, s.capture = d.steps, nil, nil
	d.done, d.undone, d.open = append(d.done, s), nil, nil
}

// CanUndo reports whether Undo would do something, and Redo.
func (d *Document) CanUndo() (undo, redo bool) {
	return !d.Playing() && (len(d.done) > 0 || d.open != nil), !d.Playing() && len(d.undone) > 0 && d.open == nil
}

// Undo takes the last edit back.
func (d *Document) Undo() {
	if d.Commit(); len(d.done) > 0 && !d.Playing() {
		for _, restore := range slices.Backward(move(&d.done, &d.undone).before) {
			restore()
		}
		d.Revision++
	}
}

// Redo makes it again.
func (d *Document) Redo() {
	if d.Commit(); len(d.undone) > 0 && !d.Playing() {
		for _, restore := range move(&d.undone, &d.done).after {
			restore()
		}
		d.Revision++
	}
}

func move(from, to *[]*step) *step {
	s := (*from)[len(*from)-1]
	*from, *to = (*from)[:len(*from)-1], append(*to, s)
	return s
}
