package transform_test

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

var (
	farAway  = vec.Vec3{X: 1e6, Y: 1e6, Z: 1e6}
	cruising = vec.Vec3{X: 2, Y: 1.5, Z: 1}
)

// loggedApp is a running App that moves its entities, with what it has logged.
type loggedApp struct {
	*skein.App
	transform.Motion
	t      *testing.T
	output strings.Builder
}

func newLoggedApp(t *testing.T) *loggedApp {
	a := &loggedApp{t: t}
	a.App = skein.New(skein.Config{Workers: 3, Log: slog.NewTextHandler(&a.output, nil)})
	a.Motion = transform.Moving.Use(a.Schedule())
	simtest.Must(t, a.Start())
	t.Cleanup(func() { simtest.Must(t, a.Stop()) })
	return a
}

func (a *loggedApp) spawn(n int, position, velocity vec.Vec3) soa.Entity {
	return a.World().SpawnBatch(n, a.Position.With(position), a.Velocity.With(velocity))[0]
}

func (a *loggedApp) advance(steps int) {
	for range steps {
		simtest.Must(a.t, a.Step())
	}
}

func (a *loggedApp) wantOneWarning(parts ...string) {
	a.t.Helper()
	log := a.output.String()
	simtest.Equal(a.t, "warnings", strings.Count(log, "level=WARN"), 1)
	for _, part := range parts {
		if !strings.Contains(log, part) {
			a.t.Errorf("the log lacks %q:\n%s", part, log)
		}
	}
}

func TestCoarseMotionWarnsOnceAndIsLeftAsItIs(t *testing.T) {
	a := newLoggedApp(t)
	e := a.spawn(5000, farAway, cruising)
	a.advance(600)
	simtest.Equal(t, "motion", simtest.Get(t, a.Position, e).Sub(farAway), vec.Vec3{X: 37.5})
	a.wantOneWarning(
		fmt.Sprintf("float32 is too coarse for the motion of %v at {1e+06 1e+06 1e+06}", e),
		"a step of {0.0333 0.025 0.0167} is rounded to {0.0625 0 0}, an error of 93%",
		"keep positions nearer the origin",
	)
}

func TestOneStrayAmongManyIsFound(t *testing.T) {
	for _, position := range []vec.Vec3{{X: -1e6}, {Y: 1e6}, {Z: -1e6}} {
		a := newLoggedApp(t)
		a.spawn(7000, vec.Vec3{}, cruising)
		a.advance(10)
		stray := a.spawn(1, position, cruising)
		a.spawn(100, vec.Vec3{}, cruising)
		a.advance(128)
		a.wantOneWarning(fmt.Sprintf("of %v at", stray))
	}
}

func TestRoundingThatDoesNoHarmIsNotReported(t *testing.T) {
	cases := map[string]struct{ position, velocity vec.Vec3 }{
		"at rest far away":      {position: farAway},
		"all but at rest":       {position: farAway, velocity: vec.Vec3{X: 1e-4}},
		"creeping":              {position: vec.Vec3{X: 5000, Y: 5000, Z: 5000}, velocity: vec.Vec3{X: 0.01, Y: 0.01}},
		"one tiny component":    {position: vec.Vec3{Y: 1e6}, velocity: vec.Vec3{X: 10, Y: 0.2}},
		"fast enough":           {position: farAway, velocity: cruising.Scale(100)},
		"a position not finite": {position: vec.Vec3{X: infinity}, velocity: cruising},
		"a velocity not finite": {position: farAway, velocity: vec.Vec3{X: notANumber}},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			a := newLoggedApp(t)
			a.spawn(1, c.position, c.velocity)
			a.advance(300)
			simtest.Equal(t, "the log", a.output.String(), "")
		})
	}
}

func TestSlowingToAHaltIsNotReported(t *testing.T) {
	a := newLoggedApp(t)
	r := vec.NewRand(1, 0, 0, 0)
	for speed := float32(10); speed > 1e-6; speed *= 0.99 {
		a.spawn(1, vec.Vec3{X: 8100, Y: -8100, Z: 8100}, r.UnitVec3().Scale(speed))
	}
	a.advance(300)
	simtest.Equal(t, "the log", a.output.String(), "")
}

func TestPrecisionCheckAllocatesNothing(t *testing.T) {
	if debug.Enabled {
		t.Skip("debug builds allocate for their checks")
	}
	s := systems.NewSchedule(soa.NewWorld(), systems.Config{})
	m := transform.Moving.Use(s)
	s.World().SpawnBatch(100, m.Position.With(farAway), m.Velocity.With(cruising.Scale(100)))
	oneInspection := func() {
		for range 128 {
			simtest.Must(t, s.Step(nil))
		}
	}
	simtest.Equal(t, "allocations", testing.AllocsPerRun(3, oneInspection), 0)
}
