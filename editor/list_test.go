//go:build editor

package editor

import (
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

func TestInspectorEditsAList(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t, "a.json", `{"format": "skein scene", "version": 1, "modules": {"gadgets": {}},
		"entities": [{"id": "1", "name": "it", "components": {"friends": ["1"], "spares": [{"on": true}]}},
		{"name": "boss"},
		{"name": "crowd", "components": {"friends": [`+strings.Repeat(`"1", `, 500)+`null]}}]}`), "a.json", nil)
	it, boss := r.named("it"), r.named("boss")
	friends := func() []soa.Entity {
		return simtest.Get(t, soa.List[soa.Entity](r.doc.Schedule.World(), "friends"), r.selected)
	}
	r.click("it", "friends add")
	r.drag(r.at("boss"), r.at("friends.1"))
	r.click("friends.1 up")
	simtest.Equal(t, "friends", friends(), []soa.Entity{boss, it})
	r.picture("list")

	r.click("friends.0 remove")
	simtest.Equal(t, "after a removal", friends(), []soa.Entity{it})
	r.press(ctrl, systems.KeyZ)
	simtest.Equal(t, "after undoing it", friends(), []soa.Entity{boss, it})
	r.press(ctrl, systems.KeyD)
	simtest.Equal(t, "those of a copy", friends(), []soa.Entity{boss, r.named("it copy")})

	r.click("crowd", "friends page")
	_, first := r.gui.marks["friends.0"]
	_, middle := r.gui.marks["friends.235"]
	simtest.Equal(t, "which elements of a long list show", []bool{first, middle}, []bool{false, true})
	r.picture("long list")
}
