package audio_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/audio"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

// hum is a tenth of a second at a steady level.
func hum() *audio.Sound {
	return &audio.Sound{Rate: 1000, Samples: slices.Repeat([][2]float32{{0.4, 0.4}}, 100)}
}

// after returns the sample that comes after some milliseconds.
func after(a *audio.Audio, ms int) string {
	block := make([][2]float64, 1+ms*audio.Rate/1000)
	a.Stream(block)
	return fmt.Sprintf("%.3f", block[len(block)-1])
}

func newAudio(store *simtest.Folder) (*systems.Schedule, *audio.Audio) {
	s := systems.NewSchedule(soa.NewWorld(), systems.Config{Assets: store.Store})
	return s, audio.Module.Use(s)
}

func TestFilesPlayTheirToneAtAnyPitch(t *testing.T) {
	for _, file := range []string{"tone.wav", "tone.ogg"} {
		s, a := newAudio(simtest.Reopen(t, "testdata"))
		tone, _, err := audio.Sounds.Load(s.Assets(), file)
		simtest.Must(t, err)
		a.Cue.Publish(audio.Cue{Sound: tone.ID(), Pitch: 2, Volume: 0.5})
		simtest.Must(t, s.Frame(nil, 0, 0))
		mix := make([][2]float64, audio.Rate/8)
		a.Stream(mix)
		for i, got := range mix[:len(mix)-300] {
			if want := 0.25 * math.Sin(2*math.Pi*500*float64(i)/audio.Rate); math.Abs(got[0]-want) > 0.02 || got[1] != got[0] {
				t.Fatalf("sample %d of %s is %v; want %v", i, file, got, want)
			}
		}
		simtest.Equal(t, "afterwards", after(a, 5), "[0.000 0.000]")
	}
}

func TestSourceFadesPansLoopsAndStops(t *testing.T) {
	sim := simtest.New(t, 1)
	a, p := audio.Module.Use(sim.Schedule), transform.Placing.Use(sim.Schedule)
	source := audio.Source{Sound: audio.Sounds.MustAdd(sim.Assets(), "hum", hum()), Volume: 1, MinDistance: 2, Attenuation: 1, Loop: true, Playing: true, Spatial: true}
	ears, e := p.Spawn(transform.At(vec.Vec3{}), a.Listener.With(audio.Listener{Volume: 1})), sim.World().Spawn(p.Position.With(vec.Vec3{Z: -1}), a.Source.With(source))
	for _, c := range []struct {
		change func()
		want   string
	}{
		{func() {}, "[0.400 0.400]"},
		{func() { p.Position.Set(e, vec.Vec3{Z: -8}) }, "[0.100 0.100]"},
		{func() { p.Rotation.Set(ears, vec.AxisAngle(vec.Vec3{Y: 1}, math.Pi/2)) }, "[0.020 0.100]"},
		{func() { sim.World().Despawn(e) }, "[0.000 0.000]"},
	} {
		c.change()
		sim.Tick(1, 0)
		simtest.Equal(t, "the mix", after(a, 150), c.want)
	}
}

func TestCuesAddUpAndClipButRerunsAreSilent(t *testing.T) {
	sim := simtest.New(t, 1)
	a, access, count := audio.Module.Use(sim.Schedule), sim.World().NewAccess(), 2
	sound, cues := audio.Sounds.MustAdd(sim.Assets(), "hum", hum()), a.Cue.Publisher(access)
	sim.Run("noise", access, func(systems.Context) error {
		for range count {
			cues.Publish(audio.Cue{Sound: sound.ID()})
		}
		return nil
	})
	var start systems.State
	sim.Save(&start)
	sim.Advance(1)
	simtest.Equal(t, "two", after(a, 1), "[0.800 0.800]")
	sim.Restore(&start)
	simtest.Must(t, sim.Rerun(nil))
	simtest.Equal(t, "the same two after a rerun", after(a, 1), "[0.800 0.800]")
	count = 500
	sim.Advance(1)
	simtest.Equal(t, "500", after(a, 1), "[1.000 1.000]")
	if block := make([][2]float64, 64); !debug.Enabled {
		simtest.Equal(t, "allocations", testing.AllocsPerRun(10, func() { sim.Tick(1, 0); a.Stream(block) }), 0)
	}
}

func TestNoDeviceIsOneWarning(t *testing.T) {
	t.Setenv("ALSA_CONFIG_PATH", "/dev/null")
	f := simtest.NewFolder(t)
	s, _ := newAudio(f)
	visibility.Module.Use(s).SetTarget(visibility.Target{List: &gfx.DrawList{Live: true}})
	for range 3 {
		simtest.Must(t, s.Frame(nil, 0, 0))
	}
	simtest.Must(t, s.Stop(nil))
	f.Logged("there will be no sound")
}

func Example() {
	s := systems.NewSchedule(soa.NewWorld(), systems.Config{})
	a := audio.Module.Use(s)
	click := audio.Sounds.MustAdd(s.Assets(), "click", &audio.Sound{Rate: audio.Rate, Samples: [][2]float32{{1, 1}}})
	a.Cue.Publish(audio.Cue{Sound: click.ID(), Volume: 0.5})
	if err := s.Frame(nil, 0, 0); err != nil {
		panic(err)
	}
	mix := make([][2]float64, 2)
	a.Stream(mix)
	fmt.Println(mix)
	// Output: [[0.5 0.5] [0 0]]
}
