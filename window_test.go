//go:build gl

package skein_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/dev/simtest/desktop"
	"github.com/skein/skein/internal/tool/scenario"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

func open(t *testing.T, app *skein.App) func(command string, done func() bool) {
	t.Cleanup(func() { simtest.Must(t, app.Stop()) })
	return desktop.Play(t, app, 320, 240)
}

func TestViewerAnswersToRealKeysAndDrags(t *testing.T) {
	t.Chdir(t.TempDir())
	stage, err := scenario.Flock().Start(skein.New(skein.Config{}), skein.Options{Entities: new(500)})
	simtest.Must(t, err)
	v, list := visibility.Module.Use(stage.Schedule()), new(gfx.DrawList)
	v.Draw("spy", nil, func(_ systems.Context, l *gfx.DrawList) { list = l })
	send := open(t, stage.App)

	send("key equal", func() bool { return len(stage.Movers()) == 1000 })
	send("key bracketright", func() bool { return stage.Clock().Scale() == 2 })
	send("key space", stage.Clock().Paused)
	steps := stage.Schedule().Steps()
	send("key period", func() bool { return stage.Schedule().Steps() == steps+1 })
	hash := stage.Hash()
	send("key g", func() bool { return len(list.Lines) >= 12 })
	view, seen := list.View, len(v.Visible())
	send("key f mousedown 1 mousemove 250 120 mouseup 1", func() bool { return vec.Abs(list.View.Rotation.Dot(view.Rotation)) < 0.9 })
	simtest.Equal(t, "seen through the frozen frustum", len(v.Visible()), seen)
	view = list.View
	send("keydown s", func() bool { return list.View.Position.Sub(view.Position).Length() > 10 })
	send("keyup s key f", func() bool { return len(v.Visible()) > seen })
	send("search --name under-test windowsize 400 100", func() bool { return list.Size.X == 400 && list.View.Aspect == 4 })
	send("mousemove 50 50 key F12", func() bool { _, err := os.Stat("skein-1.png"); return err == nil })
	simtest.Equal(t, "hash after looking around", stage.Hash(), hash)

	desktop.Xdotool(t, "key Escape")
	simtest.Until(t, "the end", func() { err = stage.Frame(0) }, func() bool { return errors.Is(err, skein.ErrQuit) })
}

func TestGameGetsItsKeysAndLosesThemWithTheFocus(t *testing.T) {
	app := skein.New(skein.Config{Rate: 20}) // a step a frame, so that the last one sees each press
	var in systems.Input
	app.Schedule().Run("play", nil, func(ctx systems.Context) error {
		in = *ctx.Input()
		return nil
	})
	simtest.Must(t, app.Start())
	send := open(t, app)
	for name, key := range map[string]systems.Key{"a": systems.KeyA, "9": systems.Key9, "space": systems.KeySpace, "Down": systems.KeyDown, "slash": systems.KeySlash} {
		send("key "+name, func() bool { return in.Pressed(key) })
	}
	send("mousemove 30 40 click 3", func() bool { return in.Pressed(systems.MouseRight) && in.Pointer() == vec.Vec2{X: 30, Y: 40} })
	send("keydown w", func() bool { return in.Down(systems.KeyW) })
	defer desktop.Xdotool(t, "keyup w")
	send("mousemove 900 600 windowfocus 0", func() bool { return !in.Down(systems.KeyW) })
	simtest.Equal(t, "paused", app.Clock().Paused(), false)
}

func TestWindowIsColoredAndFollowsTheWorldWhileAMovieHoldsStill(t *testing.T) {
	r := newRow(t, asPoints, 3)
	heat := soa.Whole[float32](r.World(), "heat")
	r.give(heat.With(0), heat.With(1), heat.With(2))
	var list *gfx.DrawList
	visibility.Module.Use(r.Schedule()).Draw("spy", nil, func(_ systems.Context, l *gfx.DrawList) { list = l })
	simtest.Must(t, r.ColorBy("heat", 0, 0))
	r.HoldView(new(gfx.View))
	simtest.Must(t, r.Start())
	simtest.Must(t, r.OpenWindow(skein.Window{Width: 320, Height: 240}))
	r.want("in OpenGL", low, middle, high)
	r.World().Despawn(r.camera)
	r.shoot()
	held := list.View

	transform.MotionOf(r.World()).Position.Set(r.entities[2], vec.Vec3{X: 1000})
	simtest.Must(t, r.Frame(0))
	simtest.Equal(t, "the window has followed", list.View.Position.X > 400, true)
	simtest.Equal(t, "the first tint in the window", list.Runs[0].Points[0].Tint, low)
	r.shoot()
	simtest.Equal(t, "the movie's view", list.View, held)
}

func TestWindowFramesAreTimedOnTheGPUAndScreenshotsAreNot(t *testing.T) {
	stage, err := scenario.Flock().Start(skein.New(skein.Config{}), skein.Options{Entities: new(100)})
	simtest.Must(t, err)
	t.Cleanup(func() { simtest.Must(t, stage.Stop()) })
	simtest.Must(t, stage.OpenWindow(skein.Window{Width: 320, Height: 240}))
	gpuCounters := func() map[string]int64 {
		totals := map[string]int64{}
		for _, counter := range stage.Profiler().Capture().Counters {
			if strings.HasPrefix(counter.Name, "gpu ") {
				totals[counter.Name] = counter.Total
			}
		}
		return totals
	}

	_, err = stage.Screenshot(64, 64)
	simtest.Must(t, err)
	simtest.Equal(t, "the GPU's counters after a screenshot", len(gpuCounters()), 0)

	frame := func() { simtest.Must(t, stage.Frame(0)) }
	simtest.Until(t, "a time for the birds", frame, func() bool { return gpuCounters()["gpu opaque ns"] > 0 })
}
