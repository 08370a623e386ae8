package scenario_test

import (
	"image"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/display/screen"
	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/internal/tool/scenario"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/spatial"
)

func shoot(t *testing.T, stage *skein.Stage, width, height int) *image.NRGBA {
	t.Helper()
	picture, err := stage.Screenshot(width, height)
	simtest.Must(t, err)
	return picture
}

// film returns a function that draws a frame in software.
func film(t *testing.T, stage *skein.Stage) (*screen.Screen, func(alpha float32)) {
	s := screen.Software(stage.Schedule())
	t.Cleanup(func() { simtest.Must(t, s.Close()) })
	draw := func(w *jobs.Worker) { simtest.Must(t, s.Draw(w)) }
	return s, func(alpha float32) {
		s.Aim(image.Pt(160, 90), 1)
		simtest.Must(t, stage.Present(0, alpha))
		s.Gather()
		stage.Pool().Do(draw)
	}
}

func TestDrawingNeverChangesTheHashAndWorkersNeverThePicture(t *testing.T) {
	for _, s := range scenario.All() {
		drawn, plain := start(t, s, 3, 300), start(t, s, 1, 300)
		for range 3 {
			shoot(t, drawn, 96, 54)
			simtest.Must(t, drawn.Step())
			simtest.Must(t, plain.Step())
		}
		simtest.Equal(t, "hash of "+s.Name(), drawn.Hash(), plain.Hash())
		simtest.Equal(t, "agreement of "+s.Name(), simtest.Agreement(shoot(t, drawn, 160, 90), shoot(t, plain, 160, 90), 0), 1)
	}
}

func TestColoringNeverChangesTheHashAndWorkersNeverTheColors(t *testing.T) {
	for _, s := range []*skein.Scenario{scenario.Flock(), scenario.Spinners(), scenario.Particles(), scenario.Churn()} {
		colored, serial, plain := start(t, s, 3, 4500), start(t, s, 1, 4500), start(t, s, 1, 4500)
		simtest.Must(t, colored.ColorBy("x", -1, 1))
		simtest.Must(t, serial.ColorBy("x", -1, 1))
		shoot(t, colored, 32, 18)
		for _, stage := range []*skein.Stage{colored, serial, plain} {
			simtest.Must(t, stage.Run(t.Context(), skein.Loop{Steps: simtest.Size(30, 3)}))
		}
		picture := shoot(t, colored, 160, 90)
		simtest.Equal(t, "hash of "+s.Name(), colored.Hash(), plain.Hash())
		simtest.Equal(t, "agreement of "+s.Name(), simtest.Agreement(picture, shoot(t, serial, 160, 90), 0), 1)
	}
}

func TestCullingChangesNoPixel(t *testing.T) {
	for _, s := range []*skein.Scenario{scenario.Flock(), scenario.Transforms()} {
		stage := start(t, s, 2, 1500)
		screen, draw := film(t, stage)
		for _, alpha := range []float32{0, 0.5, 0.99} {
			simtest.Must(t, stage.Step()) // the camera turns
			screen.Target.Frustum = nil
			draw(alpha)
			culled, few := screen.Image(), screen.Stats().Objects
			screen.Target.Frustum = new(spatial.Frustum)
			if draw(alpha); few == 0 || few >= screen.Stats().Objects {
				t.Errorf("%s has %d of %d objects in view", s.Name(), few, screen.Stats().Objects)
			}
			simtest.Equal(t, "agreement of "+s.Name(), simtest.Agreement(culled, screen.Image(), 0), 1)
		}
	}
}

func TestSpinnersTakeOneDrawForEachPairAndAllocateNothing(t *testing.T) {
	stage, err := scenario.Spinners().Start(skein.New(skein.Config{Workers: 1}), skein.Options{Entities: new(4200), Set: []string{"meshes=2", "materials=5"}})
	simtest.Must(t, err)
	defer func() { simtest.Must(t, stage.Stop()) }()
	screen, draw := film(t, stage)
	draw(0)
	simtest.Equal(t, "draws", screen.Stats().Draws, 10)
	if !debug.Enabled {
		simtest.Equal(t, "allocations", testing.AllocsPerRun(3, func() { draw(0.5) }), 0)
	}
}

func TestFlatFlockIsSeenFromAboveAndAnyWorldIsSketched(t *testing.T) {
	stage, err := scenario.Flock().Start(skein.New(skein.Config{}), skein.Options{Entities: new(200), Set: []string{"size=20,20,0"}})
	simtest.Must(t, err)
	defer func() { simtest.Must(t, stage.Stop()) }()
	for _, stage := range []*skein.Stage{start(t, scenario.Churn(), 1, 200), stage} {
		screen, draw := film(t, stage)
		draw(0)
		simtest.Equal(t, "objects", screen.Stats().Objects, 200)
		simtest.Equal(t, "flat", screen.List.View.Camera.Projection == gfx.Orthographic, stage.Scenario().Name() == "flock")
	}
}
