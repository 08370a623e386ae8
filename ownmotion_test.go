package skein_test

import (
	"strings"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/transform"
)

func startWith(t *testing.T, options skein.Options, setUp func(stage *skein.Stage)) *skein.Stage {
	t.Helper()
	recipe := skein.Recipe[struct{}]{Name: "own", Entities: 2, Setup: func(stage *skein.Stage, _ *struct{}) error {
		setUp(stage)
		return nil
	}}
	stage, err := skein.Define(recipe).Start(skein.New(skein.Config{}), options)
	simtest.Must(t, err)
	t.Cleanup(func() { simtest.Must(t, stage.Stop()) })
	return stage
}

func dumpOf(t *testing.T, stage *skein.Stage) string {
	t.Helper()
	var text strings.Builder
	simtest.Must(t, stage.Dump(&text))
	return text.String()
}

func pictureOf(t *testing.T, stage *skein.Stage) string {
	t.Helper()
	picture, err := stage.Screenshot(64, 48)
	simtest.Must(t, err)
	return string(picture.Pix)
}

func TestProgramsOwnPositionAndVelocityAreLoadedDumpedAndDrawn(t *testing.T) {
	type point struct{ X, Y float64 }
	const table = "x,y,z,vx,vy,vz\n1,2,0,3,4,0\n9,7,0,-1,0,0\n"
	own := startWith(t, skein.Options{Load: strings.NewReader(table)}, func(stage *skein.Stage) {
		w := stage.World()
		w.SpawnBatch(2, soa.Whole[point](w, "position").Zero(), soa.Sparse[[2]float32](w, "velocity").Zero())
	})
	standard := startWith(t, skein.Options{Load: strings.NewReader(table)}, func(stage *skein.Stage) {
		m := transform.MotionOf(stage.World())
		stage.World().SpawnBatch(2, m.Position.Zero(), m.Velocity.Zero())
	})
	other := startWith(t, skein.Options{}, func(stage *skein.Stage) {
		w := stage.World()
		w.Spawn(soa.Whole[string](w, "position").With("goalkeeper"), soa.Whole[float32](w, "velocity").With(3))
	})

	simtest.Equal(t, "dump", dumpOf(t, own), table)
	simtest.Equal(t, "whether it is drawn like the standard ones", pictureOf(t, own) == pictureOf(t, standard), true)
	simtest.Equal(t, "whether anything is drawn", pictureOf(t, own) != pictureOf(t, other), true)
	simtest.Equal(t, "whether what is no vector can be dumped", other.CanDump(), false)
}
