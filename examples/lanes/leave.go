package main

import (
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/ui"
)

// askToLeave opens a dialog, so that one slip of a key does not end the player's match. Its entities exist only while
// it is open, and so are all of its state.
func (r *referee) askToLeave() {
	if r.dialog.Count() > 0 {
		return
	}
	box := ui.Box{Anchor: middle, Size: xy(560, 260), Color: panel, Pages: leavePage}
	question := ui.Text{Text: "Leave this match?\nIt is still going on.", Size: 36, Color: gold, Shift: xy(0, -0.4)}
	stay := ui.Button{Action: stayAction, Key: systems.KeyEscape}
	leave := ui.Button{Action: leaveAction, Key: systems.KeyEnter}
	world := r.Stage.World()
	world.Add(r.label(box, question), r.inDialog.Zero())
	world.Add(r.button(leavePage, middle, xy(-95, 70), "Stay  (Esc)", stay), r.inDialog.Zero())
	world.Add(r.button(leavePage, middle, xy(95, 70), "Leave  (Enter)", leave), r.inDialog.Zero())
}
