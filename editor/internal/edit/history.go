package edit

import (
	"slices"

	"github.com/skein/skein/soa"
)

// history records each edit as the states of what it touched, before and after. Entities are never despawned, only
// emptied, so every handle and every reference to one stays good.
type history struct {
	done, undone []*entry // the undo and redo stacks, with their tops last
	open         *entry   // the edit under way, or nil
	committed    int      // how many entries there have been

	saved, autosaved int // the versions that the file and the autosave hold
}

// never is a version that no document has.
const never = -1

// An entry is what one undo takes back.
type entry struct {
	number        int // from 1, in the order of their commits
	before, after []restoreFunc

	// These are needed only until the entry is committed.
	touched         map[target]bool
	captures        []captureFunc
	touchesSettings bool
}

func (e *entry) takeBack() {
	for _, restore := range slices.Backward(e.before) {
		restore()
	}
}

type (
	captureFunc func() restoreFunc // notes how something is
	restoreFunc func()             // puts it back that way
)

// A target is an entity, a singleton or the settings of a module. The zero target is anything else, and is captured
// each time it is touched.
type target struct {
	entity    soa.Entity
	singleton soa.Schema
	module    string
}

// version identifies the state of the scene by the last entry that stands.
func (h *history) version() int {
	if len(h.done) == 0 {
		return 0
	}
	return h.done[len(h.done)-1].number
}

// Dirty reports whether there is unsaved work.
func (h *history) Dirty() bool { return h.open != nil || h.version() != h.saved }

// record notes how a target is, unless the open edit has touched it before. What is done in play is not recorded,
// as the played world is dropped at Stop.
func (d *Document) record(t target, capture captureFunc) {
	if d.Playing() {
		return
	}
	if d.open == nil {
		d.open = &entry{touched: map[target]bool{}}
	}
	if d.open.touched[t] && t != (target{}) {
		return
	}
	d.open.touched[t] = true
	d.open.captures = append(d.open.captures, capture)
	d.open.before = append(d.open.before, capture())
}

// Touch must come before any change to an entity.
func (d *Document) Touch(e soa.Entity) {
	d.record(target{entity: e}, func() restoreFunc {
		values := d.values(e)
		return func() {
			d.empty(e)
			d.world.Add(e, values...)
			d.Scenes.Collapse(e)
		}
	})
}

// TouchSingleton must come before any change to a singleton.
func (d *Document) TouchSingleton(s soa.Schema) {
	d.record(target{singleton: s}, func() restoreFunc {
		value := s.Copy(soa.Entity{})
		return func() { d.world.SetSingleton(value) }
	})
}

// TouchField is Touch or TouchSingleton, whichever the schema needs. With no schema, it is TouchSettings.
func (d *Document) TouchField(e soa.Entity, s soa.Schema) {
	switch {
	case s == soa.Schema{}:
		d.TouchSettings()
	case s.Storage() == soa.InSingleton:
		d.TouchSingleton(s)
	default:
		d.Touch(e)
	}
}

// values returns a copy of each of an entity's components.
func (d *Document) values(e soa.Entity) (values []soa.Value) {
	for _, s := range d.world.Edit(e).Components() {
		values = append(values, s.Copy(e))
	}
	return values
}

// empty removes all of an entity's components.
func (d *Document) empty(e soa.Entity) {
	var all []soa.AnyComponent
	for _, s := range d.world.Edit(e).Components() {
		all = append(all, s)
	}
	d.world.Remove(e, all...)
}

// Commit ends an edit: all changes since the last call are undone as one. If a module refuses its new settings,
// the edit is taken back, and the log says why.
func (d *Document) Commit() {
	if d.open == nil {
		return
	}
	if d.open.touchesSettings {
		if err := d.checkSettings(); err != nil {
			d.logError(err)
			d.open.takeBack()
			d.open = nil
			return
		}
	}
	d.committed++
	closed := &entry{number: d.committed, before: d.open.before}
	for _, capture := range d.open.captures {
		closed.after = append(closed.after, capture())
	}
	d.done = append(d.done, closed)
	d.undone = nil
	d.open = nil
}

// CanUndo reports whether Undo would do something, and whether Redo would.
func (d *Document) CanUndo() (undo, redo bool) {
	if d.Playing() {
		return false, false
	}
	return len(d.done) > 0 || d.open != nil, len(d.undone) > 0 && d.open == nil
}

// Undo takes the last edit back.
func (d *Document) Undo() {
	d.Commit()
	if len(d.done) == 0 || d.Playing() {
		return
	}
	moveTop(&d.done, &d.undone).takeBack()
	d.Revision++
}

// Redo makes the last undone edit again.
func (d *Document) Redo() {
	d.Commit()
	if len(d.undone) == 0 || d.Playing() {
		return
	}
	next := moveTop(&d.undone, &d.done)
	for _, restore := range next.after {
		restore()
	}
	d.Revision++
}

// moveTop pops an entry off one stack, pushes it on the other, and returns it.
func moveTop(from, to *[]*entry) *entry {
	top := (*from)[len(*from)-1]
	*from = (*from)[:len(*from)-1]
	*to = append(*to, top)
	return top
}
