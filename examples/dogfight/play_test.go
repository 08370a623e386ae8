//go:build gl

package main

import (
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest/desktop"
	"github.com/skein/skein/soa"
)

func TestFlownFromTheMenuIntoTheSea(t *testing.T) {
	stage := start(t, 2, skein.Options{})
	g, send := rules.Use(stage.Schedule()), desktop.Play(t, stage.App, 320, 180)
	page := func(want uint32) func() bool { return func() bool { return g.ui.Page.Get() == want } }
	shots := new(soa.Query).With(g.fuse)
	send("mousemove 135 78 click 1", page(playPage))
	send("keydown space", func() bool { return shots.Count() > 4 })
	send("keyup space keydown Down", page(lostPage))
	send("keyup Down key Return", page(playPage))
}
