package main

import (
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/systems/transform"
)

func TestBallsStayAboveTheFloor(t *testing.T) {
	scenario := skein.Define(skein.Recipe[params]{
		Name: "bounce", Entities: 100, Params: params{Gravity: 9.8}, Setup: setUp,
	})
	stage, err := scenario.Start(skein.New(skein.Config{}), skein.Options{})
	simtest.Must(t, err)
	simtest.Must(t, stage.Run(t.Context(), skein.Loop{Steps: 300}))
	for _, e := range stage.Movers() {
		if y := simtest.Get(t, transform.MotionOf(stage.World()).Position, e).Y; y < -0.5 {
			t.Errorf("%v has fallen to %v", e, y)
		}
	}
	simtest.Must(t, stage.Stop())
}
