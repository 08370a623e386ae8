//go:build gl

package main

import (
	"testing"

	"github.com/skein/skein/internal/dev/simtest/desktop"
	"github.com/skein/skein/soa"
)

func TestPlayedFromTheMenuToTheEnd(t *testing.T) {
	g := start(t, 2, "portal=1", "income=0")
	send := desktop.Play(t, g.App, 320, 180)
	page := func(want uint32) func() bool { return func() bool { return g.ui.Page.Get() == want } }
	own := func(k kind, lane int) func() bool {
		return func() bool {
			for _, e := range new(soa.Query).With(g.unit).AppendEntities(nil) {
				if u, _ := g.unit.Get(e); u.Side == 0 && u.Kind == k && int(u.Track/g.apart+1.5) == lane {
					return true
				}
			}
			return false
		}
	}
	send("mousemove 136 127 click 1", page(playPage))
	send("key q 1", own(swarm, 0))
	send("mousemove 110 168 click 1", func() bool { return g.match.Get().Lane == 2 })
	send("mousemove 295 168 click 1", own(cannon, 2))
	for g.match.Get().Winner == 0 {
		must(t, g.Step())
	}
	send("mousemove 1 1", page([]uint32{wonPage, lostPage}[g.match.Get().Winner-1]))
	send("key Escape", page(menuPage))
}
