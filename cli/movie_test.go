package cli_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"strings"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/cli"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

func readPicture(t *testing.T, name string) *image.NRGBA {
	t.Helper()
	decoded, err := png.Decode(strings.NewReader(read(t, name)))
	simtest.Must(t, err)
	picture := image.NewNRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	return picture
}

// boundsOf returns the rectangle around the pixels that are accepted.
func boundsOf(picture *image.NRGBA, accept func(c color.NRGBA) bool) (bounds image.Rectangle) {
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if accept(picture.NRGBAAt(x, y)) {
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return bounds
}

// isLit tells an entity from the default sky.
func isLit(c color.NRGBA) bool { return c.R > 0x58 }

// runaway is a world with no camera that is empty at first. In its first step it gets a cube of eight entities that
// stay where they are, and one in their middle that leaves fast.
func runaway(sketched bool) cli.Program {
	setUp := func(stage *skein.Stage, _ *struct{}) error {
		m := transform.Moving.Use(stage.Schedule())
		var look []soa.Value
		if !sketched {
			v := visibility.Module.Use(stage.Schedule())
			look = append(look, v.Renderable.With(visibility.Renderable{Mesh: gfx.Sphere}))
		}
		spawn := func(position, velocity vec.Vec3) {
			stage.World().Spawn(append(look, m.Position.With(position), m.Velocity.With(velocity))...)
		}
		access := stage.World().NewAccess()
		access.Exclusive()
		stage.Schedule().Run("arrive", access, func(systems.Context) error {
			for i := range 8 {
				spawn(vec.Vec3{X: float32(i & 1), Y: float32(i >> 1 & 1), Z: float32(i >> 2)}.Scale(10), vec.Vec3{})
			}
			spawn(vec.Vec3{X: 5, Y: 5, Z: 5}, vec.Vec3{X: 6000})
			return nil
		}).After(transform.Move).If(func(ctx systems.Context) bool { return ctx.Step() == 0 })
		return nil
	}
	return cli.Program{Scenarios: []*skein.Scenario{skein.Define(skein.Recipe[struct{}]{Name: "away", Setup: setUp})}}
}

func TestMovieWithNoCameraHoldsStill(t *testing.T) {
	for _, sketched := range []bool{true, false} {
		t.Run(fmt.Sprint("sketched=", sketched), func(t *testing.T) {
			t.Chdir(t.TempDir())
			wantFailure(t, runaway(sketched), "run away --steps 4 --movie m --every 1 --resolution 640x360", 0, "")
			frame := func(n int) *image.NRGBA { return readPicture(t, fmt.Sprintf("m/frame-%06d.png", n)) }
			simtest.Equal(t, "the empty start shows nothing", boundsOf(frame(0), isLit).Empty(), true)
			cube := boundsOf(frame(1), isLit)
			if cube.Dy() < 360/2 || !cube.In(frame(1).Rect.Inset(10)) {
				t.Errorf("the cube covers %v, and should fill the picture but for a margin", cube)
			}
			simtest.Equal(t, "the cube at the end", boundsOf(frame(4), isLit), cube)
			simtest.Equal(t, "agreement once the runaway has left", simtest.Agreement(frame(2), frame(4), 0), 1)

			// The runaway is 30 cubes off by now, so a picture that has both is a wide, low strip.
			wantFailure(t, runaway(sketched), "run away --steps 4 --screenshot end.png", 0, "")
			if all := boundsOf(readPicture(t, "end.png"), isLit); all.Dx() < 4*all.Dy() || all.Empty() {
				t.Errorf("a lone screenshot covers %v, and should take in the runaway", all)
			}
		})
	}
}

func TestMovieOfEntitiesThatStartAtOnePointKeepsThemInView(t *testing.T) {
	t.Chdir(t.TempDir())
	p := drift("idle", func(systems.Context, vec.Vec3s) {})
	wantFailure(t, p, "run drift --steps 600 --movie m --every 600 --resolution 640x360", 0, "")
	first := boundsOf(readPicture(t, "m/frame-000000.png"), isLit)
	last := boundsOf(readPicture(t, "m/frame-000001.png"), isLit)
	if first.Empty() || last.Min.X-first.Max.X < 640/2 {
		t.Errorf("the entities went from %v to %v, and should cross the picture", first, last)
	}
}
