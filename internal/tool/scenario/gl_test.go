//go:build gl

package scenario_test

import (
	"testing"
	"time"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/tool/scenario"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/visibility"
)

func TestBackEndsAgreeUnlessALightIsRemoved(t *testing.T) {
	const width, height, enough = 960, 540, 0.98
	for _, s := range []*skein.Scenario{scenario.Materials(), scenario.Flock()} {
		t.Run(s.Name(), func(t *testing.T) {
			software, gpu := start(t, s, 2, s.Entities()), start(t, s, 2, s.Entities())
			simtest.Must(t, software.Run(t.Context(), skein.Loop{Steps: 30}))
			simtest.Must(t, gpu.Run(t.Context(), skein.Loop{Steps: 30}))
			simtest.Must(t, gpu.OpenWindow(skein.Window{Width: 64, Height: 64}))
			want := shoot(t, software, width, height)
			share := simtest.Agreement(shoot(t, gpu, width, height), want, 8)
			if t.Logf("%.2f%% of the pixels agree", 100*share); share < enough {
				t.Fail()
			}
			v := visibility.Module.Use(gpu.Schedule())
			for _, e := range new(soa.Query).With(v.Light).AppendEntities(nil) {
				light := simtest.Get(t, v.Light, e)
				dark := light
				dark.Color = light.Color.Scale(0)
				v.Light.Set(e, dark)
				share := simtest.Agreement(shoot(t, gpu, width, height), want, 8)
				if t.Logf("%.2f%% without the light of %v", 100*share, e); share >= enough {
					t.Fail()
				}
				v.Light.Set(e, light)
			}
		})
	}
}

func TestWindowAllocatesNothingAndLeavesTheHash(t *testing.T) {
	shown, plain := start(t, scenario.Flock(), 2, 2000), start(t, scenario.Flock(), 2, 2000)
	simtest.Must(t, shown.OpenWindow(skein.Window{Width: 320, Height: 200}))
	frames := func() {
		for range 25 {
			simtest.Must(t, shown.Frame(time.Second/60))
		}
	}
	frames()
	simtest.Equal(t, "allocations in 25 frames", testing.AllocsPerRun(8, frames), 0)
	simtest.Must(t, plain.Run(t.Context(), skein.Loop{Steps: int(shown.Schedule().Steps())}))
	simtest.Equal(t, "hash", shown.Hash(), plain.Hash())
}
